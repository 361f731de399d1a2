"""The strength curve: how often a leaf wins against hand-leaf players."""

from dataclasses import dataclass, replace

from ntuple.arena.lineups import rotated
from ntuple.arena.play import play_games
from ntuple.arena.seeds import MAX_SEEDS, split, validation_seeds
from ntuple.defaults import shipped_config
from ntuple.executors.interface import Executor
from ntuple.game.rules import Rules, check_range
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.players.interface import Player
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.statistics.intervals import Interval, wilson_interval

_BATCH_GAMES = 10


@dataclass(frozen=True)
class Curve:
    games: int  # at each point
    points: int
    trading: bool

    def __post_init__(self) -> None:
        check_range("curve.games", self.games, 0, MAX_SEEDS)
        check_range("curve.points", self.points, 1, 1000)


@dataclass(frozen=True)
class _Challenge:
    rules: Rules
    slots: tuple[Player, ...]  # the challenger is in slot 0


def win_rate(leaf: Leaf, rules: Rules, curve: Curve, executor: Executor) -> Interval:
    """One game on each validation seed, at depth 1, with the leaf taking the seats in turn."""
    # Frozen settings, so that the curves of different releases can stand side by side.
    settings = SearchSettings(depth=1, **shipped_config("search", "v2"))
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
