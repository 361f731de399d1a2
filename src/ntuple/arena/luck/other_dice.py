"""The luck that no leaf foresees, found by playing part of a game again under other dice.

A part and its repeat are alike in distribution, so the amount by which the part differs from their
mean has mean zero. Two parts repay the time. The ending is short, and has most of the noise that
planned luck leaves. The course after a departure needs no new baseline game to find that departure.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ntuple.arena.branching import play_on
from ntuple.arena.loop import RESULT, move_room
from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.play import seat_players
from ntuple.arena.tallies import Tallied, tally_game
from ntuple.game.actions import Kind
from ntuple.game.board import blank_board
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.game.streams import draw
from ntuple.players.interface import Player

POINTS_SHORT = 2  # gave the least variance for each CPU-second, on tuning seeds
# All games of a seed share these dice too.
_ENDING, _COURSE, _ENDING_OF_COURSE = -1, -2, -3


def ending_start(rules: Rules, moves: np.ndarray, tallied: Tallied, parting: int) -> int | None:
    """The first move of the first turn after `parting` that begins with a seat close to winning."""
    close = tallied.most_points[parting + 1 :] >= rules.points_to_win - POINTS_SHORT
    starts = np.flatnonzero(close & (moves[parting:-1] == Kind.END_TURN))
    return parting + 1 + int(starts[0]) if len(starts) else None


class OtherDice:
    """For one thread, and one order of players round the table. Each game comes by itself."""

    def __init__(self, rules: Rules, players: Sequence[Player], planned: PlannedLuck) -> None:
        self._table, self._kept_alive = seat_players(rules, players)
        self._board, self._planned = blank_board(rules), planned
        self._moves, self._result = np.empty(move_room(self._board), np.int64), np.zeros(1, RESULT)

    def ending_luck(
        self, game: Games, start: int, planned_luck: np.ndarray, dice: int = _ENDING
    ) -> np.ndarray:
        """By seat, for a game whose ending had this planned luck."""
        again = self._play_on(game, start, dice)
        other = wins(again, 0) - self._planned.luck(again, 0, start).sum(axis=0)
        return (wins(game, 0) - planned_luck - other) / 2

    def second_course(self, game: Games, parting: int) -> np.ndarray:
        """Each seat's wins less its luck from that move on, with other dice after that turn."""
        ends = parting + np.flatnonzero(game.moves[parting:] == Kind.END_TURN)
        again = self._play_on(game, int(ends[0]) + 1 if len(ends) else len(game.moves), _COURSE)
        by_move = self._planned.luck(again, 0, parting)
        luck = by_move.sum(axis=0)
        if start := ending_start(game.rules, again.moves, tally_game(again, 0), parting):
            luck += self.ending_luck(again, start, by_move[start:].sum(axis=0), _ENDING_OF_COURSE)
        return wins(again, 0) - luck

    def _play_on(self, game: Games, start: int, dice: int) -> Games:
        seed, result = int(game.seed[0]), self._result
        self._moves[:start] = game.moves[:start]
        play_on(self._table, self._board, seed, draw(seed, dice), self._moves, start, result[0])
        winner, turns, length = (result[name].copy() for name in ("winner", "turns", "length"))
        moves = self._moves[: length[0]].copy()
        return replace(game, winner=winner, turns=turns, length=length, moves=moves)


def wins(games: Games, game: int) -> np.ndarray:
    """By seat."""
    return 1.0 * (np.arange(games.rules.players) == games.winner[game])
