"""Whole positions that fit what one seat sees."""

from ntuple.belief.interface import Belief, sample_hands
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit
from ntuple.game.board import Board
from ntuple.game.cards import FULL_DECK, Dev, count, nth_card, one, total
from ntuple.game.state import State
from ntuple.game.streams import below, draw

_REDEALS = 8


@jit
def sample_world(belief: Belief, board: Board, seen: State, key: int, world: State) -> None:
    """An observation with every face-down card turned up at random."""
    assign(world, seen)
    sample_hands(belief.sample, (belief, board, world, draw(key, 0)))
    for attempt in range(1, _REDEALS + 1):
        if _deal_dev_cards(board, seen, belief.seat, draw(key, attempt), world):
            break


@jit
def _deal_dev_cards(board: Board, seen: State, seat: int, key: int, world: State) -> bool:
    """Returns False if a rival got enough point cards to have won already."""
    unseen = FULL_DECK - seen.played - seen.dev[seat]
    plausible = True
    for rival in range(board.players):
        if rival != seat:
            held = 0
            for dealt in range(total(seen.dev[rival])):
                if rival == seen.mover and dealt == total(seen.fresh):
                    world.fresh = held
                card = one(nth_card(unseen, below(draw(key, total(unseen)), total(unseen))))
                unseen -= card
                held += card
            if rival == seen.mover and total(held) == total(seen.fresh):
                world.fresh = held
            world.dev[rival] = held
            plausible &= seen.points[rival] + count(held, Dev.POINT) < board.points_to_win
    world.deck = unseen
    return plausible
