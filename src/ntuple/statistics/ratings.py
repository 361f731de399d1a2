"""Ratings on one scale, from games in which two entrants share the seats of a table.

The model is Luce's: a seat wins with a chance in proportion to its entrant's strength. Of any
two seats, then, given that one of them wins, each does so as in Bradley and Terry's model. So a
win counts against each of the other entrant's seats, and tables of any size are fitted alike.
"""

import math
from dataclasses import dataclass

import choix
import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.special import expit, stdtrit

from ntuple.statistics.intervals import CONFIDENCE, UNSEEN_SAMPLES, Interval, Mean

ELO = 400 / math.log(10)  # points for each unit of log strength
_PRIOR_WINS = 0.5  # added to each entrant's, since few wins would else exaggerate a gap
_MAX_ITERATIONS = 10_000


@dataclass(frozen=True)
class Ratings:
    """In Elo points. Only differences between entrants have a meaning."""

    points: np.ndarray
    covariance: np.ndarray
    least_covariance: np.ndarray  # for seeds that agree, whose own spread is far too small
    centre: np.ndarray  # weights that sum to 1, larger for the entrants that are better known
    seeds: int  # that have a decided game

    def intervals(self, anchor: int | None = None) -> list[Interval]:
        """Each entrant's lead over the anchor, or else over the weighted mean of all.

        Under a plain mean, one entrant that hardly ever wins would widen every interval.
        """
        each = np.eye(len(self.points))
        zero = self.centre if anchor is None else each[anchor]
        errors = float(stdtrit(max(self.seeds - 1, 1), (1 + CONFIDENCE) / 2))
        return [
            Interval(lead.value, lead.value - errors * lead.error, lead.value + errors * lead.error)
            for lead in map(self._contrast, each - zero)
        ]

    def p_value(self, first: int, second: int) -> float:
        """Against two entrants being equally strong."""
        each = np.eye(len(self.points))
        return self._contrast(each[first] - each[second]).p_value()

    def _contrast(self, weights: np.ndarray) -> Mean:
        seen = weights @ self.covariance @ weights
        least = weights @ self.least_covariance @ weights
        return Mean(float(weights @ self.points), math.sqrt(max(seen, least, 0.0)), self.seeds)


def counted_wins(winners: np.ndarray, seatings: np.ndarray) -> np.ndarray:
    """The wins of two entrants, by seed and entrant, as `rate` counts them.

    `winners[seed, game]` is a seat, or -1 for none, and `seatings[game, seat]` is 0 or 1.
    """
    wins = np.zeros((len(winners), 2))
    for seats, seating in zip(winners.T, seatings, strict=True):
        for entrant in (0, 1):
            won = (seats >= 0) & (seating[seats] == entrant)
            wins[:, entrant] += won * np.mean(seating != entrant) * 2  # 1 at an even table
    return wins


def linked_groups(wins: np.ndarray) -> list[list[int]]:
    """From `wins[winner, loser]`, the entrants that chains of wins link both ways.

    The likeliest gap between two entrants is finite only within such a group. No entrant has won
    a game against one of an earlier group.
    """
    reaches = np.isfinite(shortest_path(wins > 0))
    groups = {tuple(np.flatnonzero(linked).tolist()) for linked in reaches & reaches.T}
    return sorted(map(list, groups), key=lambda group: (-reaches[group[0]].sum(), group))


def rate(wins: np.ndarray) -> Ratings:
    """From `wins[seed, winner, loser]` of one linked group, with at least two of each.

    The games of a seed share a board and dice, so the covariance is the sandwich estimate with
    the seed as its cluster. It holds even where Luce's model does not. It is never less than if a
    few seeds of each duel had spread as the model's independent games do, and the rest not at all.
    """
    seeds, entrants, _ = wins.shape
    prior = (1 - np.eye(entrants)) * _PRIOR_WINS / (entrants - 1)
    total = wins.sum(axis=0) + prior
    strength = choix.ilsr_pairwise_dense(total, max_iter=_MAX_ITERATIONS)
    surprise = expit(strength[None, :] - strength[:, None])  # the chance that i loses to j

    model_variance = total * surprise * surprise.T
    information = _laplacian(model_variance)
    scores = np.einsum("sij,ij->si", wins, surprise) - np.einsum("sij,ij->sj", wins, surprise)
    spread = seeds * np.cov(scores, rowvar=False) + _laplacian(prior * surprise**2)
    decided = (wins + wins.transpose(0, 2, 1)) > 0
    least_spread = _laplacian(model_variance * UNSEEN_SAMPLES / np.maximum(decided.sum(axis=0), 1))
    # Any constant may be added to all strengths. The term of ones fixes it, and no contrast.
    inverse = ELO * np.linalg.inv(information + 1)
    return Ratings(
        points=ELO * strength,
        covariance=inverse @ spread @ inverse,
        least_covariance=inverse @ least_spread @ inverse,
        centre=np.diag(information) / np.trace(information),
        seeds=int(decided.any(axis=(1, 2)).sum()),
    )


def _laplacian(weights: np.ndarray) -> np.ndarray:
    """The sum over i and j of weights[i, j] (e_i - e_j)(e_i - e_j)'."""
    both = weights + weights.T
    return np.diag(both.sum(axis=1)) - both
