"""Nets with random weights, and their scores as the search sees them."""

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.game.replay import board_of, replay
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW, prepare, score_hand
from ntuple.leaves.net.inputs import GROUPS, inputs_in
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.net.weights import NetWeights, array_shapes
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.training.episodes import ends_turn


def random_net(rules, groups=GROUPS, widths=(32, 16), own=()):
    generator, inputs = np.random.default_rng(0), inputs_in(groups, own)
    layout = Layout([["points"], ["cards", "wait"]])
    tables = TablesLeaf(layout, rules, generator.integers(-999, 999, layout.size, np.int16))
    shapes = array_shapes(len(inputs), list(widths))
    arrays = {name: generator.normal(0, 0.1, shapes[name]).astype(np.float32) for name in shapes}
    return NetLeaf(tables, NetWeights.from_arrays(inputs, arrays), own)


class Scorer:
    def __init__(self, leaf):
        self.evaluator, self._view = new_record(EVALUATOR), new_record(VIEW)
        self._kept_alive = leaf.install(self.evaluator)

    def __call__(self, board, state, seat):
        """In log-odds."""
        prepare(self.evaluator, board, state, seat, self._view)
        return score_hand(self.evaluator, self._view, state.hand[seat]) / UNIT


def scores_between_turns(leaf, games, index):
    score, board = Scorer(leaf), board_of(games, index)
    states = [step[2] for step in replay(games, index) if ends_turn(*step)]
    return np.array(
        [[score(board, state, seat) for seat in range(board.players)] for state in states]
    )
