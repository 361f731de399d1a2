"""The luck of a game's ending, by playing that ending again under other dice.

Most of the noise that planned luck leaves arises in the last few rounds, from trades and from
players' samples that no leaf foresees. A game's own ending and its other endings are alike in
distribution, so the amount by which it differs from their mean has mean zero.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ntuple.arena.branching import play_on
from ntuple.arena.loop import RESULT, move_room
from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.play import seat_players
from ntuple.arena.review import Review
from ntuple.game.actions import Kind
from ntuple.game.board import blank_board
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.game.streams import draw
from ntuple.players.interface import Player

# These two gave the least variance for each CPU-second, on tuning seeds.
POINTS_SHORT = 2
OTHER_ENDINGS = 1


def ending_start(rules: Rules, moves: np.ndarray, review: Review, parting: int) -> int | None:
    """The first move of the first turn after `parting` that begins with a seat close to winning."""
    close = review.most_points[parting + 1 :] >= rules.points_to_win - POINTS_SHORT
    starts = np.flatnonzero(close & (moves[parting:-1] == Kind.END_TURN))
    return parting + 1 + int(starts[0]) if len(starts) else None


class Endings:
    """For one thread, and one order of players round the table."""

    def __init__(self, rules: Rules, players: Sequence[Player], planned: PlannedLuck) -> None:
        self._table, self._kept_alive = seat_players(rules, players)
        self._board, self._planned = blank_board(rules), planned
        self._moves, self._result = np.empty(move_room(self._board), np.int64), np.zeros(1, RESULT)

    def luck(self, game: Games, start: int, planned_luck: np.ndarray) -> np.ndarray:
        """By seat, for a single game whose ending had this planned luck."""
        seats, seed = np.arange(game.rules.players), int(game.seed[0])
        results = [(seats == game.winner[0]) - planned_luck]
        self._moves[:start] = game.moves[:start]
        for number in range(OTHER_ENDINGS):
            # All games of a seed share these dice too.
            other_seed = draw(seed, -1 - number)
            play_on(self._table, self._board, seed, other_seed, self._moves, start, self._result[0])
            length = self._result["length"]
            ending = replace(game, length=length, moves=self._moves[: length[0]])
            luck = self._planned.luck(ending, 0, start).sum(axis=0)
            results.append((seats == self._result["winner"][0]) - luck)
        return results[0] - np.mean(results, axis=0)
