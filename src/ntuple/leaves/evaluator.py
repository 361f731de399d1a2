"""The interface between a leaf and the search.

A leaf gives each seat a score, and a softmax over the seats gives the win chances. It is only ever
asked about positions between turns. Most positions that a search compares differ in one hand alone,
so scoring has two steps: `prepare` a view of one seat, then `score_hand` for any cards it may hold.
"""

from typing import TypeAlias

import numpy as np

from ntuple.compiler.jit import CACHE_LINE, Array, Record, jit, record_type
from ntuple.compiler.pointers import Slot
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import Cards
from ntuple.game.state import STATE, State

Evaluator: TypeAlias = Record
View: TypeAlias = Record

UNIT = 2048
"""Scores are integers, this many to one unit of log-odds, so play is the same on any processor."""
VIEW_WORDS = 576
"""Room for the widest net. A leaf pays only for the words that it touches."""

EVALUATOR = record_type(
    memory=np.int64,  # the address of the leaf's own working record
    prepare=np.int64,
    score_hand=np.int64,
    viewer=np.int64,  # the seat of the player that owns this evaluator
    evaluations=np.int64,  # hands scored so far: a measure of cost that repeats exactly
)
NOTES = record_type(
    hand=np.int64,
    memo=np.int64,  # an address, which holds only during a call
    quickest=np.int64,
    shortest=np.int64,
    best_site=np.int64,
    best_sites=np.int64,
    ways_known=np.bool_,
    prospects_known=np.bool_,
)
"""What the features that are functions share about one seat in one position."""
VIEW = record_type(
    base=np.int64,  # the part of the score that no resource card changes
    notes=NOTES,
    # The position itself, which a leaf keeps only if a function of it reads the hand
    board=np.int64,  # an address
    seat=np.int64,
    state=STATE,
    rates=np.int64,  # the seat's, at the bank
    padding=np.int64,  # so that `partial` starts on a cache line
    partial=(np.int32, VIEW_WORDS),  # whatever else the leaf needs in order to score a hand
)
assert VIEW.itemsize % CACHE_LINE == 0

PREPARE = Slot(None, EVALUATOR, BOARD, STATE, int, VIEW)
SCORE_HAND = Slot(int, EVALUATOR, VIEW, int)
_prepare, _score_hand = PREPARE.call, SCORE_HAND.call

_SCORE_LIMIT = 32 * UNIT
_FINE_STEPS = 256
# Rounding to single precision hides the last-digit differences between maths libraries.
_FINE_ODDS = np.exp(np.arange(_FINE_STEPS) / UNIT).astype(np.float32)
_COARSE_ODDS = np.exp(np.arange(-_SCORE_LIMIT, _SCORE_LIMIT + 1, _FINE_STEPS) / UNIT).astype(
    np.float32
)


@jit
def prepare(leaf: Evaluator, board: Board, state: State, seat: int, view: View) -> None:
    """Take in all that the seat's score depends on but its resource cards.

    That never includes a rival's hidden cards.
    """
    _prepare(leaf.prepare, (leaf, board, state, seat, view))


@jit
def score_hand(leaf: Evaluator, view: View, hand: Cards) -> int:
    leaf.evaluations += 1
    return _score_hand(leaf.score_hand, (leaf, view, hand))


@jit
def odds_of(score: int) -> float:
    """exp(score / UNIT)"""
    steps = min(max(score, -_SCORE_LIMIT), _SCORE_LIMIT) + _SCORE_LIMIT
    return np.float64(_COARSE_ODDS[steps // _FINE_STEPS]) * _FINE_ODDS[steps % _FINE_STEPS]


@jit
def seat_odds(leaf: Evaluator, board: Board, state: State, seat: int, view: View) -> float:
    prepare(leaf, board, state, seat, view)
    return odds_of(score_hand(leaf, view, state.hand[seat]))


@jit
def win_chances(leaf: Evaluator, board: Board, state: State, view: View, chances: Array) -> None:
    """Each seat's chance to win, from a position between turns. `view` is scratch."""
    together = 0.0
    for seat in range(board.players):
        if state.winner >= 0:
            chances[seat] = seat == state.winner
        else:
            chances[seat] = seat_odds(leaf, board, state, seat, view)
        together += chances[seat]
    for seat in range(board.players):
        chances[seat] /= together
