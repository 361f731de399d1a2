"""An outside engine in one module: our own game loop, with random players for its bots."""

from dataclasses import dataclass, replace
from typing import ClassVar

from ntuple.arena.play import play_games
from ntuple.engines.interface import Engine, MatchGame
from ntuple.players.builders import RandomPlayer


@dataclass(frozen=True)
class ToyGame(MatchGame):
    messages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Keys:
    toy_turns: int = 400


class Toy(Engine):
    name = "toy"
    keys = Keys
    opponents = ("toy",)
    free_rules = ("players", "points_to_win")

    asked: ClassVar = []  # the seeds that it has begun
    mishaps: ClassVar = {}  # what to raise, by seed

    def version(self):
        return "1"

    def play(self, player, seeds, workers):
        for seed in seeds:
            try:
                yield self._game(player, seed)
            except TimeoutError as error:
                yield ToyGame(seed, error=str(error))

    def _game(self, player, seed):
        self.asked.append(seed)
        if seed in self.mishaps:
            raise self.mishaps[seed]
        rules = replace(self.rules, trading=False, turn_cap=self.options["toy_turns"])
        rivals = [RandomPlayer()] * (rules.players - 1)
        winner = int(play_games(rules, [player, *rivals], [seed]).winner[0])
        return ToyGame(seed, 0, winner, winner == 0, messages=("hello", f"seed {seed}"))
