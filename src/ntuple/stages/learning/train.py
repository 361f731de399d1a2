"""Fit n-tuple tables to stored games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Console

from ntuple.configs.schema import OneOrMore, override
from ntuple.errors import UserError
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.stages.learning.fitting import FitConfig, FitResult, Fitting, show_fit
from ntuple.stages.learning.layouts import LayoutConfig
from ntuple.training.tables.learner import TablesLearner
from ntuple.training.tables.settings import TDSettings


class TrainConfig(FitConfig):
    layout: LayoutConfig | None = None  # None: that of `init`
    steps: OneOrMore[float]
    td: dict[str, Any]


@dataclass(frozen=True)
class TrainResult(FitResult):
    weights: int
    cross_entropy: float  # against the outcome, or a teacher's labels, over the last pass


def train(config: TrainConfig, session: Session, name: str = "") -> TrainResult:
    passes = pass_settings(config.td, config.steps)
    layout = config.layout.build() if config.layout else None
    if config.layout:
        config.layout.own_features(session.store)
    fitting = Fitting(config, session)
    init = fitting.init
    if init and init.kind != "tables":
        raise UserError(f"init={init.label} is not a leaf of tables. Name a train run or its file.")
    tables = init.leaf.part("tables") if init else None
    if layout is None:
        if tables is None:
            raise UserError("Training from zero needs a layout, such as layout=standard.")
        layout = tables.layout
    learner = TablesLearner(layout, fitting.data.rules, tables, passes, fitting.teacher)
    return fitting.run("train", name, learner, TrainResult, Version.LEARNING)


def pass_settings(settings: Mapping[str, Any], steps: Sequence[float]) -> list[TDSettings]:
    """From a config's `td` node and its `steps`."""
    return [override(TDSettings(), {**settings, "step": step}, "td") for step in steps]


def _show(result: TrainResult, console: Console) -> None:
    console.print(f"{result.weights:,} weights; loss {result.cross_entropy:.4f} in the last pass.")
    show_fit(result, console)


COMMAND = Command(TrainConfig, train, _show)
