"""From the text of a feature's function to compiled code."""

from typing import Any

from ntuple.compiler.jit import Record
from ntuple.compiler.opaque import opaque
from ntuple.compiler.user_code import Role
from ntuple.game.board import BOARD, Board
from ntuple.game.state import STATE, State
from ntuple.leaves.evaluator import NOTES
from ntuple.leaves.features.calls import MEASURE
from ntuple.leaves.features.seat_view import SeatView

_view = opaque(SeatView, BOARD, STATE, int, NOTES)
users_function: Any = None


def _measure(board: Board, state: State, seat: int, notes: Record) -> int:
    return users_function((_view((board, state, seat, notes)),))


FEATURE = Role("feature", "ntuple.features", ("view",), int, MEASURE, _measure)
