"""The weights that a layout reads in each of a batch of positions."""

import numpy as np

from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.indexing import (
    CURSOR,
    MAX_HAND_TUPLES,
    index_count,
    index_hand,
    move_cursor,
    start_cursor,
)
from ntuple.leaves.tables.layout import Layout

_WORK = record_type(hand_index=(np.uint32, MAX_HAND_TUPLES), cursors=(CURSOR, MAX_SEATS))


class IndexReader:
    """For one thread."""

    def __init__(self, layout: Layout) -> None:
        self._indexer, self._work = layout.indexer, new_record(_WORK)
        for cursor in self._work["cursors"]:
            start_cursor(self._indexer, cursor)

    def __call__(self, positions: Positions) -> np.ndarray:
        """Indexes into the layout's weights, by position and seat, with one for each table."""
        shape = (len(positions.states), positions.players, index_count(self._indexer))
        indexes = np.empty(shape, np.uint32)
        _fill(self._work, self._indexer, positions, indexes)
        return indexes


@jit
def _fill(work: Record, indexer: Record, positions: Positions, indexes: Array) -> None:
    for position in range(len(indexes)):
        board, state = positions.boards[positions.board_of[position]], positions.states[position]
        for seat in range(board.players):
            cursor, row = work.cursors[seat], indexes[position, seat]
            move_cursor(indexer, cursor, board, state, seat)
            index_hand(indexer, cursor.index, state.hand[seat], work.hand_index)
            for slot in range(len(row)):
                row[slot] = cursor.index[slot]
            for slot in range(indexer.hand_tuples):
                row[slot] = work.hand_index[slot]
