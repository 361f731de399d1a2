"""An estimate's value on each seed: their mean, and how far two such means lie apart."""

import math
from dataclasses import astuple, dataclass, replace

import numpy as np

from ntuple.statistics.intervals import Interval, Mean

FEW_SEEDS = 30
"""With fewer decisive seeds, their spread cannot be trusted, and the intervals are widened."""


@dataclass(frozen=True)
class Samples:
    seeds: np.ndarray  # each once
    values: np.ndarray  # for each seed
    plain: np.ndarray  # its effect before luck is subtracted; a seed is decisive if that is not 0
    step: float  # a seed's effect if one game passed from the control to the arm
    open_ended: bool = False  # the results decided when play stopped

    @property
    def unseen(self) -> float:
        """For `Mean.of`: 0 unless few seeds are decisive."""
        return self.step if np.count_nonzero(self.plain) < FEW_SEEDS else 0.0

    def mean(self) -> Mean:
        return Mean.of(self.values, self.unseen).floored(self.step)


@dataclass(frozen=True)
class Gap:
    """One mean less another."""

    interval: Interval
    p_value: float | None  # against 0; None if either was open-ended
    shared_seeds: int


def gap(first: Samples, second: Samples) -> Gap:
    """The two may share any of their seeds, and then have the same dice on those.

    For n and m seeds, s of them shared, the variance is v1 / n + v2 / m - 2 s c / (n m). The
    covariance c is (v1 + v2 - vd) / 2, where vd is the variance of one seed's difference. That
    leaves three terms, none negative, each the squared error of a mean with its own allowance for
    few decisive seeds. So it is the paired test if all seeds are shared, and Welch's if none is.
    """
    seeds, ours, theirs = np.intersect1d(first.seeds, second.seeds, return_indices=True)
    n, m = len(first.seeds), len(second.seeds)
    shared = len(seeds) if len(seeds) > 1 else 0  # one difference shows no spread
    differences = replace(
        first,
        seeds=seeds,
        values=first.values[ours] - second.values[theirs],
        plain=first.plain[ours] - second.plain[theirs],
    )
    terms = ((first, 1 - shared / m), (second, 1 - shared / n), (differences, shared**2 / (n * m)))
    error = math.sqrt(sum(weight * each.mean().error ** 2 for each, weight in terms if weight))
    # A `Mean` lies within +-1, and a difference within +-2.
    half = Mean(float(first.values.mean() - second.values.mean()) / 2, error / 2, min(n, m))
    open_ended = first.open_ended or second.open_ended
    interval = half.anytime_interval() if open_ended else half.interval()
    whole = Interval(*(2 * each for each in astuple(interval)))
    return Gap(whole, None if open_ended else half.p_value(), len(seeds))
