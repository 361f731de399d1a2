"""The compiled side of a net: the tables' score, scaled, plus the output of rectified layers.

The first layer is a sum of integers, so it can follow the few readings that change from one
position to the next and still not depend on the path taken.
"""

import numpy as np

from ntuple.compiler.intrinsics import (
    differing_bytes,
    lowest_bit,
    row_adder,
    unsigned_shift,
    wrapping_mul,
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
from ntuple.leaves.features.measures import HAND_LEVELS, MEASURE_SLOTS
from ntuple.leaves.net.layers import LAYER, apply_layer, dot
from ntuple.leaves.net.limits import LARGEST_INPUT, MAX_LAYERS, MAX_WIDTH
from ntuple.leaves.net.readings import (
    READINGS,
    SEAT_READINGS,
    SEAT_WORDS,
    WORD_BYTES,
    read_hand,
    read_seat,
)
from ntuple.leaves.tables.indexing import MAX_HAND_TUPLES
from ntuple.leaves.tables.lookup import TABLES_MEMORY, prepare_tables, score_tables

_HAND_BITS = 7
KEPT_HANDS = 1 << _HAND_BITS
"""A search meets the same hands again and again, so their parts of the first layer are kept."""
_SCATTER = 0x9E3779B97F4A7C15 - 2**64
# A view holds the tables' words, the bank rates in two halves, and the first layer's sums.
_RATES = MAX_HAND_TUPLES
_SUMS = _RATES + 2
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
    # The first layer. A row has `width` numbers, in whole vectors.
    width=np.int64,
    unit_rows=np.int64,  # the address of int16, for one unit of each reading, then each function
    hand_rows=np.int64,  # the address of int32, by reading of the hand, then by its value
    kept_rows=np.int64,  # the address of int32, for each of `kept`
    function_count=np.int64,
    seat_functions=np.int64,  # the first so many; the others read the hand
    # The rest of the net
    layer_count=np.int64,
    output=np.int64,  # the address of float32, in the score's UNIT
    layers=(LAYER, MAX_LAYERS - 1),
    kept=(np.int64, (KEPT_HANDS, 2)),  # a hand, and the bank rates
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
    measures = _tables_at(memory.tables.memory).cursors[seat].gauge.values
    _copy_measures(readings.words, measures, measures, ())
    read_seat(board, state, seat, readings)

    words, summed, sums = readings.words, memory.summed[seat], memory.sums[seat]
    unit_rows, width = memory.unit_rows, memory.width
    for block in range(0, SEAT_WORDS, _BLOCK_WORDS):
        changed = differing_bytes(words, summed, block)
        while changed:
            reading = block * WORD_BYTES + lowest_bit(changed)
            changed &= changed - 1
            word, byte = np.uint32(reading >> 3), reading & 7
            change = count(words[word], byte) - count(summed[word], byte)
            _add_row(sums, unit_rows, width, reading, change)
    for place in range(SEAT_WORDS):
        summed[place] = words[place]
    for number in range(memory.seat_functions):
        amount = _cut(measure_by(memory.functions[number], board, state, seat, 0))
        change = amount - memory.amounts[seat, number]
        if change:
            _add_row(sums, unit_rows, width, SEAT_READINGS + number, change)
            memory.amounts[seat, number] = amount
    if memory.function_count > memory.seat_functions:
        keep_position(view, board, state, seat)
    for at in range(0, width, LANES):
        store(view.partial, _SUMS + at, load(sums, at))
    view.partial[_RATES], view.partial[_RATES + 1] = state.rates[seat], state.rates[seat] >> 32


@jit
def score_net(leaf: Evaluator, view: View, hand: Cards) -> int:
    memory = _memory_at(leaf.memory)
    score = memory.tables_share * score_tables(memory.tables, view, hand)
    width, sums = memory.width, memory.with_hand
    row = _kept_row(memory, hand, view.partial[_RATES] | view.partial[_RATES + 1] << 32)
    kept_rows = _ints_at(memory.kept_rows)
    for at in range(0, width, LANES):
        store(sums, at, load(view.partial, _SUMS + at) + load(kept_rows, row + at))
    for number in range(memory.seat_functions, memory.function_count):
        amount = _cut(measure_kept(memory.functions[number], view, hand))
        _add_row(sums, memory.unit_rows, width, SEAT_READINGS + number, amount)

    values, following = memory.values[0], memory.values[1]
    for at in range(0, width, LANES):
        store(values, at, rectified(load(sums, at)))
    for number in range(memory.layer_count):
        apply_layer(memory.layers[number], values, following)
        values, following, width = following, values, memory.layers[number].outputs
    score += dot(values, memory.output, width)
    # A deep net can overflow to NaN, which fails every comparison.
    return int(min(score, _OUTPUT_LIMIT) if score > -_OUTPUT_LIMIT else -_OUTPUT_LIMIT)


@jit
def _cut(amount: int) -> int:
    return min(max(amount, -LARGEST_INPUT), LARGEST_INPUT)


@jit
def _add_row(sums: Array, rows: int, width: int, row: int, factor: int) -> None:
    for at in range(0, width, LANES):
        store(sums, at, load(sums, at) + load(_shorts_at(rows), row * width + at) * factor)


@jit
def _kept_row(memory: Record, hand: Cards, rates: Cards) -> int:
    """Where this hand's part of the first layer starts in `kept_rows`."""
    place = unsigned_shift(wrapping_mul(hand ^ rates << 20, _SCATTER), 64 - _HAND_BITS)
    kept, width = memory.kept[place], memory.width
    if kept[0] != hand or kept[1] != rates:
        kept[0], kept[1] = hand, rates
        values, rows = read_hand(hand, rates), _ints_at(memory.hand_rows)
        for at in range(0, width, LANES):
            summed = load(rows, values[0] * width + at)
            for reading in range(1, len(values)):
                summed += load(rows, (reading * HAND_LEVELS + values[reading]) * width + at)
            store(_ints_at(memory.kept_rows), place * width + at, summed)
    return place * width
