"""The compiled side of a net: the tables' score, scaled, plus the output of two rectified layers.

The first layer is a sum of integers, so it can follow the few readings that change from one
position to the next and still not depend on the path taken.
"""

import numpy as np

from ntuple.compiler.intrinsics import differing_bytes, lowest_bit, row_adder
from ntuple.compiler.jit import jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.compiler.vectors import head_reader, rectifier, scaled_row_adder
from ntuple.game.board import Board
from ntuple.game.cards import Cards, count
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW_WORDS, Evaluator, View
from ntuple.leaves.features.measures import HAND_LEVELS, MEASURE_SLOTS
from ntuple.leaves.net.readings import (
    HAND_READINGS,
    READINGS,
    SEAT_READINGS,
    SEAT_WORDS,
    WORD_BYTES,
    read_hand,
    read_seat,
)
from ntuple.leaves.tables.indexing import MAX_HAND_TUPLES
from ntuple.leaves.tables.lookup import TABLES_MEMORY, prepare_tables, score_tables

MAX_HIDDEN, MAX_HEAD = 32, 16
"""Every net runs at these widths, with zeros for the units that it lacks."""
# A view holds the tables' words, the first layer's sums, and the bank rates in two halves.
_SUMS = MAX_HAND_TUPLES
_RATES = _SUMS + MAX_HIDDEN
assert _RATES + 2 <= VIEW_WORDS
_BLOCK_WORDS = 8  # what `differing_bytes` compares at once
_OUTPUT_LIMIT = 64.0 * UNIT

NET = record_type(
    seat_rows=(np.int16, (SEAT_READINGS, MAX_HIDDEN)),  # for one unit of each reading
    hand_rows=(np.int32, (HAND_READINGS * HAND_LEVELS, MAX_HIDDEN)),  # by reading, then its value
    bias=(np.int32, MAX_HIDDEN),
    head=(np.float32, (MAX_HIDDEN, MAX_HEAD)),
    head_bias=(np.float32, MAX_HEAD),
    output=(np.float32, MAX_HEAD),  # in the score's UNIT
    tables_share=np.float64,
)
NET_MEMORY = record_type(
    sums=(np.int32, (MAX_SEATS, MAX_HIDDEN)),  # the first layer, less the hand's part
    summed=(np.int64, (MAX_SEATS, SEAT_WORDS)),  # the readings that `sums` stand for
    with_hand=(np.int32, MAX_HIDDEN),
    hidden=(np.float32, MAX_HIDDEN),
    readings=(READINGS, MAX_SEATS),
    tables=EVALUATOR,
    net=np.int64,  # an address
)
net_memory_at = record_reader(NET_MEMORY)
_net_at, _tables_at = record_reader(NET), record_reader(TABLES_MEMORY)
_copy_measures = row_adder(MEASURE_SLOTS // 4)
_add_rows, _add_scaled_row = row_adder(MAX_HIDDEN), scaled_row_adder(MAX_HIDDEN)
_rectify, _read_head = rectifier(MAX_HIDDEN), head_reader(MAX_HIDDEN, MAX_HEAD)


@jit
def prepare_net(leaf: Evaluator, board: Board, state: State, seat: int, view: View) -> None:
    memory = net_memory_at(leaf.memory)
    net, readings = _net_at(memory.net), memory.readings[seat]
    prepare_tables(memory.tables, board, state, seat, view)
    measures = _tables_at(memory.tables.memory).cursors[seat].gauge.values
    _copy_measures(readings.words, measures, measures, ())
    read_seat(board, state, seat, readings)

    words, summed, sums = readings.words, memory.summed[seat], memory.sums[seat]
    for block in range(0, SEAT_WORDS, _BLOCK_WORDS):
        changed = differing_bytes(words, summed, block)
        while changed:
            reading = block * WORD_BYTES + lowest_bit(changed)
            changed &= changed - 1
            word, byte = np.uint32(reading >> 3), reading & 7
            change = count(words[word], byte) - count(summed[word], byte)
            _add_scaled_row(sums, net.seat_rows, reading, change)
    for place in range(SEAT_WORDS):
        summed[place] = words[place]
    _add_rows(view.partial[_SUMS:], sums, net.bias, (0,))
    view.partial[_RATES], view.partial[_RATES + 1] = state.rates[seat], state.rates[seat] >> 32


@jit
def score_net(leaf: Evaluator, view: View, hand: Cards) -> int:
    memory = net_memory_at(leaf.memory)
    net, rates = _net_at(memory.net), view.partial[_RATES] | view.partial[_RATES + 1] << 32
    rows = _hand_rows(read_hand(hand, rates))
    _add_rows(memory.with_hand, view.partial[_SUMS:], net.hand_rows, rows)
    _rectify(memory.hidden, memory.with_hand)
    score = net.tables_share * score_tables(memory.tables, view, hand)
    score += _read_head(memory.hidden, net.head, net.head_bias, net.output)
    return int(min(max(score, -_OUTPUT_LIMIT), _OUTPUT_LIMIT))


@jit
def _hand_rows(values: tuple[int, ...]) -> tuple[int, ...]:
    return (
        values[0],
        values[1] + 1 * HAND_LEVELS,
        values[2] + 2 * HAND_LEVELS,
        values[3] + 3 * HAND_LEVELS,
        values[4] + 4 * HAND_LEVELS,
        values[5] + 5 * HAND_LEVELS,
        values[6] + 6 * HAND_LEVELS,
        values[7] + 7 * HAND_LEVELS,
        values[8] + 8 * HAND_LEVELS,
        values[9] + 9 * HAND_LEVELS,
        values[10] + 10 * HAND_LEVELS,
        values[11] + 11 * HAND_LEVELS,
        values[12] + 12 * HAND_LEVELS,
        values[13] + 13 * HAND_LEVELS,
    )
