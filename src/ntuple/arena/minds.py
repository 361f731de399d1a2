"""The players of a game that is stepped through from Python.

What a player knows follows from the moves, but for its memory of the turn at hand. So a game keeps
only those, and seats its players when it first asks them something.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ntuple.arena.loop import make_move
from ntuple.arena.play import seat_players
from ntuple.belief.keeping import restore_belief
from ntuple.belief.midgame import join_game
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, jit
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.game.state import STATE, observe
from ntuple.players.acting import act, sit_down
from ntuple.players.agent import MEMORY
from ntuple.players.interface import Player

Memories = tuple[bytes, ...]
"""Each seat's MEMORY record."""
BLANK: Memories = (bytes(MEMORY.itemsize),) * MAX_SEATS
_MOST_SPARE = 4


@dataclass(frozen=True)
class Origin:
    """Where a game's moves start from."""

    state: bytes
    joined: bool = False  # in the middle, where a seat knows only what it sees
    beliefs: Mapping[int, dict[str, Any]] = field(default_factory=dict)  # of those that know more


class Minds:
    """A table of one player, which follows one game at a time."""

    def __init__(self, rules: Rules, player: Player) -> None:
        self.table, self._kept_alive = seat_players(rules, [player] * rules.players)
        self._tables = np.asarray(self.table.base)
        self._bytes = self._tables.view(np.uint8)
        self._seated = self._bytes.copy()  # a borrower may change a player's settings
        agents = self.table["agents"]
        self._memories = [
            agents["memory"][seat : seat + 1].view(np.uint8) for seat in range(len(agents))
        ]

    @staticmethod
    def take(spare: list["Minds"], rules: Rules, player: Player) -> "Minds":
        try:
            return spare.pop()
        except IndexError:
            return Minds(rules, player)

    def hand_back(self, spare: list["Minds"]) -> None:
        if len(spare) < _MOST_SPARE:
            spare.append(self)

    def begin(self, boards: Array, seed: int, origin: Origin) -> None:
        self._bytes[:], self._boards = self._seated, boards
        self._followed, self._loaded = 0, list(BLANK)
        states = np.frombuffer(bytearray(origin.state), STATE)
        _begin(self._tables, boards, states, seed, origin.joined)
        for seat, known in origin.beliefs.items():
            belief = self.table["agents"][seat]["belief"]
            if belief["reset"]:  # or else this player counts no cards
                restore_belief(belief, known)

    def catch_up(self, moves: Sequence[int], memories: Memories) -> None:
        if self._followed < len(moves):
            _follow(self._tables, self._boards, np.array(moves[self._followed :], np.int64))
            self._followed = len(moves)
        for seat, memory in enumerate(memories):
            if memory is not self._loaded[seat]:
                self._memories[seat][:] = np.frombuffer(memory, np.uint8)
                self._loaded[seat] = memory

    def think(self, seat: int) -> tuple[int, bytes]:
        """The action of the seat to act, and the memory that it leaves."""
        try:
            code = _think(self._tables, self._boards)
        finally:
            self._loaded[seat] = self._memories[seat].tobytes()
        return code, self._loaded[seat]


def without_plan(memory: bytes) -> bytes:
    if not np.frombuffer(memory, MEMORY)["planned"][0]:
        return memory
    changed = np.frombuffer(bytearray(memory), MEMORY)
    changed["planned"] = 0
    return changed.tobytes()


# Python hands these arrays of one record, since a bare record takes microseconds to pass.


@jit
def _begin(tables: Array, boards: Array, states: Array, seed: int, joined: bool) -> None:
    table, board = tables[0], boards[0]
    assign(table.state, states[0])
    table.seed, table.step = seed, 0
    for seat in range(board.players):
        sit_down(table.agents[seat], board)
        if joined:
            observe(board, table.state, seat, table.seen)
            join_game(table.agents[seat].belief, board, table.seen)


@jit
def _follow(tables: Array, boards: Array, moves: Array) -> None:
    for move in moves:
        make_move(tables[0], boards[0], move)


@jit
def _think(tables: Array, boards: Array) -> int:
    table, state = tables[0], tables[0].state
    return act(table.agents[state.actor], boards[0], state, table.seed, table.step, table.seen)
