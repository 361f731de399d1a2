"""Intervals, as small pure functions."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Interval:
    """An estimate, and the ends of its confidence interval."""

    mean: float
    low: float
    high: float


def mean_interval(
    samples: ArrayLike, confidence: float = CONFIDENCE, bound: float = 1.0
) -> Interval:
    """Student's t interval for the mean of independent samples: mean +- t * s / sqrt(n).

    The true mean is known to lie within +-`bound`, which is all that one sample can say.
    """
    values = np.asarray(samples, dtype=np.float64)
    if values.size == 0:
        raise ValueError("an interval needs at least one sample")
    mean = float(values.mean())
    if values.size == 1:
        return Interval(mean, -bound, bound)
    standard_error = values.std(ddof=1) / math.sqrt(values.size)
    margin = float(stdtrit(values.size - 1, (1 + confidence) / 2) * standard_error)
    return Interval(mean, max(mean - margin, -bound), min(mean + margin, bound))


def wilson_interval(wins: int, games: int, confidence: float = CONFIDENCE) -> Interval:
    """Wilson's score interval: the rates p with |wins / games - p| <= z * sqrt(p (1 - p) / games).

    Its ends are the two roots of that quadratic in p.
    """
    if games < 1 or not 0 <= wins <= games:
        raise ValueError(f"{wins} wins in {games} games is not a rate")
    rate = wins / games
    z_squared = float(ndtri((1 + confidence) / 2)) ** 2
    centre = (wins + z_squared / 2) / (games + z_squared)
    margin = math.sqrt(z_squared * (wins * (1 - rate) + z_squared / 4)) / (games + z_squared)
    low = centre - margin if wins > 0 else 0.0
    high = centre + margin if wins < games else 1.0
    return Interval(rate, low, high)
