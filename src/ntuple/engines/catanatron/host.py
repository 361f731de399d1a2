"""Catanatron as the host of a match. It is an optional extra, so each method imports it late."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

from ntuple.engines.catanatron.bots import BOTS
from ntuple.engines.catanatron.workers import Crash, play_seeds
from ntuple.engines.interface import Engine, MatchGame
from ntuple.players.interface import Player


class Catanatron(Engine):
    name = "catanatron"
    opponents = tuple(BOTS)
    free_rules = ("players", "points_to_win", "discard_limit", "friendly_robber", "trading")

    def version(self) -> str:
        from ntuple.engines.catanatron.engine import bot_class, settings_for, source_digest

        bot_class(self.opponent)  # not every version has every bot
        settings_for(self.rules)
        return source_digest()

    def play(
        self, player: Player, seeds: Sequence[int], workers: int
    ) -> Generator[MatchGame, None, None]:
        from ntuple.engines.catanatron.games import play_game

        play = partial(play_game, player, self.opponent, rules=self.rules)
        with closing(play_seeds(play, seeds, workers)) as played:
            for seed, game in played:
                yield MatchGame(seed, error=game.reason) if isinstance(game, Crash) else game
