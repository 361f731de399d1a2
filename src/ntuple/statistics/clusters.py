"""Means over samples that come in groups, such as the positions of one game."""

import numpy as np
from scipy.special import stdtrit

from ntuple.statistics.intervals import CONFIDENCE, Interval


def clustered_mean(values: np.ndarray, groups: np.ndarray) -> Interval:
    """Only the groups are independent, so the error is that of a ratio of two sums over them."""
    mean = float(values.mean())
    surplus = np.bincount(np.unique(groups, return_inverse=True)[1], values - mean)
    freedom = max(len(surplus) - 1, 1)
    error = np.sqrt((surplus**2).sum() * len(surplus) / freedom) / len(values)
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * error)
    return Interval(mean, mean - margin, mean + margin)
