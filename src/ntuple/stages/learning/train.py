"""Fit n-tuple tables to stored games."""

from dataclasses import dataclass
from typing import Any, Self

from rich.console import Console

from ntuple.configs.layouts import extend_layout
from ntuple.configs.schema import OneOrMore, Share, override, parse
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.sources.layouts import LayoutConfig
from ntuple.sources.leaves import LeafSource, leaf_in
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.fitting import FitConfig, FitResult, Material, fit, show_fit
from ntuple.store.store import Store
from ntuple.training.starts import filled, grown, share_of_new_games, tables_defaults, tables_start
from ntuple.training.tables.learner import TablesLearner
from ntuple.training.tables.settings import TDSettings


class TrainConfig(FitConfig):
    stage = "train"

    drop: bool
    steps: OneOrMore[float] | None
    init_pace: Share | None
    td: dict[str, Any]

    def settled(self, init: LeafSource | None, rules: Rules, session: Session) -> Self:
        if self.drop and not self.layout:
            raise UserError("drop=true keeps only the tuples of a layout. Give layout=.")
        defaults = tables_defaults(leaf_in(init))
        usual_layout, values = defaults.pop("layout", None), self.model_dump()
        if usual_layout and not (self.layout and self.layout.tuples):
            given = self.layout.model_dump(exclude_unset=True) if self.layout else {}
            values["layout"] = extend_layout(given | {"extends": usual_layout}, [])
        if self.init_pace is None and (self.steps or not init):
            values["init_pace"] = 1
        config = parse(type(self), filled(values, defaults))
        config._passes()
        config._start(init, session.store)
        return config

    def with_material(self, material: Material, session: Session) -> Self:
        if self.init_pace is not None or material.init is None:
            return self
        pace = share_of_new_games(material.init.leaf, sum(material.data.sizes))
        return self.model_copy(update={"init_pace": pace})

    def learner(self, material: Material, session: Session) -> TablesLearner:
        layout, tables = self._start(material.init, session.store)
        teacher = material.teacher.leaf if material.teacher else None
        rules, workers = material.data.rules, session.executor.workers
        return TablesLearner(layout, rules, tables, self._passes(), teacher, workers)

    def slowed(self, factor: float) -> Self:
        return self.model_copy(update={"steps": [each.step * factor for each in self._passes()]})

    def _passes(self) -> list[TDSettings]:
        td = self.td if self.init_pace is None else self.td | {"init_pace": self.init_pace}
        return [override(TDSettings(), {**td, "step": step}, "td") for step in self.steps or ()]

    def _start(self, init: LeafSource | None, store: Store) -> tuple[Layout, TablesLeaf | None]:
        tables = tables_start(init.leaf, init.label) if init else None
        given = self.layout or LayoutConfig()
        own = given.own_features(store)
        if tables is None or self.drop:
            return given.build(), tables
        return grown(tables.layout, given.tuples, given.hex_windows, own), tables


@dataclass(frozen=True)
class TrainResult(FitResult):
    weights: int
    cross_entropy: float  # against the outcome, or a teacher's labels, over the last pass


def train(config: TrainConfig, session: Session) -> TrainResult:
    return fit(config, session, TrainResult)


def _show(result: TrainResult, console: Console) -> None:
    console.print(f"{result.weights:,} weights; loss {result.cross_entropy:.4f} in the last pass.")
    show_fit(result, console)


COMMAND = Command(TrainConfig, train, _show)
