"""Ratings on one scale, from games in which two entrants share the seats of a table.

The model is Luce's: a seat wins with a chance in proportion to its entrant's strength. Of any
two seats, then, given that one of them wins, each does so as in Bradley and Terry's model. So a
win counts against each of the other entrant's seats, and tables of any size are fitted alike.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import choix
import numpy as np
from scipy.special import expit, stdtrit

from ntuple.statistics.intervals import CONFIDENCE, Interval, Mean, holm

ELO = 400 / math.log(10)  # points for each unit of log strength
_PRIOR_WINS = 0.5  # added to each entrant's, so that one who never wins has a finite rating
_MAX_ITERATIONS = 10_000


@dataclass(frozen=True)
class Ratings:
    """In Elo points. Only differences between entrants have a meaning."""

    points: np.ndarray
    covariance: np.ndarray
    centre: np.ndarray  # weights that sum to 1, larger for the entrants that are better known
    seeds: int

    def intervals(self, anchor: int | None = None) -> list[Interval]:
        """Each entrant's lead over the anchor, or else over the weighted mean of all.

        Under a plain mean, one entrant that hardly ever wins would widen every interval.
        """
        each = np.eye(len(self.points))
        zero = self.centre if anchor is None else each[anchor]
        errors = float(stdtrit(self.seeds - 1, (1 + CONFIDENCE) / 2))
        return [
            Interval(lead.value, lead.value - errors * lead.error, lead.value + errors * lead.error)
            for lead in map(self._contrast, each - zero)
        ]

    def established(self) -> np.ndarray:
        """Whether the order of entrants i and j is known, by Holm's rule over all pairs."""
        each = np.eye(len(self.points))
        pairs = list(combinations(range(len(each)), 2))
        p_values = holm([self._contrast(each[i] - each[j]).p_value() for i, j in pairs])
        known = np.zeros(each.shape, bool)
        for (i, j), p_value in zip(pairs, p_values, strict=True):
            known[i, j] = known[j, i] = p_value < 1 - CONFIDENCE
        return known

    def _contrast(self, weights: np.ndarray) -> Mean:
        variance = max(weights @ self.covariance @ weights, 0.0)
        return Mean(float(weights @ self.points), math.sqrt(variance), self.seeds)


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


def rate(wins: np.ndarray) -> Ratings:
    """From `wins[seed, winner, loser]`, for at least two seeds and two entrants.

    The games of a seed share a board and dice, so the covariance is the sandwich estimate with
    the seed as its cluster. It holds even where Luce's model does not.
    """
    seeds, entrants, _ = wins.shape
    prior = (1 - np.eye(entrants)) * _PRIOR_WINS / (entrants - 1)
    total = wins.sum(axis=0) + prior
    strength = choix.ilsr_pairwise_dense(total, max_iter=_MAX_ITERATIONS)
    surprise = expit(strength[None, :] - strength[:, None])  # the chance that i loses to j

    information = _laplacian(total * surprise * surprise.T)
    scores = np.einsum("sij,ij->si", wins, surprise) - np.einsum("sij,ij->sj", wins, surprise)
    spread = seeds * np.cov(scores, rowvar=False) + _laplacian(prior * surprise**2)
    # Any constant may be added to all strengths. The term of ones fixes it, and no contrast.
    inverse = np.linalg.inv(information + 1)
    centre = np.diag(information) / np.trace(information)
    return Ratings(ELO * strength, ELO**2 * inverse @ spread @ inverse, centre, seeds)


def ratings_digest() -> str:
    """What the method makes of a fixed ladder, so that a change to it reuses no old ratings."""
    wins = np.zeros((6, 3, 3))
    for shift, (i, j) in enumerate(combinations(range(3), 2), 2):
        winners = np.arange(12).reshape(6, 2) ** shift % 4 - 1
        wins[:, i, j], wins[:, j, i] = counted_wins(winners, np.array([[0, 1, 0], [1, 0, 1]])).T
    ratings = rate(wins)
    ends = [f"{each.low:.2f} {each.high:.2f}" for each in ratings.intervals()]
    return f"{ends} {ratings.established().tolist()}"


def _laplacian(weights: np.ndarray) -> np.ndarray:
    """The sum over i and j of weights[i, j] (e_i - e_j)(e_i - e_j)'."""
    both = weights + weights.T
    return np.diag(both.sum(axis=1)) - both
