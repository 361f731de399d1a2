"""SPSA by games: the two sides of each probe play a duel, within a limit on their cost.

A whole number is rounded at random in each pair, and to the nearest at the end. Cost is counted in
leaf evaluations per turn, which repeat exactly where time does not; it misses work that calls no
leaf. After a batch that is over the limit, the settings step back along the slope of the cost. The
result is then measured among copies of itself, and cut back further until it fits.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ntuple.arena.duels import Duel, play_duel
from ntuple.arena.seeds import split
from ntuple.game.rules import Rules
from ntuple.sources.players import PlayerSource
from ntuple.stages.framework.checkpoints import Checkpoints
from ntuple.stages.framework.job import Job
from ntuple.stages.tuning.ranges import Ranges
from ntuple.statistics.spsa import Spsa, lowered, moved, slope

_COST_SEEDS = 32
_CURVE_POINTS = 100
_DAMPING = 0.5  # the share of a batch's excess cost that is taken back at once
_LAST_CUTS = [0.0, *(0.02 * 1.5**step for step in range(14))]  # of the log cost, tried in turn

Sides = Sequence[Mapping[str, Any]]  # the changed settings of each player of a duel


@dataclass(frozen=True)
class Tuner:
    player: PlayerSource
    rules: Rules
    ranges: Ranges
    spsa: Spsa
    batch: int
    seeds: range  # one for each pair, and the first few also for costs
    max_cost: float | None
    job: Job

    def tune(self) -> tuple[dict[str, Any], float]:
        """The tuned settings, and their cost as a multiple of the starting player's.

        Settings that cost too much are cut back until they fit, or left alone if no cut does it.
        """
        start_cost = self._cost({})
        point, cost_slope = self._climb(math.log(start_cost * (self.max_cost or math.inf)))
        tried: list[tuple[dict[str, Any], float]] = []
        for cut in _LAST_CUTS:
            settings = self.ranges.settings(lowered(point, cost_slope, cut))
            if not tried or settings != tried[-1][0]:
                tried.append((settings, self._cost(settings) / start_cost))
                if self.max_cost is None or tried[-1][1] <= self.max_cost:
                    return tried[-1]
        return tried[0]

    def _climb(self, limit: float) -> tuple[np.ndarray, np.ndarray]:
        """The last point, and the gradient of the log cost along the way. `limit` is a log cost."""
        fresh = {"point": self.ranges.start, "cost_slope": np.zeros_like(self.ranges.start)}
        checkpoints = Checkpoints(self.job.run)
        done, state = checkpoints.latest() or (0, fresh)
        point, cost_slope = state["point"], state["cost_slope"]
        pairs = self.spsa.pairs
        with self.job.session.progress.task("tune", 2 * pairs, "games", 2 * done) as advance:
            for batch in split(range(done, pairs), self.batch):
                probes = [self.spsa.probe(pair) for pair in batch]
                duels = self._play(
                    ([self.ranges.settings(s, probe.rounding) for s in probe.sides(point)], seed)
                    for probe, seed in zip(probes, self.seeds[batch.start :], strict=False)
                )
                point = moved(point, probes, [duel.wins[0] - duel.wins[1] for duel in duels])
                costs = np.log([_cost_per_turn([duel]) for duel in duels])
                news = slope(probes, [plus - minus for plus, minus in costs]) - cost_slope
                cost_slope = cost_slope + news * len(batch) / batch.stop
                point = lowered(point, cost_slope, _DAMPING * max(costs.mean() - limit, 0))

                if batch.stop * _CURVE_POINTS // pairs > batch.start * _CURVE_POINTS // pairs:
                    self.job.run.log_metrics(self.ranges.unrounded(point), 2 * batch.stop)
                state = {"point": point, "cost_slope": cost_slope}
                checkpoints.save_if_due(batch.stop, state.copy)
                advance(2 * len(batch))
        return point, cost_slope

    def _cost(self, settings: Mapping[str, Any]) -> float:
        """Among copies of itself, since a rival would bear the cost of answering its offers."""
        games = self._play(([settings], seed) for seed in self.seeds[:_COST_SEEDS])
        return float(_cost_per_turn(games)[0])

    def _play(self, duels: Iterable[tuple[Sides, int]]) -> list[Duel]:
        return list(self.job.session.executor.map(_duel, (self.rules, self.player.player), duels))


def _duel(table: tuple[Rules, Any], duel: tuple[Sides, int]) -> Duel:
    (rules, player), (sides, seed) = table, duel
    players = [replace(player, settings=replace(player.settings, **side)) for side in sides]
    return play_duel(rules, players, [seed])


def _cost_per_turn(duels: Sequence[Duel]) -> np.ndarray:
    """Each side's leaf evaluations, as if it had every seat. Per game, they would be noisier."""
    evaluations = np.sum([duel.evaluations for duel in duels], axis=0)
    return len(evaluations) * np.maximum(evaluations, 1) / sum(duel.turns for duel in duels)
