"""The learning versions: digests of what the learners make of fixed games.

They change when learning does, and not with a comment, an unused feature or the default search.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from ntuple.arena.play import play_games
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.players.builders import Builder
from ntuple.training.learner import Visit
from ntuple.training.tables.learner import TablesLearner
from ntuple.training.tables.settings import TDSettings

_GAMES = 6
_DECIMALS = 5  # of a label


def tables_digest() -> str:
    """Of a tiny training from zero, and of one that goes on from `v1` with hex windows."""
    v1 = shipped_leaf("v1").part("tables")
    passes = [TDSettings(0.6, 0.01, False, True), TDSettings(0.9, 0.1, True, False)]
    weights = []
    for games, layout, init in (
        (_games(3), Layout([["points", "wait"], ["cards"]]), None),
        (_games(4), Layout(v1.layout.tuples, hex_windows=True), v1),
    ):
        learner = TablesLearner(layout, games.rules, init, passes)
        for number in range(len(passes)):
            learner.learn(games, Visit(number + 1, len(passes), number, number), lambda *_: None)
        weights.append(learner.leaf().weights)
    return _digest(weights)


def net_digest() -> str:
    """Of a net's samples and labels. Its trained weights would vary by processor."""
    # Here, so that the tables' version loads none of the net's code.
    from ntuple.training.net.labelling import label
    from ntuple.training.net.settings import Target

    target = Target(
        keep=0.5,
        keep_setup=0.75,
        lam=0.6,
        subtract_luck=True,
        branches=2,
        siblings=3,
        rollouts=2,
        horizon=2,
        contrast=0,
    )
    samples = label(shipped_leaf("v1_neural").part("net"), _games(4), np.arange(_GAMES), target, 0)
    return _digest(np.rint(array.astype(np.float64) * 10**_DECIMALS) for array in samples)


def _games(players: int) -> Games:
    rules = Rules(players, 10, discard_limit=7, turn_cap=400, trading=False, tokens="spiral")
    return play_games(rules, ([Builder("eta"), Builder("fast")] * 2)[:players], range(_GAMES))


def _digest(arrays: Iterable[np.ndarray]) -> str:
    whole = b"".join(array.astype("<i8").tobytes() for array in arrays)
    return hashlib.sha256(whole).hexdigest()[:12]
