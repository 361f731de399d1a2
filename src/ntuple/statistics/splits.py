"""An arm's own gain, split by what its games have in common. The unit is the seed."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ntuple.statistics.intervals import Interval, Mean
from ntuple.statistics.samples import FEW_SEEDS

_NO_SPREAD = 1e-9  # but for rounding


@dataclass(frozen=True)
class Split:
    departures: int
    gain: Interval  # in wins, for each of these games
    part: Interval  # for each game of the evaluation; a split's parts add up to the own gain
    value_change: Interval  # the arm's value less the control's, for each of these departures


def summarise(group: pd.DataFrame, seeds: int, games: int) -> Split:
    """`group` has some of the departures of an evaluation of so many seeds and games.

    As for the whole, an interval is widened if the winner changed in few seeds.
    """
    values = {
        "games": 1,
        "gain": group["gain"],
        "raw_gain": group["arm_won"].astype(int) - group["control_won"],
        "value_change": group["arm_value"] - group["control_value"],
    }
    sums = pd.DataFrame(values).groupby(group["seed"]).sum()
    unseen = float((sums["raw_gain"] != 0).sum() < FEW_SEEDS)
    by_seed = np.pad(sums["gain"].to_numpy(), (0, seeds - len(sums))) * seeds / games
    return Split(
        departures=len(group),
        gain=_ratio(sums["gain"], sums["games"], unseen, step=1),
        part=Mean.of(by_seed, unseen * seeds / games).floored(seeds / games).interval(),
        value_change=_ratio(sums["value_change"], sums["games"]),
    )


def _ratio(sums: pd.Series, counts: pd.Series, unseen: float = 0.0, step: float = 0.0) -> Interval:
    """By the delta method: the error is that of each seed's surplus over the mean."""
    mean = float(sums.sum() / counts.sum())
    error = Mean.of(sums - mean * counts, unseen).floored(step).error / float(counts.mean())
    if error < _NO_SPREAD and len(sums) < FEW_SEEDS:
        error = math.inf  # a few values that agree tell nothing of how far the next may lie
    return Mean(mean, error, len(sums)).interval()
