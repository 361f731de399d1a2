"""The weights that a layout reads in each of a batch of positions."""

import math

import numpy as np

from ntuple.compiler.intrinsics import row_adder
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.evaluator import NOTES
from ntuple.leaves.features.calls import measure_by
from ntuple.leaves.features.memo import MEMO
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.indexing import (
    CURSOR,
    HAND_SLOTS,
    bucket_of,
    index_count,
    index_hand,
    move_cursor,
    shift_indexes,
)
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.slots import listed_order, new_indexer, start_cursors

_WORK = record_type(cursors=(CURSOR, MAX_SEATS), notes=NOTES, memo=MEMO)
_copy_row = row_adder(HAND_SLOTS)


class IndexReader:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._indexer = layout, new_indexer(layout, listed_order(layout))

    def __call__(self, positions: Positions) -> np.ndarray:
        """Indexes into the layout's weights, by position and seat, with one for each table."""
        # Rows are written HAND_SLOTS at a time, so the last one runs over its end.
        shape = (len(positions.states), positions.players, index_count(self._indexer))
        indexes = np.empty(math.prod(shape) + HAND_SLOTS, np.uint32)
        work = new_record(_WORK)  # its own, so that threads may share the reader
        start_cursors(self._layout, self._indexer, work["cursors"])
        _fill(work, self._indexer, positions, indexes)
        return indexes[:-HAND_SLOTS].reshape(shape)


@jit
def _fill(work: Record, indexer: Record, positions: Positions, indexes: Array) -> None:
    tables, start = index_count(indexer), 0
    for position in range(len(positions.states)):
        board, state = positions.boards[positions.board_of[position]], positions.states[position]
        for seat in range(board.players):
            cursor, row, hand = work.cursors[seat], indexes[start:], state.hand[seat]
            move_cursor(indexer, cursor, board, state, seat, work.notes, work.memo)
            index_hand(indexer.hand_shift, cursor.index, hand, row)
            for slot in range(HAND_SLOTS, tables, HAND_SLOTS):
                _copy_row(row[slot:], cursor.index[slot:], cursor.index, ())
            if indexer.hand_tuples > HAND_SLOTS:
                index_hand(indexer.later_hand_shift, row[HAND_SLOTS:], hand, row[HAND_SLOTS:])
            for number in range(indexer.seat_functions, indexer.function_count):
                amount = measure_by(
                    cursor.address[number], board, state, seat, hand, work.notes, work.memo
                )
                function = indexer.functions[number]
                shift_indexes(function, bucket_of(function, amount), row)
            start += tables
