"""Scores that were worked out before.

A negotiation is a dozen decisions in one position, and each asks the leaf nearly the same. A score
depends only on what its seat may see, so the seats of a table share one cache, and it changes no
move. A view is prepared only once one of its scores is missing.
"""

import numpy as np

from ntuple.compiler.intrinsics import unsigned_shift, wrapping_add, wrapping_mul
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.board import Board
from ntuple.game.cards import Cards, total
from ntuple.game.geometry import EAST, SOUTH
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State
from ntuple.game.streams import draw
from ntuple.leaves.evaluator import VIEW, prepare, score_hand
from ntuple.players.agent import Agent

_INDEX_BITS = 12
_SCATTER = 0x2545F4914F6CDD1D
UNCACHED = 0

SCORE_CACHE = record_type(entries=(record_type(key=np.int64, score=np.int64), 1 << _INDEX_BITS))
LAZY_VIEW = record_type(
    key=np.int64,  # or UNCACHED
    seat=np.int64,
    dev=np.int64,  # the seat's development cards, which stand in for those of the state
    prepared=np.bool_,
    contents=VIEW,
)
_cache_at = record_reader(SCORE_CACHE)


@jit
def position_key(agent: Agent, board: Board, state: State) -> int:
    """A hash of the leaf, and of all that is public in a position between turns."""
    key, undrawn = agent.leaf_key ^ board.key, state.deck
    for seat in range(MAX_SEATS):
        counts = total(state.hand[seat]) << 16 | total(state.dev[seat]) << 8 | state.knights[seat]
        own = draw(state.settlements[seat], state.cities[seat])
        own = draw(own ^ state.roads[seat, EAST], counts) ^ state.roads[seat, SOUTH]
        key, undrawn = draw(key, own), undrawn + state.dev[seat]
    holders = (state.road_holder & 7) << 3 | state.army_holder & 7
    course = ((state.turn << 2 | state.mover) << 5 | state.robber) << 6 | holders
    if agent.leaf_takes_sides:
        key = draw(key, state.dev[agent.seat] << 2 | agent.seat)
    return draw(draw(key, state.bank) ^ undrawn, course)


@jit
def aim(lazy: Record, position: int, seat: int, dev: Cards) -> None:
    """Let a view stand for a seat with these cards, in the position with this key."""
    lazy.key = draw(position, dev << 2 | seat) if position != UNCACHED else UNCACHED
    lazy.seat, lazy.dev, lazy.prepared = seat, dev, False


@jit
def score_of(agent: Agent, board: Board, state: State, lazy: Record, hand: Cards) -> int:
    """The state is that of the view, and must not have changed since it was aimed."""
    if lazy.key == UNCACHED:
        return _work_out(agent, board, state, lazy, hand)
    key = wrapping_mul(wrapping_add(lazy.key, hand), _SCATTER)
    entry = _cache_at(agent.score_cache).entries[unsigned_shift(key, 64 - _INDEX_BITS)]
    if entry.key == key:
        agent.leaf.evaluations += 1  # so that the count does not depend on the other seats
    else:
        entry.score = _work_out(agent, board, state, lazy, hand)
        entry.key = key
    return entry.score


@jit
def _work_out(agent: Agent, board: Board, state: State, lazy: Record, hand: Cards) -> int:
    if not lazy.prepared:
        held, state.dev[lazy.seat] = state.dev[lazy.seat], lazy.dev
        prepare(agent.leaf, board, state, lazy.seat, lazy.contents)
        state.dev[lazy.seat], lazy.prepared = held, True
    return score_hand(agent.leaf, lazy.contents, hand)
