"""A belief without memory: the cards that are neither the bank's nor one's own, dealt at random."""

from ntuple.belief.interface import Belief, BeliefMethod
from ntuple.compiler.jit import Record, jit
from ntuple.game.board import Board
from ntuple.game.cards import FULL_BANK, KINDS, Cards, count, excess, nth_card, one, total
from ntuple.game.state import State
from ntuple.game.streams import below, draw
from ntuple.game.trades import terms_with


@jit
def _shown(state: State, seat: int) -> int:
    """The cards that the open offer, or an answer to it, proves a seat to hold."""
    if seat == state.mover:
        return state.offered
    return terms_with(state, seat)[1] if state.willing >> seat & 1 else 0


@jit
def _pool(board: Board, seen: State, seat: int) -> Cards:
    """The cards that the rivals may hold."""
    return excess(FULL_BANK, seen.hand[seat] + (0 if board.face_down_discards else seen.bank))


@jit
def sample_from_counts(belief: Belief, board: Board, world: State, key: int) -> None:
    pool = _pool(board, world, belief.seat)
    for rival in range(board.players):
        if rival != belief.seat:
            pool = excess(pool, _shown(world, rival))
    for rival in range(board.players):
        if rival != belief.seat:
            hand = _shown(world, rival)
            for _ in range(total(world.hand[rival]) - total(hand)):
                card = one(nth_card(pool, below(draw(key, total(pool)), total(pool))))
                pool -= card
                hand += card
            world.hand[rival] = hand


@jit
def expect_from_counts(belief: Belief, board: Board, seen: State, expectation: Record) -> None:
    own, pool = seen.hand[belief.seat], _pool(board, seen, belief.seat)
    for seat in range(board.players):
        share = total(seen.hand[seat]) / max(total(pool), 1)
        for resource in range(KINDS):
            mean = count(own, resource) if seat == belief.seat else share * count(pool, resource)
            expectation.cards[seat, resource] = mean


COUNTS = BeliefMethod(sample=sample_from_counts, expect=expect_from_counts)
