"""A game that another engine ran, with every position, since its rules may differ from ours."""

import gzip
import json
from base64 import b64decode, b64encode
from typing import Any, NamedTuple

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.errors import UserError
from ntuple.game.actions import Action
from ntuple.game.board import BOARD, Board
from ntuple.game.soundness import Inspector
from ntuple.game.state import STATE, State, new_state

TRANSCRIPT_FORMAT = 1
_BOARD_FIELDS = (
    *("players", "points_to_win", "discard_limit", "turn_cap", "trading", "face_down_discards"),
    *("terrain", "token", "harbour"),
)


class Transcript(NamedTuple):
    board: Board
    moves: np.ndarray
    states: np.ndarray  # before each move, and at the end
    guessed: bool


class Transcriber:
    """Give it each move that a `SeatedPlayer` witnesses."""

    def __init__(self, board: Board, endless_bank: bool = False, guessed: bool = False) -> None:
        """`guessed`: the engine keeps the rivals' cards from us, so the states hold stand-ins."""
        self._board, self._flags = board, {"endless_bank": endless_bank, "guessed": guessed}
        self.moves: list[Action] = []
        self._states = bytearray(new_state(board).tobytes())

    def add(self, move: Action, after: State) -> None:
        self.moves.append(int(move))
        self._states += after.tobytes()

    def amend(self, last: State) -> None:
        self._states[-STATE.itemsize :] = last.tobytes()

    def text(self) -> str:
        """JSON, in gzip and Base64. Of each field it has the positions in which that changes."""
        states, changes = np.frombuffer(bytes(self._states), STATE), {}
        for name in STATE.names or ():
            values = states[name].reshape(len(states), -1)
            at = np.flatnonzero([True, *(values[1:] != values[:-1]).any(axis=1)])
            changes[name] = [at.tolist(), states[name][at].tolist()]
        board = {name: self._board[name].tolist() for name in _BOARD_FIELDS}
        content = {"board": board, "moves": self.moves, "states": changes, **self._flags}
        text = json.dumps({"format": TRANSCRIPT_FORMAT, **content}, separators=(",", ":"))
        return b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def read_transcript(text: str) -> Transcript:
    content: dict[str, Any] = json.loads(gzip.decompress(b64decode(text)))
    if content["format"] > TRANSCRIPT_FORMAT:
        raise UserError("This game was stored by a newer version of ntuple. Upgrade to read it.")
    board, moves = new_record(BOARD), np.array(content["moves"], np.int64)
    for name, value in content["board"].items():
        board[name] = value
    states = np.zeros(len(moves) + 1, STATE)
    for name, (at, values) in content["states"].items():
        states[name] = np.repeat(values, np.diff([*at, len(states)]), axis=0)
    inspector, records = Inspector(board, content["endless_bank"]), states.view(np.recarray)
    for state in records:
        inspector.check_state(state)
    return Transcript(board, moves, states, content["guessed"])
