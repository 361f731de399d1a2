"""Finished runs side by side, and evaluations of one arm pooled."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.configs.schema import Config, OneOrMore, Reference
from ntuple.errors import UserError
from ntuple.leaves.file import SHIPPED, load_leaf, shipped_leaf
from ntuple.leaves.interface import Leaf
from ntuple.report.comparisons import show_comparisons
from ntuple.report.terminal import WIDTH, table
from ntuple.stages.evaluation.pooling import Pooled, pool, stale_seeds
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.leaf_source import LEAF_FILE
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.stored import in_todays_words, stored_config
from ntuple.stages.learning.origin import steps_of
from ntuple.store.active import flatten
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

_FIGURES = ("run", "stage", "sha256", "weights", "cross_entropy", "validation_loss")
_KEY_WIDTH, _NARROWEST_CELL = 30, 12


class CompareConfig(Config):
    runs: OneOrMore[Reference]
    pool: bool | None


@dataclass(frozen=True)
class CompareResult:
    rows: list[dict[str, Any]]  # for each run: `run`, `stage`, and its stored result
    differences: dict[str, list[Any]]  # for each key on which the configs differ, a value a run
    pooled: list[Pooled]
    warnings: list[str]  # what was not pooled and why, and seeds that were not fresh

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame([flatten(row) for row in self.rows])


def compare(config: CompareConfig, session: Session) -> CompareResult:
    store = session.store
    stored = {name: store.finished(name) for name in config.runs if name not in SHIPPED}
    sides = [
        _of_run(store, stored[name]) if name in stored else _of_shipped(store, name)
        for name in config.runs
    ]
    runs, rows = [*stored.values()], [row for row, _ in sides]
    ids = [row["run"] for row in rows]
    for id in ids:
        if ids.count(id) > 1:
            raise UserError(f"runs= names run {id} twice. Name each run once.")
    if config.pool and len(runs) < len(rows):
        raise UserError("pool=true pools evaluations, and runs= names a shipped leaf.")
    evaluations = [run for run in runs if run.stage == "evaluate"]
    if config.pool is None:
        pooled, warnings = _pool_each_arm(store, evaluations)
    else:
        pooled, warnings = [pool(store, runs)] if config.pool else [], []
    known = store.of_stage("evaluate")
    warnings += filter(None, (stale_seeds(run, known) for run in evaluations))
    differences = _differences([flatten(config) for _, config in sides])
    return CompareResult(rows, differences, pooled, warnings)


def _of_run(store: Store, run: Run) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its row, and its config."""
    config, artifacts = stored_config(store, run) | _versions(run.versions), store.artifacts(run)
    if run.stage == "train" and artifacts.intact(LEAF_FILE):
        config["layout"] = _layout(load_leaf(artifacts.path(LEAF_FILE)))
    return {"run": run.id, "stage": run.stage, **store.result(run)}, config


def _of_shipped(store: Store, name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The same for the run that made a shipped leaf, from the leaf's own record."""
    leaf = shipped_leaf(name)
    *_, step = steps_of(leaf)[0].values()
    config = in_todays_words(store, step["stage"], dict(step["config"]))
    config |= _versions(step.get("versions") or {"play": step["engine"]})
    if step["stage"] == "train":
        config["layout"] = _layout(leaf)
    return {key: step[key] for key in _FIGURES if key in step}, config


def _layout(leaf: Leaf) -> dict[str, Any]:
    """A config may leave the layout to `init`, so it is taken from the leaf."""
    header = leaf.part("tables").to_file()[0]
    return header["layout"] | {"features": header.get("own_features", {})}


def _pool_each_arm(store: Store, evaluations: Sequence[Run]) -> tuple[list[Pooled], list[str]]:
    pooled, refusals = [], []
    for arm in dict.fromkeys(run.tags[Tag.ARM] for run in evaluations):
        runs = [run for run in evaluations if run.tags[Tag.ARM] == arm]
        try:
            pooled += [pool(store, runs)] if len(runs) > 1 else []
        except UserError as refusal:
            refusals.append(str(refusal))
    return pooled, refusals


def _differences(configs: Sequence[dict[str, Any]]) -> dict[str, list[Any]]:
    differences = {}
    for key in dict.fromkeys(key for each in configs for key in each):
        values = [each.get(key) for each in configs]
        if any(value != values[0] for value in values):
            differences[key] = values
    return differences


def _versions(versions: Mapping[str, str]) -> dict[str, str]:
    return {"engine" if name == "play" else name: value for name, value in versions.items()}


def _show(result: CompareResult, console: Console) -> None:
    if evaluations := [row for row in result.rows if row["stage"] == "evaluate"]:
        show_comparisons([*evaluations, *map(asdict, result.pooled)], console)
    for warning in result.warnings:
        console.print(warning)
    if others := [row for row in result.rows if row["stage"] != "evaluate"]:
        keys = dict.fromkeys(key for row in others for key in row if key != "run")
        figures = [(key, *_cells([row.get(key) for row in others])) for key in keys]
        console.print(table(("result", *_cells([row["run"] for row in others])), figures))
    if result.differences:
        console.print()
        cells = [(key, *_cells(values)) for key, values in result.differences.items()]
        console.print(table(("config", *(row["run"][:8] for row in result.rows)), cells))
    elif len(result.rows) > 1:
        console.print("The configs are the same.")


def _cells(values: Sequence[object]) -> list[str]:
    """Cut so that they fit on a line. The JSON has them whole."""
    most = max((WIDTH - _KEY_WIDTH) // len(values) - 2, _NARROWEST_CELL)
    texts = (
        "-"
        if each is None
        else each
        if isinstance(each, str)
        else json.dumps(each, ensure_ascii=False)
        for each in values
    )
    return [text if len(text) <= most else text[: most - 1] + "…" for text in texts]


COMMAND = Command(CompareConfig, compare, _show)
