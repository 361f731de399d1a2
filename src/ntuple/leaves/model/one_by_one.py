"""An evaluator that asks Python for each score.

So whatever judges a few positions through an evaluator works with a model too. A search asks far
too often for this, and takes the fast leaf instead.
"""

from collections.abc import Callable

import numpy as np

from ntuple.compiler.callback import call_python
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit, new_record, record_type
from ntuple.compiler.pointers import address_of, record_reader
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import Cards
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE, State
from ntuple.leaves.evaluator import PREPARE, SCORE_HAND, Evaluator, View
from ntuple.leaves.features.calls import keep_position
from ntuple.leaves.positions import Positions

_MEMORY = record_type(
    ask=np.int64,  # the `id` of the function that fills `scores`
    board=(BOARD, (1,)),
    state=(STATE, (1,)),
    scores=(np.int64, (1, MAX_SEATS)),
)
_memory_at, _board_at = record_reader(_MEMORY), record_reader(BOARD)


def install_one_by_one(evaluator: Evaluator, scores: Callable[[Positions], np.ndarray]) -> object:
    """Keep the result alive while the evaluator is in use."""
    memory = new_record(_MEMORY)
    position = Positions(memory["board"], np.zeros(1, np.int64), memory["state"])

    def ask() -> None:
        memory["scores"][:, : position.players] = scores(position)

    memory["ask"], evaluator["memory"] = id(ask), address_of(memory)
    evaluator["prepare"] = PREPARE.address(_prepare)
    evaluator["score_hand"] = SCORE_HAND.address(_score_hand)
    return memory, ask


@jit
def _prepare(leaf: Evaluator, board: Board, state: State, seat: int, view: View) -> None:
    keep_position(view, board, state, seat)


@jit
def _score_hand(leaf: Evaluator, view: View, hand: Cards) -> int:
    memory = _memory_at(leaf.memory)
    assign(memory.board[0], _board_at(view.board))
    assign(memory.state[0], view.state)
    memory.state[0].hand[view.seat] = hand
    call_python(memory.ask)
    return memory.scores[0, view.seat]
