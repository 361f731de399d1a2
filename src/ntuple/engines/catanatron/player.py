"""One of our players, as a player of Catanatron's."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.engine import Game, TheirAction
from ntuple.engines.catanatron.follower import Decision, Follower
from ntuple.errors import UserError
from ntuple.players.interface import Player


class CatanatronPlayer(engine.Player):
    """Takes a seat in any `catanatron.Game` on the base map. It answers offers, and makes none.

    Its move follows from the game's log and its seed alone. So copies of a game can share it, and
    it pickles without what it has worked out. The counters are for the game that it played last.
    """

    def __init__(
        self, color: Any, player: Player, seed: int = 0, stand_ins: Sequence[Player] = ()
    ) -> None:
        """A stand-in plays at a table that the player's leaf was not trained for."""
        super().__init__(color)
        self._player, self._seed, self._stand_ins = player, seed, stand_ins
        self.reset_state()

    def reset_state(self) -> None:
        self._game_id = None
        self._follower: Follower | None = None
        self._decided: dict[int, Decision] = {}  # by the length of the log

    @property
    def decisions(self) -> int:
        return len(self._decided)

    @property
    def restricted(self) -> int:
        """Decisions in which Catanatron lacked an action that our rules allow."""
        return sum(decision.restricted for decision in self._decided.values())

    @property
    def fallbacks(self) -> int:
        """Decisions in which the player named no action that Catanatron has."""
        return sum(decision.fallback for decision in self._decided.values())

    def decide(self, game: Game, playable_actions: Sequence[TheirAction]) -> TheirAction:
        follower = self.follow(game)
        if (forced := follower.forced(playable_actions)) is not None:
            return forced
        chosen, self._decided[len(follower.log)] = follower.decide(playable_actions)
        return chosen

    def follow(self, game: Game) -> Follower:
        """Catch up with this game's log, from its start if it has parted from the last one."""
        if game.id != self._game_id:
            self.reset_state()
            self._game_id = game.id
        log = engine.log_of(game)
        # An error leaves no follower behind that is halfway through a step.
        follower, self._follower = self._follower, None
        if follower is None or follower.log != log[: len(follower.log)]:
            pairs = zip(log, follower.log if follower else log, strict=False)
            shared = next((n for n, (new, old) in enumerate(pairs) if new != old), len(log))
            self._decided = {n: made for n, made in self._decided.items() if n < shared}
            follower = Follower(game, self.color, self._player_for(game), self._seed)
        follower.catch_up(game)
        self._follower = follower
        return follower

    def _player_for(self, game: Game) -> Player:
        for player in self._stand_ins:
            with suppress(UserError):
                player.check_rules(engine.rules_of(game))
                return player
        return self._player

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_follower": None, "_decided": dict(self._decided)}
