"""Finished runs side by side, and evaluations of one arm pooled."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.configs.schema import Config, OneOrMore, Reference
from ntuple.errors import UserError
from ntuple.report.comparisons import show_comparisons
from ntuple.report.terminal import table
from ntuple.stages.evaluation.pooling import Pooled, pool, stale_seeds
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.stored import stored_config
from ntuple.store.active import flatten
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store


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
    runs = [store.finished(reference) for reference in config.runs]
    ids = [run.id for run in runs]
    for id in ids:
        if ids.count(id) > 1:
            raise UserError(f"runs= names run {id} twice. Name each run once.")
    rows = [{"run": run.id, "stage": run.stage, **store.result(run)} for run in runs]
    evaluations = [run for run in runs if run.stage == "evaluate"]
    if config.pool is None:
        pooled, warnings = _pool_each_arm(store, evaluations)
    else:
        pooled, warnings = [pool(store, runs)] if config.pool else [], []
    known = store.of_stage("evaluate")
    warnings += filter(None, (stale_seeds(run, known) for run in evaluations))
    return CompareResult(rows, _differences(store, runs), pooled, warnings)


def _pool_each_arm(store: Store, evaluations: Sequence[Run]) -> tuple[list[Pooled], list[str]]:
    pooled, refusals = [], []
    for arm in dict.fromkeys(run.tags[Tag.ARM] for run in evaluations):
        runs = [run for run in evaluations if run.tags[Tag.ARM] == arm]
        try:
            pooled += [pool(store, runs)] if len(runs) > 1 else []
        except UserError as refusal:
            refusals.append(str(refusal))
    return pooled, refusals


def _differences(store: Store, runs: Sequence[Run]) -> dict[str, list[Any]]:
    configs = [flatten(stored_config(store, run) | _versions(run)) for run in runs]
    differences = {}
    for key in dict.fromkeys(key for each in configs for key in each):
        values = [each.get(key) for each in configs]
        if any(value != values[0] for value in values):
            differences[key] = values
    return differences


_CELL_LENGTH = 64


def _versions(run: Run) -> dict[str, str]:
    return {"engine" if name == "play" else name: value for name, value in run.versions.items()}


def _show(result: CompareResult, console: Console) -> None:
    if evaluations := [row for row in result.rows if row["stage"] == "evaluate"]:
        show_comparisons([*evaluations, *map(asdict, result.pooled)], console)
    for warning in result.warnings:
        console.print(warning)
    if others := [row for row in result.rows if row["stage"] != "evaluate"]:
        keys = dict.fromkeys(key for row in others for key in row if key != "run")
        figures = [(key, *(_cell(row.get(key)) for row in others)) for key in keys]
        console.print(table(("result", *(row["run"] for row in others)), figures))
    if result.differences:
        console.print()
        cells = [(key, *map(_cell, values)) for key, values in result.differences.items()]
        console.print(table(("config", *(row["run"][:8] for row in result.rows)), cells))
    elif len(result.rows) > 1:
        console.print("The configs are the same.")


def _cell(value: object) -> str:
    if value is None:
        return "-"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _CELL_LENGTH else text[: _CELL_LENGTH - 1] + "…"


COMMAND = Command(CompareConfig, compare, _show)
