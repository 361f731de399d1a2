"""Where an arm's game first leaves its baseline game, found again from the baseline's moves.

An evaluation keeps the turn of each departure, and a player's state as a turn begins follows from
the moves alone. So only that turn has to be thought through again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ntuple.arena.endings import TurnEnder
from ntuple.arena.loop import RESULT, finish_game, make_move, move_room, next_move, start_game
from ntuple.arena.play import seat_players
from ntuple.compiler.jit import Array, Record, jit, new_record
from ntuple.game.actions import Action, Kind, without_outcome
from ntuple.game.board import Board, blank_board
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.game.state import State
from ntuple.leaves.why.judge import Endings
from ntuple.players.interface import Player


class PlaysOtherwise(Exception):
    """In the game of this seed, today's players do not make the moves that were stored."""


@dataclass(frozen=True)
class Departure:
    shared: int  # moves that the two games have in common
    state: State  # after those
    # Each of these is the arm's, then the control's.
    moves: tuple[Action, Action]
    endings: tuple[Endings, Endings]


class Rerun:
    """One seating of players, which can take up a stored game in the middle. For one thread."""

    def __init__(self, rules: Rules, players: Sequence[Player]) -> None:
        self._table, self._kept_alive = seat_players(rules, players)
        self._board, self.state = blank_board(rules), self._table["state"]
        self._end_turn = TurnEnder(self._table, self._board)

    def think_along(self, game: Games, start: int, stop: int) -> tuple[int, Action]:
        """From a turn's start, play until a move is not the game's, or the one at `stop` is due.

        Returns that move's index, and the move. The other methods go on with it.
        """
        found = _think_along(self._table, self._board, game.seed[0], game.moves, start, stop)
        self._game, (self._made, self._move) = game, found
        return found

    def endings(self) -> Endings:
        return self._end_turn([without_outcome(self._move)])

    def played_out(self) -> Games:
        table, board, result, made = self._table, self._board, new_record(RESULT), self._made
        moves = np.empty(move_room(board), np.int64)
        moves[:made], moves[made] = self._game.moves[:made], self._move
        make_move(table, board, self._move)
        finish_game(table, board, moves, made + 1, result)
        winner, turns, length = (np.array([result[name]]) for name in ("winner", "turns", "length"))
        moves = moves[: result["length"]].copy()
        return replace(self._game, winner=winner, turns=turns, length=length, moves=moves)


def find_departure(arm: Rerun, control: Rerun, baseline: Games, turn: int) -> Departure:
    """`baseline` is one game, whose moves have been checked. Turn 0 begins with the opening."""
    known = baseline.moves
    starts = [0, *(np.flatnonzero(known[:-1] == Kind.END_TURN) + 1).tolist(), len(known)]
    start, end = starts[turn : turn + 2]
    shared, move = arm.think_along(baseline, start, end - 1)
    usual = int(known[shared])
    if move == usual or control.think_along(baseline, start, shared) != (shared, usual):
        raise PlaysOtherwise(int(baseline.seed[0]))
    return Departure(shared, arm.state.copy(), (move, usual), (arm.endings(), control.endings()))


@jit
def _think_along(
    table: Record, board: Board, seed: int, known: Array, start: int, stop: int
) -> tuple[int, Action]:
    start_game(table, board, seed)
    index = 0
    while True:
        move = known[index] if index < start else next_move(table, board)
        if move != known[index] or index == stop:
            return index, move
        make_move(table, board, move)
        index += 1
