"""From a position to one index in each table.

A cursor remembers the last position that it saw for one seat, and moves only the indexes whose
measures have changed since. The result does not depend on what that position was.
"""

import math

import numpy as np

from ntuple.compiler.intrinsics import (
    bit_count,
    differing_bytes,
    lowest_bit,
    row_adder,
    wrapping_mul,
)
from ntuple.compiler.jit import Array, Record, inlined, jit, record_type
from ntuple.compiler.rows import line_record_type, row_swapper
from ntuple.compiler.vectors import LANES, lanes_up_to, load
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, ONE_OF_EACH, Cards, count, excess, pack, total, unpack
from ntuple.game.geometry import HEXES, VERTEX_HEXES
from ntuple.game.state import State, buildings
from ntuple.leaves.features.calls import MAX_FUNCTIONS, clear_notes, measure_by
from ntuple.leaves.features.feature import MAX_EDGES
from ntuple.leaves.features.measures import (
    GAUGE,
    HAND_LEVELS,
    LEVELS,
    MEASURE_SLOTS,
    NEED_COSTS,
    HandMeasure,
    measure_seat,
)
from ntuple.leaves.tables.windows import window_index

NO_EDGE = int(np.iinfo(np.int32).max)
MAX_TUPLES = 256
HAND_SLOTS = 32
"""A hand moves so many indexes at once. Only a layout with more pays for a second batch."""
MAX_HAND_TUPLES = 2 * HAND_SLOTS
MAX_TUPLE_FEATURES = 12
MAX_INDEXES = MAX_TUPLES + HAND_SLOTS  # room for the hexes, in whole rows
ROW_SLOTS = 16
"""Indexes move a cache line at a time."""
_NEEDED = np.max([unpack(cost) for cost in NEED_COSTS.values()], axis=0)
_NEEDED_SHAPE = tuple(_NEEDED + 1)
"""What a hand lacks for any purchase follows from its cards up to _NEEDED: a cell of this shape."""
_COUNT_ROWS = (KINDS + 1) * HAND_LEVELS
_MOST_HELD, _MOST_NEEDED = (HAND_LEVELS - 1) * ONE_OF_EACH, pack(_NEEDED)
# A product of packed cards holds their dot product in its fifth byte.
_CELL_STRIDES = pack(math.prod(_NEEDED_SHAPE[:kind]) for kind in reversed(range(KINDS)))
_add_rows, _swap_row = row_adder(HAND_SLOTS), row_swapper(ROW_SLOTS)

# A feature that is a function, and its part in the index of each tuple that reads it.
FUNCTION = record_type(
    edge_count=np.int64,
    terms=np.int64,
    edges=(np.int32, MAX_EDGES + 1),  # padded with NO_EDGE
    slot=(np.uint8, MAX_TUPLES),
    stride=(np.uint32, MAX_TUPLES),
)
# Tuples are numbered by slot, with those that read resource cards first.
# A shift is one measure's part in one tuple's index.
INDEXER = record_type(
    # By the count of each resource, then by their total, and then by the cell of _NEEDED_SHAPE
    hand_shift=(np.uint32, (_COUNT_ROWS + math.prod(_NEEDED_SHAPE), HAND_SLOTS)),
    later_hand_shift=(np.uint32, (_COUNT_ROWS + math.prod(_NEEDED_SHAPE), HAND_SLOTS)),
    shift=(np.uint32, MEASURE_SLOTS * LEVELS * MAX_TUPLES),  # by measure, its value, row and slot
    rows=np.int64,  # that the tuples fill
    rows_reading=(np.uint16, MEASURE_SLOTS),  # by measure, a mask of the rows that it shifts
    tuples=np.int64,
    hand_tuples=np.int64,
    window_start=np.int64,  # -1 without hex windows
    function_count=np.int64,
    seat_functions=np.int64,  # the first so many; the others read the hand
    keeps_position=np.int64,  # whether a function reads both the hand and the position
    start=(np.uint32, MAX_TUPLES),
    functions=(FUNCTION, MAX_FUNCTIONS),
)
CURSOR = line_record_type(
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


@inlined
def move_cursor(
    indexer: Record,
    cursor: Record,
    board: Board,
    state: State,
    seat: int,
    notes: Record,
    memo: Record,
) -> bool:
    """Returns whether any index may have moved. `notes` is then about this position."""
    clear_notes(notes)
    measure_seat(board, state, seat, cursor.gauge)
    changed = differing_bytes(cursor.gauge.values, cursor.indexed, 0)
    moved, rows = changed != 0, indexer.rows
    while changed:
        measure = lowest_bit(changed)
        changed &= changed - 1
        old = (measure * LEVELS + cursor.indexed[measure]) * rows
        new = (measure * LEVELS + cursor.gauge.values[measure]) * rows
        cursor.indexed[measure] = cursor.gauge.values[measure]
        reading = np.int64(indexer.rows_reading[measure])
        while reading:
            row = lowest_bit(reading)
            reading &= reading - 1
            _swap_row(cursor.index, row, indexer.shift, old + row, new + row)
    if indexer.window_start >= 0:
        moved |= _move_windows(indexer, cursor, board, state, seat)
    for number in range(indexer.seat_functions):
        function = indexer.functions[number]
        amount = measure_by(cursor.address[number], board, state, seat, 0, notes, memo)
        bucket = bucket_of(function, amount)
        if bucket != cursor.bucket[number]:
            shift_indexes(function, bucket - cursor.bucket[number], cursor.index)
            cursor.bucket[number], moved = bucket, True
    return moved


@jit
def bucket_of(function: Record, amount: int) -> int:
    bucket, amount = 0, min(max(amount, -NO_EDGE), NO_EDGE - 1)
    for at in range(0, function.edge_count, LANES):
        bucket += bit_count(lanes_up_to(load(function.edges, at), amount))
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


def hand_rows(shifts: np.ndarray) -> np.ndarray:
    """Both `hand_shift`s side by side, from the shifts by HandMeasure, its value and slot."""
    cells = np.array(list(np.ndindex(_NEEDED_SHAPE[::-1])))[:, ::-1]
    needs = sum(
        shifts[measure, np.maximum(np.subtract(unpack(cost), cells), 0).sum(axis=1)]
        for measure, cost in NEED_COSTS.items()
    )
    return np.vstack([*shifts[: HandMeasure.TOTAL_CARDS + 1], needs])


@inlined
def index_hand(shifts: Array, partial: Array, hand: Cards, index: Array) -> None:
    """Add the part of a hand's measures to a batch of HAND_SLOTS indexes."""
    held, needed = hand - excess(hand, _MOST_HELD), hand - excess(hand, _MOST_NEEDED)
    rows = (
        count(held, 0),
        count(held, 1) + HAND_LEVELS,
        count(held, 2) + 2 * HAND_LEVELS,
        count(held, 3) + 3 * HAND_LEVELS,
        count(held, 4) + 4 * HAND_LEVELS,
        min(total(hand), HAND_LEVELS - 1) + KINDS * HAND_LEVELS,
        count(wrapping_mul(needed, _CELL_STRIDES), KINDS - 1) + _COUNT_ROWS,
    )
    _add_rows(index, partial, shifts, rows)
