"""One stored game, replayed into what TD learns from: its positions between turns."""

import numpy as np

from ntuple.arena.luck.hands import LUCK, add_luck
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.actions import Action, Kind
from ntuple.game.board import Board
from ntuple.game.legal import MAX_ACTIONS
from ntuple.game.replay import replay_move
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, Phase, State, reset_state
from ntuple.leaves.tables.indexing import (
    CURSOR,
    MAX_HAND_TUPLES,
    index_count,
    index_hand,
    move_cursor,
)

REPLAY = record_type(
    state=STATE,
    before=STATE,
    legal=(np.int64, MAX_ACTIONS),
    hand_index=(np.uint32, MAX_HAND_TUPLES),
    cursors=(CURSOR, MAX_SEATS),
    luck=LUCK,
)
IMPOSSIBLE = -1


@jit
def ends_turn(before: State, move: Action, after: State) -> bool:
    """Whether a move leads to the kind of position that a search asks the leaf about."""
    ended = move == Kind.END_TURN or before.phase == Phase.SETUP_ROAD
    # If the next seat wins as its turn begins, that position was still the search's to judge.
    return ended and (after.phase != Phase.OVER or after.winner >= 0)


@jit
def index_game(
    work: Record,
    indexer: Record,
    board: Board,
    moves: Array,
    with_luck: bool,
    indexes: Array,
    luck: Array,
) -> int:
    """Fill `indexes[position, seat]`, and `luck[position]` with that of the turn that follows it.

    Returns the number of positions, or IMPOSSIBLE if the game cannot have happened.
    """
    state, positions = work.state, 0
    reset_state(board, state)
    for move in moves:
        assign(work.before, state)
        if not replay_move(board, state, move, work.legal):
            return IMPOSSIBLE
        if with_luck and positions:
            add_luck(work.luck, board, work.before, move, luck[positions - 1])
        if ends_turn(work.before, move, state):
            for seat in range(board.players):
                cursor, row = work.cursors[seat], indexes[positions, seat]
                move_cursor(indexer, cursor, board, state, seat)
                index_hand(indexer, cursor.index, state.hand[seat], work.hand_index)
                for slot in range(index_count(indexer)):
                    row[slot] = cursor.index[slot]
                for slot in range(indexer.hand_tuples):
                    row[slot] = work.hand_index[slot]
                luck[positions, seat] = 0.0
            positions += 1
    return positions if state.phase == Phase.OVER else IMPOSSIBLE
