"""Proposed tuples on trial: tables with and without them, scored on games that neither saw."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ntuple.game.records import Games
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.statistics.intervals import Interval
from ntuple.training.contributions import loss_saved
from ntuple.training.starts import tables_defaults
from ntuple.training.tables.proposal import Proposal, propose_tuples
from ntuple.training.tables.settings import TDSettings
from ntuple.training.tables.td import Trainer

_HELD_OUT = 5  # one game in so many


@dataclass(frozen=True)
class Trial:
    games: int
    tuples: list[Proposal]
    loss_saved: Interval | None  # by all of them, on the held-out games, in nats


def try_tuples(
    layout: Layout,
    own: Sequence[FunctionFeature],
    shards: Iterable[Games],
    games: int,
    tuples: int,
    advance: Callable[[int], None],
) -> Trial:
    """It reads so many games at most, proposes so many tuples at most, and advances three times."""
    fitted, held_out = _split(shards, games)
    before, saved = _train(layout, fitted), None
    advance(1)
    proposals = propose_tuples(before, own, fitted, tuples)
    advance(1)
    if new := [each.features for each in proposals]:
        wider = replace(layout, tuples=[*layout.tuples, *new], own=own)
        saved = loss_saved(before, _train(wider, fitted), held_out)
    advance(1)
    return Trial(sum(map(len, (*fitted, *held_out))), proposals, saved)


def _split(shards: Iterable[Games], most: int) -> tuple[list[Games], list[Games]]:
    """The games to learn from, and those held out."""
    fitted, held_out = [], []
    for games in shards:
        index = np.arange(min(len(games), most))
        held = index % _HELD_OUT == _HELD_OUT - 1
        fitted.append(games.take(index[~held]))
        held_out += [games.take(index[held])] if held.any() else []
        if not (most := most - len(index)):
            break
    return fitted, held_out or [fitted.pop()]


def _train(layout: Layout, shards: Sequence[Games]) -> TablesLeaf:
    """With the settings that `train` has by default."""
    trainer = Trainer(layout, shards[0].rules)
    for number, step in enumerate(tables_defaults(None)["steps"]):
        for games in shards:
            trainer.learn(games, TDSettings(step=step), number)
    return trainer.leaf()
