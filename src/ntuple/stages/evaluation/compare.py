"""Finished runs side by side, with evaluations pooled by arm, and each two arms contrasted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ntuple.configs.migration import migrated_run
from ntuple.configs.schema import Config, OneOrMore, Reference
from ntuple.errors import UserError
from ntuple.leaves.file import SHIPPED, load_leaf, shipped_leaf
from ntuple.leaves.interface import LearnedLeaf
from ntuple.leaves.origin import steps_of
from ntuple.report.side_by_side import show_side_by_side
from ntuple.sources.inputs import stored_config
from ntuple.sources.leaves import LEAF_FILE
from ntuple.stages.evaluation.contrasts import RunContrast, contrasts
from ntuple.stages.evaluation.pooling import Pool, Pooled, pool, stale_seeds
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.session import Session
from ntuple.store.active import flatten
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

_FIGURES = ("run", "stage", "sha256", "weights", "cross_entropy", "validation_loss")


class CompareConfig(Config):
    runs: OneOrMore[Reference]
    pool: bool | None


@dataclass(frozen=True)
class CompareResult:
    rows: list[dict[str, Any]]  # for each run: `run`, `stage`, and its stored result
    differences: dict[str, list[Any]]  # for each key on which the configs differ, a value a run
    pooled: list[Pooled]
    contrasts: list[RunContrast]
    warnings: list[str]  # what was not pooled or contrasted and why, and seeds that were not fresh

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame([flatten(row) for row in self.rows])


def compare(config: CompareConfig, session: Session) -> CompareResult:
    store = session.store
    stored = {name: store.finished(name) for name in config.runs if name not in SHIPPED}
    sides = [
        _of_run(store, stored[name]) if name in stored else _of_shipped(name)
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
        pools, warnings = _pool_each_arm(session, evaluations)
    else:
        groups = [runs] if config.pool else [[run] for run in evaluations]
        pools, warnings = [pool(session, group) for group in groups], []
    pooled = [each.figures() for each in pools if config.pool or len(each.runs) > 1]
    contrasted, refusals = contrasts(session, pools)
    warnings += refusals
    known = store.of_stage("evaluate")
    warnings += filter(None, (stale_seeds(run, known) for run in evaluations))
    differences = _differences([flatten(config) for _, config in sides])
    return CompareResult(rows, differences, pooled, contrasted, warnings)


def _of_run(store: Store, run: Run) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its row, and its config."""
    config, artifacts = stored_config(store, run) | run.versions, store.artifacts(run)
    if run.stage == "train" and artifacts.intact(LEAF_FILE):
        config["layout"] = _layout(load_leaf(artifacts.path(LEAF_FILE)))
    return {"run": run.id, "stage": run.stage, **store.result(run)}, config


def _of_shipped(name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The same for the run that made a shipped leaf, from the leaf's own record."""
    leaf = shipped_leaf(name)
    *_, step = steps_of(leaf)[0].values()
    config = migrated_run(step["stage"], step["config"]) | {"engine": step["engine"]}
    if step["stage"] == "train":
        config["layout"] = _layout(leaf)
    return {key: step[key] for key in _FIGURES if key in step}, config


def _layout(leaf: LearnedLeaf) -> dict[str, Any]:
    """A config may leave the layout to `init`, so it is taken from the leaf."""
    header = leaf.to_file()[0]
    return header["layout"] | {"features": header.get("own_features", {})}


def _pool_each_arm(session: Session, evaluations: Sequence[Run]) -> tuple[list[Pool], list[str]]:
    """Where an arm's runs cannot be pooled, each stands alone."""
    pools, refusals = [], []
    for arm in dict.fromkeys(run.tags[Tag.ARM] for run in evaluations):
        runs = [run for run in evaluations if run.tags[Tag.ARM] == arm]
        try:
            pools.append(pool(session, runs))
        except UserError as refusal:
            pools += [pool(session, [run]) for run in runs]
            refusals.append(str(refusal))
    return pools, refusals


def _differences(configs: Sequence[dict[str, Any]]) -> dict[str, list[Any]]:
    differences = {}
    for key in dict.fromkeys(key for each in configs for key in each):
        values = [each.get(key) for each in configs]
        if any(value != values[0] for value in values):
            differences[key] = values
    return differences


COMMAND = Command(CompareConfig, compare, from_json(show_side_by_side))
