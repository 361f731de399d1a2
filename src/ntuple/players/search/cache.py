"""What the search has worked out lately: the leaf's views and scores, and shortlists of roads.

A negotiation is a dozen decisions in one position, and each asks nearly the same. An entry is found
by a 64-bit hash of all that it depends on, so seats share one cache, and it changes no move.
"""

import numpy as np

from ntuple.compiler.hashing import hash_of
from ntuple.compiler.intrinsics import assign, unsigned_shift, wrapping_add, wrapping_mul
from ntuple.compiler.jit import Record, inlined, jit, record_type
from ntuple.compiler.pointers import record_address, record_reader
from ntuple.game.actions import first_of
from ntuple.game.board import Board
from ntuple.game.cards import Cards, total
from ntuple.game.geometry import EAST, SOUTH
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State, buildings
from ntuple.leaves.evaluator import VIEW, VIEW_WORDS, prepare, score_hand
from ntuple.players.agent import Agent
from ntuple.players.settings import MAX_SHORTLISTED_ROADS
from ntuple.players.shortlists import list_roads

_VIEWS = 1024
_FEW_VIEWS = 256  # enough at depth 1, and they stay nearer to the processor
_VIEW_BITS, _SCORE_BITS, _ROAD_BITS = 13, 12, 8  # of a key, which pick its slot
_SCATTER = 0x2545F4914F6CDD1D
_WORD_FACTORS = np.frombuffer(np.random.default_rng(0).bytes(8 * VIEW_WORDS), np.int64) | 1

# A score is `base` and the hand's part. Views with the same `hand_key` give a hand the same part.
_HEAD = record_type(key=np.int64, base=np.int64, hand_key=np.int64)
_SCORE = record_type(key=np.int64, part=np.int64)
_ROADS = record_type(key=np.int64, size=np.int8, edges=(np.uint8, MAX_SHORTLISTED_ROADS))
CACHE = record_type(
    views=(VIEW, _VIEWS),  # first, so that each starts on a cache line
    scores=(_SCORE, 1 << _SCORE_BITS),
    roads=(_ROADS, 1 << _ROAD_BITS),
    newest=np.int64,  # a new view takes the place of the oldest
    place=(np.uint16, 1 << _VIEW_BITS),  # where a view was last put
    heads=(_HEAD, _VIEWS),
)
VIEW_HANDLE = record_type(
    head=_HEAD,
    place=np.int32,  # in the cache, unless a newer view has taken it
    seat=np.int32,
    dev=np.int64,  # the seat's development cards, which stand in for those of the state
)
_cache_at = record_reader(CACHE)


@jit
def position_key(agent: Agent, board: Board, state: State) -> int:
    """A hash of the leaf, and of all that it may read between turns but a seat's own cards."""
    rules = (board.turn_cap << 8 | board.discard_limit) << 8 | board.points_to_win
    rules = (rules << 3 | board.players) << 1 | board.trading
    key = hash_of(agent.leaf_key, board.key, rules, record_address(board))  # a view may keep that
    for seat in range(MAX_SEATS):
        counts = total(state.dev[seat]) << 8 | state.knights[seat]
        if agent.leaf_counts_cards:
            counts |= total(state.hand[seat]) << 16
        if agent.leaf_takes_sides:
            counts = hash_of(counts, state.dev[seat], agent.seat, 0)
        pieces = hash_of(
            state.settlements[seat],
            state.cities[seat],
            state.roads[seat, EAST],
            state.roads[seat, SOUTH],
        )
        key = hash_of(key, pieces, counts, 0)
    holders = (state.road_holder & 7) << 3 | state.army_holder & 7
    course = ((state.turn << 2 | state.mover) << 5 | state.robber) << 6 | holders
    bank = state.bank if agent.leaf_counts_cards else 0
    return hash_of(key, state.played << 8 | total(state.deck), course, bank)


@inlined
def aim(
    agent: Agent, board: Board, state: State, position: int, seat: int, dev: Cards, handle: Record
) -> None:
    """Let a handle stand for the view of a seat with these cards, in the position with this key."""
    cache = _cache_at(agent.cache)
    key = wrapping_mul(wrapping_add(position, dev << 2 | seat), _SCATTER)
    place = cache.place[_slot(key, _VIEW_BITS)]
    handle.head.key, handle.place, handle.seat, handle.dev = key, place, seat, dev
    if cache.heads[place].key == key:
        assign(handle.head, cache.heads[place])
    else:
        _prepare_view(agent, board, state, handle)


@inlined
def score_of(agent: Agent, board: Board, state: State, handle: Record, hand: Cards) -> int:
    """The state is that of the view, and must not have changed since it was aimed."""
    cache, key = _cache_at(agent.cache), wrapping_add(handle.head.hand_key, hand)
    entry = cache.scores[_slot(wrapping_mul(key, _SCATTER), _SCORE_BITS)]
    if entry.key == key:
        agent.leaf.evaluations += 1  # so that the count does not depend on the other seats
        return handle.head.base + entry.part
    if cache.heads[handle.place].key != handle.head.key:
        _prepare_view(agent, board, state, handle)
    score = score_hand(agent.leaf, cache.views[handle.place], hand)
    entry.key, entry.part = key, score - handle.head.base
    return score


@jit
def _slot(key: int, bits: int) -> int:
    return unsigned_shift(key, 64 - bits)


@jit
def _prepare_view(agent: Agent, board: Board, state: State, handle: Record) -> None:
    cache, seat, head = _cache_at(agent.cache), handle.seat, handle.head
    views = _VIEWS if agent.settings.depth > 1 else _FEW_VIEWS
    place = (cache.newest + 1) & (views - 1)
    cache.newest = handle.place = cache.place[_slot(head.key, _VIEW_BITS)] = place
    view = cache.views[place]
    cache.heads[place].key = 0  # in case a user's feature raises
    held, state.dev[seat] = state.dev[seat], handle.dev
    prepare(agent.leaf, board, state, seat, view)
    state.dev[seat] = held

    hand_key = agent.leaf_key if agent.leaf_hand_words else head.key
    for word in range(agent.leaf_hand_words):
        hand_key = wrapping_add(hand_key, wrapping_mul(view.partial[word], _WORD_FACTORS[word]))
    stored, base = cache.heads[place], view.base if agent.leaf_hand_words else 0
    stored.key, stored.base, stored.hand_key = head.key, base, hand_key
    head.base, head.hand_key = base, hand_key


@jit
def best_roads(
    agent: Agent, board: Board, state: State, seat: int, limit: int, shortlist: Record
) -> Record:
    """The `size` and `edges` of `list_roads`, which stand until the next call."""
    lengths = limit << 2 | seat
    for other in range(MAX_SEATS):
        lengths = lengths << 8 | state.road_length[other]
    own = hash_of(board.key, state.roads[seat, EAST], state.roads[seat, SOUTH], lengths)
    key = own ^ hash_of(
        state.all_roads[EAST], state.all_roads[SOUTH], state.occupied, buildings(state, seat)
    )
    entry = _cache_at(agent.cache).roads[_slot(key, _ROAD_BITS)]
    switched = shortlist.switches.road[0] != 0  # a switch may read anything
    if switched or entry.key != key:
        list_roads(board, state, seat, limit, shortlist)
        entry.key, entry.size = 0 if switched else key, shortlist.size
        for place in range(shortlist.size):
            entry.edges[place] = first_of(shortlist.actions[place])
    return entry
