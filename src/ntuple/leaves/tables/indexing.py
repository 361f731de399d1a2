"""From a position to one index in each table.

A cursor remembers the last position that it saw for one seat, and moves only the indexes whose
measures have changed since. The result does not depend on what that position was.
"""

import numpy as np

from ntuple.compiler.intrinsics import differing_bytes, lowest_bit, row_adder
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.board import Board
from ntuple.game.cards import Cards
from ntuple.game.geometry import HEXES, VERTEX_HEXES
from ntuple.game.state import State, buildings
from ntuple.leaves.features.calls import MAX_FUNCTIONS, measure_by
from ntuple.leaves.features.feature import MAX_EDGES
from ntuple.leaves.features.measures import (
    GAUGE,
    HAND_LEVELS,
    HAND_MEASURES,
    LEVELS,
    MEASURE_SLOTS,
    HandMeasure,
    measure_hand,
    measure_seat,
)
from ntuple.leaves.tables.windows import window_index

MAX_TUPLES = 256
MAX_HAND_TUPLES = 32
MAX_TUPLE_FEATURES = 12
MAX_INDEXES = MAX_TUPLES + MAX_HAND_TUPLES  # room for the hexes, in whole rows
_MAX_TERMS = MAX_TUPLES * MAX_TUPLE_FEATURES
_add_rows = row_adder(MAX_HAND_TUPLES)

# A feature that is a function, and its part in the index of each tuple that reads it.
FUNCTION = record_type(
    edge_count=np.int64,
    terms=np.int64,
    edges=(np.int64, MAX_EDGES),
    slot=(np.uint8, MAX_TUPLES),
    stride=(np.uint32, MAX_TUPLES),
)
# Tuples are numbered by slot, with those that read resource cards first.
# A term is one measure's part in one tuple's index.
INDEXER = record_type(
    hand_shift=(np.uint32, (HAND_MEASURES, HAND_LEVELS, MAX_HAND_TUPLES)),
    tuples=np.int64,
    hand_tuples=np.int64,
    window_start=np.int64,  # -1 without hex windows
    function_count=np.int64,
    seat_functions=np.int64,  # the first so many; the others read the hand
    start=(np.uint32, MAX_TUPLES),
    first_term=(np.int32, MEASURE_SLOTS + 1),  # by measure
    term_slot=(np.uint8, _MAX_TERMS),
    shift=(np.uint32, _MAX_TERMS * LEVELS),  # by measure, then its value, then its terms
    functions=(FUNCTION, MAX_FUNCTIONS),
)
CURSOR = record_type(
    index=(np.uint32, MAX_INDEXES),  # by slot, less the hand's part; then the windows by hex
    indexed=(np.int8, MEASURE_SLOTS),  # the measures that `index` stands for
    gauge=GAUGE,
    # What the windows stand for
    board=np.int64,
    own=np.int64,
    occupied=np.int64,
    cities=np.int64,
    robber=np.int64,
    # By function
    address=(np.int64, MAX_FUNCTIONS),
    bucket=(np.int8, MAX_FUNCTIONS),  # that `index` stands for
)


@jit
def index_count(indexer: Record) -> int:
    return indexer.tuples + (HEXES if indexer.window_start >= 0 else 0)


@jit
def move_cursor(indexer: Record, cursor: Record, board: Board, state: State, seat: int) -> bool:
    """Returns whether any index may have moved."""
    measure_seat(board, state, seat, cursor.gauge)
    changed = differing_bytes(cursor.gauge.values, cursor.indexed, 0)
    moved = changed != 0
    while changed:
        measure = lowest_bit(changed)
        changed &= changed - 1
        first = indexer.first_term[measure]
        terms = indexer.first_term[measure + 1] - first
        old = first * LEVELS + cursor.indexed[measure] * terms
        new = first * LEVELS + cursor.gauge.values[measure] * terms
        cursor.indexed[measure] = cursor.gauge.values[measure]
        for term in range(terms):
            # Unsigned positions spare the check for a negative index.
            step = indexer.shift[np.uint32(new + term)] - indexer.shift[np.uint32(old + term)]
            cursor.index[indexer.term_slot[np.uint32(first + term)]] += step
    if indexer.window_start >= 0:
        moved |= _move_windows(indexer, cursor, board, state, seat)
    for number in range(indexer.seat_functions):
        function = indexer.functions[number]
        bucket = bucket_of(function, measure_by(cursor.address[number], board, state, seat, 0))
        if bucket != cursor.bucket[number]:
            shift_indexes(function, bucket - cursor.bucket[number], cursor.index)
            cursor.bucket[number], moved = bucket, True
    return moved


@jit
def bucket_of(function: Record, amount: int) -> int:
    bucket = 0
    for edge in range(function.edge_count):
        bucket += amount >= function.edges[edge]
    return bucket


@jit
def shift_indexes(function: Record, buckets: int, index: Array) -> None:
    for term in range(function.terms):
        index[function.slot[term]] += buckets * function.stride[term]


@jit
def _move_windows(indexer: Record, cursor: Record, board: Board, state: State, seat: int) -> bool:
    own, cities = buildings(state, seat), 0
    for owner in range(board.players):
        cities |= state.cities[owner]
    changed = (own ^ cursor.own) | (state.occupied ^ cursor.occupied) | (cities ^ cursor.cities)
    tiles = (
        (1 << HEXES) - 1 if cursor.board != board.key else 1 << state.robber ^ 1 << cursor.robber
    )
    while changed:
        tiles |= VERTEX_HEXES[lowest_bit(changed)]
        changed &= changed - 1
    cursor.board, cursor.robber = board.key, state.robber
    cursor.own, cursor.occupied, cursor.cities = own, state.occupied, cities
    moved = tiles != 0
    while tiles:
        tile = lowest_bit(tiles)
        tiles &= tiles - 1
        index = indexer.window_start + window_index(board, state, seat, tile)
        cursor.index[indexer.tuples + tile] = index
    return moved


@jit
def index_hand(indexer: Record, partial: Array, hand: Cards, index: Array) -> None:
    """Add the part of a hand's measures to the first MAX_HAND_TUPLES indexes of a cursor."""
    wood, brick, sheep, wheat, ore, cards, city, settlement, dev, road = measure_hand(hand)
    rows = (
        wood,
        brick + HAND_LEVELS,
        sheep + 2 * HAND_LEVELS,
        wheat + 3 * HAND_LEVELS,
        ore + 4 * HAND_LEVELS,
        cards + HandMeasure.TOTAL_CARDS * HAND_LEVELS,
        city + HandMeasure.CITY_NEED * HAND_LEVELS,
        settlement + HandMeasure.SETTLEMENT_NEED * HAND_LEVELS,
        dev + HandMeasure.DEV_NEED * HAND_LEVELS,
        road + HandMeasure.ROAD_NEED * HAND_LEVELS,
    )
    _add_rows(index, partial, indexer.hand_shift, rows)
