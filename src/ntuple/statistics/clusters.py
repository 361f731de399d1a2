"""Means over samples that come in groups, such as the positions of one game."""

import numpy as np
from scipy.special import ndtri, stdtrit

from ntuple.statistics.intervals import CONFIDENCE, Interval, Mean


def clustered_mean(values: np.ndarray, groups: np.ndarray) -> Interval:
    """Only the groups are independent, so the error is that of a ratio of two sums over them.

    Boolean values are a rate, and groups often agree on it by chance.
    """
    mean = float(values.mean())
    surplus = np.bincount(np.unique(groups, return_inverse=True)[1], values - mean)
    freedom = max(len(surplus) - 1, 1)
    error = np.sqrt((surplus**2).sum() * len(surplus) / freedom) / len(values)
    if len(surplus) == 1:  # which shows no spread, so the error is taken as large as its values
        error = np.sqrt(np.mean(np.square(values, dtype=float)))
    errors = float(stdtrit(freedom, (1 + CONFIDENCE) / 2))
    margin = errors * float(error)
    if values.dtype == bool:
        margin = min(errors * Mean(mean, float(error), len(surplus)).floored(1).error, 1.0)
    return Interval(mean, mean - margin, mean + margin)


def mean_total(totals: np.ndarray, groups: int, noise: float) -> Interval:
    """The mean of so many groups' totals, of which any that is not listed is 0.

    `noise` is the variance that measuring adds to the sum of all. Few groups may agree by chance,
    so the error is never taken below that; and of one group, it is all that can be told.
    """
    values = np.pad(totals.astype(float), (0, groups - len(totals)))
    mean, margin = float(values.mean()), ndtri((1 + CONFIDENCE) / 2) * np.sqrt(noise) / groups
    if groups > 1:
        margin = max(margin, stdtrit(groups - 1, (1 + CONFIDENCE) / 2) * Mean.of(values).error)
    return Interval(mean, mean - float(margin), mean + float(margin))
