"""The commands as functions. A keyword is a config key, with the same default.

Nested keys are given as dictionaries: `selfplay(games=100, rules={"trading": False})`. Every
function also takes `config_dir`, a folder of your own configs, and `quiet`, which hides progress.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from ntuple.cli.composition import compose
from ntuple.cli.overrides import quote
from ntuple.cli.table import load_command
from ntuple.leaves.leaf import Leaf
from ntuple.stages.catalogue import LineageResult, PromoteResult, RunsResult
from ntuple.stages.compare import CompareResult
from ntuple.stages.evaluate import EvaluateResult
from ntuple.stages.export import ExportResult
from ntuple.stages.leaf_source import find_leaf
from ntuple.stages.lifecycle import StageResult
from ntuple.stages.pipeline import PipelineResult
from ntuple.stages.power import PowerResult
from ntuple.stages.report import ReportResult
from ntuple.stages.selfplay import SelfplayResult
from ntuple.stages.session import Session
from ntuple.stages.study import StudyResult
from ntuple.stages.train import TrainResult
from ntuple.store.store import Store

_Path = str | os.PathLike[str]


def run(**keys: Any) -> PipelineResult:
    """Train tables over generations of self-play, then compare the arms."""
    return cast(PipelineResult, _call("run", **keys))


def selfplay(**keys: Any) -> SelfplayResult:
    """Play and store training games."""
    return cast(SelfplayResult, _call("selfplay", **keys))


def train(data: str | Sequence[str], **keys: Any) -> TrainResult:
    """Fit n-tuple tables to the games of one or several selfplay runs."""
    return cast(TrainResult, _call("train", data=data, **keys))


def evaluate(**keys: Any) -> EvaluateResult:
    """Measure an arm against its control in swapped pairs."""
    return cast(EvaluateResult, _call("evaluate", **keys))


def study(protocol: str, **keys: Any) -> StudyResult:
    """Run a protocol, and give its verdicts."""
    return cast(StudyResult, _call("study", protocol=protocol, **keys))


def write_report(run: str, out: _Path | None = None, **keys: Any) -> ReportResult:
    """The command `report`, whose own name is that of a package here."""
    return cast(ReportResult, _call("report", run=run, out=out, **keys))


def power(run: str, **keys: Any) -> PowerResult:
    """How many seeds a wanted interval takes, by a pilot evaluation."""
    return cast(PowerResult, _call("power", run=run, **keys))


def compare(runs: Sequence[str], **keys: Any) -> CompareResult:
    """The results of finished runs, and how their configs differ."""
    return cast(CompareResult, _call("compare", runs=runs, **keys))


def runs(**keys: Any) -> RunsResult:
    """The runs in the store, oldest first."""
    return cast(RunsResult, _call("runs", **keys))


def lineage(run: str, **keys: Any) -> LineageResult:
    """A run with its ancestors and descendants."""
    return cast(LineageResult, _call("lineage", run=run, **keys))


def resume(run: str, **keys: Any) -> StageResult:
    """Continue a stopped run. Returns what its stage returns."""
    return cast(StageResult, _call("resume", run=run, **keys))


def promote(run: str, alias: str, **keys: Any) -> PromoteResult:
    """Give a run an alias."""
    return cast(PromoteResult, _call("promote", run=run, alias=alias, **keys))


def export(run: str, out: _Path, **keys: Any) -> ExportResult:
    """Write a run's leaf to a file, with a card beside it."""
    return cast(ExportResult, _call("export", run=run, out=out, **keys))


def load_leaf(leaf: _Path = "default", store: _Path | None = None) -> Leaf:
    """`hand`, `default`, a run or a leaf file."""
    location = compose("runs", [])["store"] if store is None else os.fspath(store)
    return find_leaf(Store(location), os.fspath(leaf)).leaf


def _call(
    name: str, /, *, config_dir: _Path | None = None, quiet: bool = False, **keys: Any
) -> object:
    command = load_command(name)
    folder = None if config_dir is None else Path(config_dir)
    config, settings = command.split(compose(name, list(_overrides(keys)), folder))
    return command.execute(config, Session.open(settings, quiet))


def _overrides(keys: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in keys.items():
        if isinstance(value, Mapping):
            yield from _overrides(value, f"{prefix}{key}.")
        else:
            # A nested key may be one that a preset leaves out. A typo is still refused later.
            yield f"{'++' if prefix else ''}{prefix}{key}={_literal(value)}"


def _literal(value: object) -> str:
    """A Python value in Hydra's grammar."""
    if value is None:
        return "null"
    if isinstance(value, range) and value.step == 1:
        return quote(f"{value.start}-{value.stop - 1}")
    if isinstance(value, str | os.PathLike):
        return quote(os.fspath(value))
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Sequence | np.ndarray):
        return "[" + ",".join(map(_literal, value)) + "]"
    return str(value)
