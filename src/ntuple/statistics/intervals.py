"""Intervals, as small pure functions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri, stdtr, stdtrit

CONFIDENCE = 0.95
UNSEEN_SAMPLES = 4  # taken to differ, where those that were seen nearly all agree
_TIGHTEST_AT = 512  # samples, for the anytime interval


@dataclass(frozen=True)
class Interval:
    """An estimate, and the ends of its confidence interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Mean:
    """The mean of independent samples, whose true mean is known to lie within +-1."""

    value: float
    error: float  # the standard error
    samples: int

    @staticmethod
    def of(samples: ArrayLike, unseen: float = 0.0) -> "Mean":
        """`unseen` is for samples that are nearly all 0, whose own spread is then far too small.

        The error is taken as if two more samples lay at +unseen and two at -unseen, as the
        Agresti-Coull interval adds two successes and two failures to a rate.
        """
        values = np.asarray(samples, dtype=np.float64)
        if values.size == 0:
            raise ValueError("an interval needs at least one sample")
        if values.size == 1:
            return Mean(float(values[0]), math.inf, 1)
        variance = values.var(ddof=1) + UNSEEN_SAMPLES * unseen**2 / (values.size - 1)
        return Mean(float(values.mean()), math.sqrt(variance / values.size), values.size)

    def floored(self, step: float) -> "Mean":
        """With no less error than samples that all agree have under `unseen=step`.

        Samples that move in steps, as wins do, often agree by chance, and then show no spread.
        """
        least = step * math.sqrt(UNSEEN_SAMPLES / (self.samples * max(self.samples - 1, 1)))
        return Mean(self.value, max(self.error, least), self.samples)

    def interval(self) -> Interval:
        """Student's t, for a number of samples that was fixed beforehand."""
        return self._within(float(stdtrit(max(self.samples - 1, 1), (1 + CONFIDENCE) / 2)))

    def anytime_interval(self) -> Interval:
        """An interval that holds at every number of samples at once, so one may stop at will.

        Robbins's normal mixture over the true mean is a martingale, and by Ville's inequality it
        ever passes 1 / risk with at most that chance. Solving for the mean gives `normal` standard
        errors. The spread is estimated, so this holds asymptotically; taking the t quantile of the
        same tail guards the first looks.
        """
        log_risk = math.log(1 - CONFIDENCE)
        tuning = (-2 * log_risk + math.log(1 - 2 * log_risk)) / _TIGHTEST_AT
        weight = self.samples * tuning
        normal = math.sqrt((1 + 1 / weight) * (math.log(1 + weight) - 2 * log_risk))
        return self._within(float(-stdtrit(max(self.samples - 1, 1), ndtr(-normal))))

    def p_value(self) -> float:
        """Two-sided, against a true mean of 0."""
        if not self.error:
            return float(self.value == 0)
        return float(2 * stdtr(max(self.samples - 1, 1), -abs(self.value) / self.error))

    def _within(self, errors: float) -> Interval:
        low, high = (self.value + sign * errors * self.error for sign in (-1, 1))
        return Interval(
            self.value, min(max(low, -1.0), self.value), max(min(high, 1.0), self.value)
        )


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's rule: the k-th smallest of m counts m - k + 1 times, and their order is kept."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return adjusted.tolist()


def samples_needed(pilot: ArrayLike, half_width: float, unseen: float = 0.0) -> int:
    """For a 95% interval of +-half_width, with room for a pilot whose variance came out low.

    The room is two standard errors of that variance, which is the mean of the squared deviations.
    """
    values = np.asarray(pilot, dtype=np.float64)
    variance = Mean.of(values, unseen).error ** 2 * values.size
    variance += 2 * Mean.of((values - values.mean()) ** 2).error
    return max(math.ceil(variance * (ndtri((1 + CONFIDENCE) / 2) / half_width) ** 2), 2)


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
