"""The luck of one roll, draw or steal: what its outcome is worth, less the mean over outcomes.

Whatever values the outcomes, luck has mean zero before each event. So it can be subtracted from a
game's result without bias, and the better the leaf, the more of the result's noise goes with it.
It is a control variate. It reads the true state, and no player uses it.
"""

import numpy as np

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.actions import NO_VICTIM, Action, Kind, kind_of, outcome_of, second_of
from ntuple.game.board import PIPS, Board
from ntuple.game.cards import DEV_COST, KINDS, Cards, count, nth_card, one, total
from ntuple.game.moves import end_turn, owed
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, State, all_points
from ntuple.leaves.evaluator import EVALUATOR, VIEW, odds_of, prepare, score_hand, seat_odds

LUCK = record_type(
    leaf=EVALUATOR,
    state=STATE,
    views=(VIEW, MAX_SEATS),
    standing=(np.float64, MAX_SEATS),  # each seat's odds with the hand that it holds
    odds=(np.float64, MAX_SEATS),  # after one outcome
)
_CERTAIN = 1e30


@jit
def add_luck(work: Record, board: Board, state: State, move: Action, luck: Array) -> None:
    """Add each seat's luck, in wins, for a move that is about to be made."""
    kind = kind_of(move)
    if kind == Kind.ROLL:
        _stand(work, board, state)
        _roll(work, board, state, outcome_of(move), luck)
    elif kind == Kind.BUY_DEV:
        _stand(work, board, state)
        _draw(work, board, state, outcome_of(move), luck)
    elif kind == Kind.ROBBER and second_of(move) != NO_VICTIM:
        _stand(work, board, state)
        _steal(work, board, state, second_of(move), outcome_of(move), luck)


@jit
def _stand(work: Record, board: Board, state: State) -> None:
    for seat in range(board.players):
        prepare(work.leaf, board, state, seat, work.views[seat])
        work.standing[seat] = _odds_with(work, seat, state.hand[seat])
        work.odds[seat] = work.standing[seat]


@jit
def _odds_with(work: Record, seat: int, hand: Cards) -> float:
    return odds_of(score_hand(work.leaf, work.views[seat], hand))


@jit
def _book(work: Record, board: Board, surprise: float, luck: Array) -> None:
    """Count one outcome. Its surprise is 1 if it happened, less its probability."""
    together = 0.0
    for seat in range(board.players):
        together += work.odds[seat]
    for seat in range(board.players):
        luck[seat] += surprise / together * work.odds[seat]


@jit
def _roll(work: Record, board: Board, state: State, rolled: int, luck: Array) -> None:
    for outcome in range(2, len(PIPS)):
        for seat in range(board.players):
            hand = state.hand[seat]
            if outcome != 7:
                hand += owed(board, state, seat, outcome)
            elif total(hand) > board.discard_limit:
                for position in range(total(hand) // 2):
                    hand -= one(nth_card(state.hand[seat], 2 * position))
            unchanged = hand == state.hand[seat]
            work.odds[seat] = work.standing[seat] if unchanged else _odds_with(work, seat, hand)
        _book(work, board, (outcome == rolled) - PIPS[outcome] / 36, luck)


@jit
def _draw(work: Record, board: Board, state: State, drawn: int, luck: Array) -> None:
    seat, after = state.mover, work.state
    assign(after, state)
    after.hand[seat] -= DEV_COST
    end_turn(board, after)
    for card in range(KINDS):
        if count(state.deck, card):
            after.dev[seat] = state.dev[seat] + one(card)
            work.odds[seat] = _CERTAIN
            if all_points(after, seat) < board.points_to_win:
                work.odds[seat] = seat_odds(work.leaf, board, after, seat, work.views[seat])
            _book(work, board, (card == drawn) - count(state.deck, card) / total(state.deck), luck)


@jit
def _steal(work: Record, board: Board, state: State, victim: int, stolen: int, luck: Array) -> None:
    hand = state.hand[victim]
    for card in range(KINDS):
        if count(hand, card):
            work.odds[victim] = _odds_with(work, victim, hand - one(card))
            thiefs = state.hand[state.mover] + one(card)
            work.odds[state.mover] = _odds_with(work, state.mover, thiefs)
            _book(work, board, (card == stolen) - count(hand, card) / total(hand), luck)
