"""The games of one order of players round the table, with their tallies and their luck."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ntuple.arena.luck.other_dice import OtherDice, ending_start
from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.tallies import Tallied, tally_game
from ntuple.game.records import Games
from ntuple.players.interface import Player


class Seating:
    def __init__(self, games: Games, players: Sequence[Player], baseline: Self | None) -> None:
        self.games, self._players = games, players
        self._planned_luck, self._ending_luck = dict[int, np.ndarray](), dict[object, np.ndarray]()
        self._other_dice: OtherDice | None = None
        # By game, the moves that it shares with its baseline; for a baseline, with every branch.
        self.shared = games.length.tolist()
        self.tallied: list[Tallied] = []
        for game in range(len(games)):
            if baseline:
                known = baseline.games.moves_of(game)
                self.shared[game] = shared_moves(known, games.moves_of(game))
                baseline.shared[game] = min(baseline.shared[game], self.shared[game])
                if self.shared[game] == len(known):
                    self.tallied.append(baseline.tallied[game])
                    continue
            # It also refuses a stored game that compiled code must not replay unchecked.
            self.tallied.append(tally_game(games, game))

    def ending_start(self, game: int, parting: int) -> int | None:
        moves = self.games.moves_of(game)
        return ending_start(self.games.rules, moves, self.tallied[game], parting)

    def luck(
        self, planned: PlannedLuck, game: int, parting: int, with_ending: bool = True
    ) -> np.ndarray:
        """By seat, from that move on. A baseline can tell only once all its branches are made."""
        if game not in self._planned_luck:
            self._planned_luck[game] = planned.luck(self.games, game, self.shared[game])
        by_move, start = self._planned_luck[game], self.ending_start(game, parting)
        if start is None or not (with_ending and all(each.pure for each in self._players)):
            return by_move[parting:].sum(axis=0)
        if (game, start) not in self._ending_luck:
            alone, own = self.games.take([game]), by_move[start:].sum(axis=0)
            self._ending_luck[game, start] = self._seated(planned).ending_luck(alone, start, own)
        return by_move[parting:].sum(axis=0) + self._ending_luck[game, start]

    def second_course(self, planned: PlannedLuck, game: int, parting: int) -> np.ndarray:
        return self._seated(planned).second_course(self.games.take([game]), parting)

    def _seated(self, planned: PlannedLuck) -> OtherDice:
        self._other_dice = self._other_dice or OtherDice(self.games.rules, self._players, planned)
        return self._other_dice


def shared_moves(first: np.ndarray, second: np.ndarray) -> int:
    length = min(len(first), len(second))
    differing = np.flatnonzero(first[:length] != second[:length])
    return int(differing[0]) if len(differing) else length
