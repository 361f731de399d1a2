"""Games that wait for a learner's actions, while compiled opponents play the other seats."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ntuple.api import checked_rules
from ntuple.arena.loop import TABLE
from ntuple.arena.play import seat_players
from ntuple.compiler.jit import Array
from ntuple.errors import UserError
from ntuple.game.board import blank_board
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.players.search.player import BELIEFS, Search
from ntuple.rl.choices import MASK
from ntuple.rl.policies import checked_choices
from ntuple.rl.rows import ROW
from ntuple.rl.steps import GAME, begin_games, show_games, step_games
from ntuple.sources.seats import seated

_MOST_WITH_BOTS = 64  # each seat of each game may be a process


class Batch:
    def __init__(
        self, size: int, opponents: str, rules: Mapping[str, Any] | None, keys: Mapping[str, Any]
    ) -> None:
        self.rules = checked_rules(rules)
        player, _ = seated(self.rules, {**keys, "player": opponents})
        self.games = np.zeros(size, GAME)
        self.games["board"] = blank_board(self.rules)
        self.games["table"], self._kept_alive = _tables(self.rules, player, size)
        self.begun = False

    def mask_of(self, seats: Sequence[int]) -> int:
        if not seats or any(seat not in range(self.rules.players) for seat in seats):
            raise UserError(f"Choose among the seats 0 to {self.rules.players - 1}, not {seats}.")
        return sum(1 << int(seat) for seat in set(seats))

    def reset(self, seeds: Sequence[int], learners: int) -> tuple[Array, Array]:
        """`learners` is a mask of seats, or 0 for the one that each seed picks."""
        if not all(0 <= seed < 2**63 for seed in seeds):
            raise UserError(f"A seed is a whole number from 0 to {2**63 - 1}.")
        self.games["seed"], self.games["wanted"], self.begun = seeds, learners, True
        begin_games(self.games)
        return self.show()

    def step(self, actions: object) -> tuple[Array, Array, Array]:
        """The rows, the masks and each game's Outcome. One that had ended begins anew instead."""
        if not self.begun:
            raise UserError("There is no game to make a step in. Call reset() first.")
        choices, outcomes = (
            checked_choices(actions, len(self.games)),
            np.empty_like(self.games, np.int8),
        )
        rows, masks = self._blank()
        step_games(self.games, choices, rows, masks, outcomes)
        return *_as_numbers(rows, masks), outcomes

    def show(self, seat: int = -1) -> tuple[Array, Array]:
        """To that seat, or else to each game's learner."""
        rows, masks = self._blank()
        show_games(self.games, seat, rows, masks)
        return _as_numbers(rows, masks)

    def close(self) -> None:
        self.games, self._kept_alive, self.begun = self.games[:0], None, False

    def __reduce__(self) -> Any:
        raise UserError("An environment cannot be copied or pickled. Make one in each process.")

    def _blank(self) -> tuple[Array, Array]:
        return np.empty(len(self.games), ROW), np.empty(len(self.games), MASK)


def _as_numbers(rows: Array, masks: Array) -> tuple[Array, Array]:
    return rows.view(np.uint8).reshape(len(rows), -1), masks.view(np.int8).reshape(len(rows), -1)


def _tables(rules: Rules, player: Player, games: int) -> tuple[list[int], object]:
    """The address of each game's table, and what to keep alive."""
    if not player.compiled and games > _MOST_WITH_BOTS:
        raise UserError(f"Against a bot, the limit is {_MOST_WITH_BOTS} games at once.")
    players = [player] * rules.players
    if isinstance(player, Search):
        # They take turns at one working memory, and each keeps its own belief and plans.
        first = seat_players(rules, players)
        tables, method = (
            np.repeat(np.asarray(first[0].base), games),
            BELIEFS[player.settings.belief],
        )
        beliefs = [
            method.install(table["agents"][seat]["belief"], seat)
            for table in tables
            for seat in range(rules.players)
        ]
        places = tables.ctypes.data + TABLE.itemsize * np.arange(games)
        return places.tolist(), (first, tables, beliefs)
    remembers = not isinstance(player, RandomPlayer | Builder)
    made = [seat_players(rules, players) for _ in range(games if remembers else 1)]
    return [table.base.ctypes.data for table, _ in made], made
