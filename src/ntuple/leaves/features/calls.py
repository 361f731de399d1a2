"""How compiled code calls a feature that is a function. It is compiled without that function."""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Record, jit
from ntuple.compiler.pointers import Slot, record_address, record_reader
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import Cards
from ntuple.game.state import STATE, State
from ntuple.leaves.evaluator import NOTES, View

MAX_FUNCTIONS = 128
"""In one leaf's tables, and again in its net."""
MEASURE = Slot(int, BOARD, STATE, int, NOTES)
_call, _board_at = MEASURE.call, record_reader(BOARD)


@jit
def clear_notes(notes: Record) -> None:
    """Before the functions are asked about another position or seat."""
    notes.ways_known = notes.prospects_known = False


@jit
def measure_by(
    function: int, board: Board, state: State, seat: int, hand: Cards, notes: Record, memo: Record
) -> int:
    """`function` is an address. One that does not read the hand is given 0 for it."""
    notes.hand, notes.memo = hand, record_address(memo)
    return _call(function, (board, state, seat, notes))


@jit
def keep_position(view: View, board: Board, state: State, seat: int) -> None:
    """In `prepare`, for the functions that read the hand."""
    view.board, view.seat = record_address(board), seat
    assign(view.state, state)


@jit
def measure_kept(function: int, view: View, hand: Cards, memo: Record) -> int:
    board = _board_at(view.board)
    return measure_by(function, board, view.state, view.seat, hand, view.notes, memo)
