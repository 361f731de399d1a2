"""The compiled side of a net: the tables' score, scaled, plus the output of rectified layers.

The first layer is a sum of integers, so it can follow the few readings that change from one
position to the next and still not depend on the path taken.
"""

import numpy as np

from ntuple.compiler.intrinsics import (
    differing_bytes,
    lowest_bit,
    row_adder,
)
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.compiler.pointers import array_reader, record_reader
from ntuple.compiler.vectors import LANES, load, rectified, store
from ntuple.game.board import Board
from ntuple.game.cards import Cards, count
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW_WORDS, Evaluator, View
from ntuple.leaves.features.calls import MAX_FUNCTIONS, keep_position, measure_by, measure_kept
from ntuple.leaves.features.measures import MEASURE_SLOTS
from ntuple.leaves.net.hand_rows import rows_of
from ntuple.leaves.net.layers import LAYER, apply_layer, dot
from ntuple.leaves.net.limits import LARGEST_INPUT, MAX_LAYERS, MAX_WIDTH
from ntuple.leaves.net.readings import (
    READINGS,
    SEAT_READINGS,
    SEAT_WORDS,
    WORD_BYTES,
    read_foresight,
    read_seat,
)
from ntuple.leaves.tables.indexing import MAX_HAND_TUPLES
from ntuple.leaves.tables.lookup import TABLES_MEMORY, prepare_tables, score_tables

# A view holds the tables' words, and then the first layer's sums.
_SUMS = MAX_HAND_TUPLES
assert _SUMS + MAX_WIDTH <= VIEW_WORDS
_BLOCK_WORDS = 8  # what `differing_bytes` compares at once
_OUTPUT_LIMIT = 64.0 * UNIT

NET_MEMORY = record_type(
    sums=(np.int32, (MAX_SEATS, MAX_WIDTH)),  # the first layer, less the hand's part
    with_hand=(np.int32, MAX_WIDTH),
    values=(np.float32, (2, MAX_WIDTH)),  # of one layer and the next
    summed=(np.int64, (MAX_SEATS, SEAT_WORDS)),  # the readings that `sums` stand for
    readings=(READINGS, MAX_SEATS),
    tables=EVALUATOR,
    tables_share=np.float64,
    foresees=np.bool_,
    # The first layer. A row has `width` numbers, an even number of vectors.
    width=np.int64,
    unit_rows=np.int64,  # the address of int16, for one unit of each reading, then each function
    hand_rows=np.int64,  # the address of int32: see `hand_rows.py`
    function_count=np.int64,
    seat_functions=np.int64,  # the first so many; the others read the hand
    # The rest of the net
    layer_count=np.int64,
    output=np.int64,  # the address of float32, in the score's UNIT
    layers=(LAYER, MAX_LAYERS - 1),
    changes=(record_type(row=np.int32, factor=np.int32), SEAT_READINGS + MAX_FUNCTIONS),
    functions=(np.int64, MAX_FUNCTIONS),  # addresses
    amounts=(np.int64, (MAX_SEATS, MAX_FUNCTIONS)),  # theirs, that `sums` stand for
)
_memory_at, _tables_at = record_reader(NET_MEMORY), record_reader(TABLES_MEMORY)
_shorts_at, _ints_at = array_reader(np.int16), array_reader(np.int32)
_copy_measures = row_adder(MEASURE_SLOTS // 4)


@jit
def prepare_net(leaf: Evaluator, board: Board, state: State, seat: int, view: View) -> None:
    memory = _memory_at(leaf.memory)
    readings = memory.readings[seat]
    prepare_tables(memory.tables, board, state, seat, view)
    tables = _tables_at(memory.tables.memory)
    measures, memo = tables.cursors[seat].gauge.values, tables.memo
    _copy_measures(readings.words, measures, measures, ())
    read_seat(board, state, seat, readings)
    if memory.foresees:
        read_foresight(board, state, seat, readings, memo)

    words, summed, sums = readings.words, memory.summed[seat], memory.sums[seat]
    changes, width = 0, memory.width
    for block in range(0, SEAT_WORDS, _BLOCK_WORDS):
        changed = differing_bytes(words, summed, block)
        while changed:
            reading = block * WORD_BYTES + lowest_bit(changed)
            changed &= changed - 1
            word, byte = np.uint32(reading >> 3), reading & 7
            change = memory.changes[np.uint32(changes)]
            change.row = reading * width
            change.factor = count(words[word], byte) - count(summed[word], byte)
            changes += 1
    for place in range(SEAT_WORDS):
        summed[place] = words[place]
    for number in range(memory.seat_functions):
        amount = _cut(measure_by(memory.functions[number], board, state, seat, 0, view.notes, memo))
        change = memory.changes[changes]
        change.row = (SEAT_READINGS + number) * width
        change.factor = amount - memory.amounts[seat, number]
        memory.amounts[seat, number] = amount
        changes += change.factor != 0
    if memory.function_count > memory.seat_functions:
        keep_position(view, board, state, seat)
    _apply_changes(memory, changes, sums, view.partial[_SUMS:])
    view.rates = state.rates[seat]


@jit
def score_net(leaf: Evaluator, view: View, hand: Cards) -> int:
    memory = _memory_at(leaf.memory)
    width, sums, with_hand = memory.width, view.partial[_SUMS:], memory.with_hand
    # The rows and the tables come first, so that the processor fetches them during the functions.
    rows = _ints_at(memory.hand_rows)
    a, b, c, d, e = rows_of(hand, view.rates)
    for at in range(0, width, LANES):
        lanes = load(sums, at) + load(rows, a * width + at) + load(rows, b * width + at)
        lanes += (
            load(rows, c * width + at) + load(rows, d * width + at) + load(rows, e * width + at)
        )
        store(with_hand, at, lanes)
    of_tables = memory.tables_share * score_tables(memory.tables, view, hand)
    changes, memo = (
        memory.function_count - memory.seat_functions,
        _tables_at(memory.tables.memory).memo,
    )
    for place in range(changes):
        number, change = memory.seat_functions + place, memory.changes[place]
        change.row = (SEAT_READINGS + number) * width
        change.factor = _cut(measure_kept(memory.functions[number], view, hand, memo))

    values, following = memory.values[0], memory.values[1]
    _activate(memory, changes, values)
    for number in range(memory.layer_count):
        apply_layer(memory.layers[number], values, following)
        values, following, width = following, values, memory.layers[number].outputs
    score = dot(values, memory.output, width) + of_tables
    # A deep net can overflow to NaN, which fails every comparison.
    return int(min(score, _OUTPUT_LIMIT) if score > -_OUTPUT_LIMIT else -_OUTPUT_LIMIT)


@jit
def _cut(amount: int) -> int:
    return min(max(amount, -LARGEST_INPUT), LARGEST_INPUT)


@jit
def _activate(memory: Record, changes: int, values: Array) -> None:
    rows, sums = _shorts_at(memory.unit_rows), memory.with_hand
    for at in range(0, memory.width, 2 * LANES):
        first, second = load(sums, at), load(sums, at + LANES)
        for number in range(changes):
            row, factor = memory.changes[number].row + at, memory.changes[number].factor
            first += load(rows, row) * factor
            second += load(rows, row + LANES) * factor
        store(values, at, rectified(first))
        store(values, at + LANES, rectified(second))


@jit
def _apply_changes(memory: Record, changes: int, sums: Array, copy: Array) -> None:
    """Four vectors at a time, or else two, stay in registers while all the rows are added."""
    rows, width = _shorts_at(memory.unit_rows), memory.width
    at = 0
    while at + 4 * LANES <= width:
        first, second = load(sums, at), load(sums, at + LANES)
        third, fourth = load(sums, at + 2 * LANES), load(sums, at + 3 * LANES)
        for number in range(changes):
            row, factor = memory.changes[number].row + at, memory.changes[number].factor
            first += load(rows, row) * factor
            second += load(rows, row + LANES) * factor
            third += load(rows, row + 2 * LANES) * factor
            fourth += load(rows, row + 3 * LANES) * factor
        for lanes in (first, second, third, fourth):
            store(sums, at, lanes)
            store(copy, at, lanes)
            at += LANES
    while at < width:
        first, second = load(sums, at), load(sums, at + LANES)
        for number in range(changes):
            row, factor = memory.changes[number].row + at, memory.changes[number].factor
            first += load(rows, row) * factor
            second += load(rows, row + LANES) * factor
        for lanes in (first, second):
            store(sums, at, lanes)
            store(copy, at, lanes)
            at += LANES
