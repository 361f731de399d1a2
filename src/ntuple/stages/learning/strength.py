"""The strength curve: how often a leaf wins against hand-leaf players."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from ntuple.arena.lineups import rotated
from ntuple.arena.play import play_games
from ntuple.arena.seeds import MAX_SEEDS, split, validation_seeds
from ntuple.configs.schema import Config
from ntuple.executors.interface import Executor
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.statistics.intervals import Interval, wilson_interval

_BATCH_GAMES = 10


class CurveConfig(Config):
    games: Annotated[int, Field(ge=0, le=MAX_SEEDS)]
    points: Annotated[int, Field(ge=1, le=1000)]
    trading: bool


@dataclass(frozen=True)
class _Challenge:
    rules: Rules
    slots: tuple[Player, ...]  # the challenger is in slot 0


def win_rate(leaf: Leaf, rules: Rules, curve: CurveConfig, executor: Executor) -> Interval:
    """One game on each validation seed, at depth 1, with the leaf taking the seats in turn."""
    settings = SearchSettings(depth=1)
    rivals = (Search(HandLeaf(), settings),) * (rules.players - 1)
    challenge = _Challenge(replace(rules, trading=curve.trading), (Search(leaf, settings), *rivals))
    seeds = validation_seeds(range(curve.games))
    batches = (
        (seat, batch)
        for seat in range(rules.players)
        for batch in split(seeds[seat :: rules.players], _BATCH_GAMES)
    )
    return wilson_interval(sum(executor.map(_count_wins, challenge, batches)), curve.games)


def strength_metrics(rate: Interval) -> dict[str, float]:
    name = "win_rate_vs_hand"
    return {name: rate.mean, f"{name}_low": rate.low, f"{name}_high": rate.high}


def _count_wins(challenge: _Challenge, batch: tuple[int, range]) -> int:
    seat, seeds = batch
    games = play_games(challenge.rules, rotated(challenge.slots, seat), seeds, record=False)
    return int((games.winner == seat).sum())
