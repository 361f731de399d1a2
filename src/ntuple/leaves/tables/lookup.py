"""The compiled side of a tables leaf: a score is the sum of one weight from each table."""

import numpy as np

from ntuple.compiler.intrinsics import row_adder
from ntuple.compiler.jit import Record, hot, jit, record_type
from ntuple.compiler.pointers import array_reader, record_reader
from ntuple.game.board import Board
from ntuple.game.cards import Cards
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State
from ntuple.leaves.evaluator import Evaluator, View
from ntuple.leaves.features.calls import keep_position, measure_kept
from ntuple.leaves.features.memo import MEMO
from ntuple.leaves.tables.indexing import (
    CURSOR,
    HAND_SLOTS,
    INDEXER,
    MAX_HAND_TUPLES,
    bucket_of,
    index_count,
    index_hand,
    move_cursor,
    shift_indexes,
)

TABLES_MEMORY = record_type(
    hand_index=(np.uint32, MAX_HAND_TUPLES),
    hand_shift=(np.uint32, HAND_SLOTS),  # that of `hand`, which many views may score in turn
    zeros=(np.uint32, HAND_SLOTS),
    cursors=(CURSOR, MAX_SEATS),
    hand=np.int64,
    indexer=np.int64,  # addresses
    weights=np.int64,
    base=(np.int64, MAX_SEATS),  # the sum at each cursor, over the tables that read no cards
    memo=MEMO,
)
_memory_at = record_reader(TABLES_MEMORY)
_indexer_at = record_reader(INDEXER)
_add_rows = row_adder(HAND_SLOTS)
_weights_at = array_reader(np.int16)


@jit
def start_tables(memory: Record) -> None:
    """After its cursors have been started."""
    memory.hand = -1
    for seat in range(MAX_SEATS):
        _sum_base(memory, seat)


@jit
def _sum_base(memory: Record, seat: int) -> None:
    indexer, weights = _indexer_at(memory.indexer), _weights_at(memory.weights)
    index = memory.cursors[seat].index
    base = 0
    for slot in range(indexer.hand_tuples, index_count(indexer)):
        base += weights[index[slot]]
    memory.base[seat] = base


@hot
def prepare_tables(leaf: Evaluator, board: Board, state: State, seat: int, view: View) -> None:
    memory = _memory_at(leaf.memory)
    indexer, cursor = _indexer_at(memory.indexer), memory.cursors[seat]
    if move_cursor(indexer, cursor, board, state, seat, view.notes, memory.memo):
        _sum_base(memory, seat)
    view.base = memory.base[seat]
    _add_rows(view.partial, cursor.index, cursor.index, ())
    if indexer.hand_tuples > HAND_SLOTS:
        _add_rows(view.partial[HAND_SLOTS:], cursor.index[HAND_SLOTS:], cursor.index, ())
    if indexer.keeps_position:
        keep_position(view, board, state, seat)


@hot
def score_tables(leaf: Evaluator, view: View, hand: Cards) -> int:
    memory = _memory_at(leaf.memory)
    indexer, weights = _indexer_at(memory.indexer), _weights_at(memory.weights)
    if hand != memory.hand:
        memory.hand = hand
        index_hand(indexer.hand_shift, memory.zeros, hand, memory.hand_shift)
    _add_rows(memory.hand_index, view.partial, memory.hand_shift, (0,))
    if indexer.hand_tuples > HAND_SLOTS:
        _index_later_batch(memory, view, hand)
    if indexer.function_count > indexer.seat_functions:
        _index_functions(memory, view, hand)
    score = view.base
    for slot in range(indexer.hand_tuples):
        score += weights[memory.hand_index[slot]]
    return score


@jit
def _index_later_batch(memory: Record, view: View, hand: Cards) -> None:
    shifts = _indexer_at(memory.indexer).later_hand_shift
    index_hand(shifts, view.partial[HAND_SLOTS:], hand, memory.hand_index[HAND_SLOTS:])


@jit
def _index_functions(memory: Record, view: View, hand: Cards) -> None:
    indexer = _indexer_at(memory.indexer)
    for number in range(indexer.seat_functions, indexer.function_count):
        function, address = indexer.functions[number], memory.cursors[0].address[number]
        bucket = bucket_of(function, measure_kept(address, view, hand, memory.memo))
        shift_indexes(function, bucket, memory.hand_index)
