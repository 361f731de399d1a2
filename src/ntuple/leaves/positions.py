"""Batches of positions between turns, and a leaf's opinion of them."""

from typing import NamedTuple

import numpy as np

from ntuple.compiler.jit import Array, jit
from ntuple.leaves.evaluator import Evaluator, View, odds_of, prepare, score_hand


class Positions(NamedTuple):
    boards: Array  # BOARD records, all for the same number of players
    board_of: Array  # by position, an index into `boards`
    states: Array  # STATE records, by position

    @property
    def players(self) -> int:
        return int(self.boards["players"][0])


@jit
def score_positions(leaf: Evaluator, view: View, positions: Positions, scores: Array) -> None:
    for position in range(len(scores)):
        board, state = positions.boards[positions.board_of[position]], positions.states[position]
        for seat in range(board.players):
            prepare(leaf, board, state, seat, view)
            scores[position, seat] = score_hand(leaf, view, state.hand[seat])


def chances_of(scores: Array) -> Array:
    """The softmax over the seats of `Leaf.scores`, with the same bits on any processor."""
    chances = np.empty(scores.shape)
    _fill_chances(scores, chances)
    return chances


@jit
def _fill_chances(scores: Array, chances: Array) -> None:
    positions, seats = scores.shape
    for position in range(positions):
        together = 0.0
        for seat in range(seats):
            together += odds_of(scores[position, seat])
        for seat in range(seats):
            chances[position, seat] = odds_of(scores[position, seat]) / together
