"""How well scores predict games that training never sees."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from ntuple.training.net.samples import Samples

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Fit:
    loss: float  # cross-entropy, in nats
    calibration_error: float  # the mean gap between a bin's forecast and its wins
    calibration: dict[int, tuple[float, float]]  # forecast and wins, by bin that is not empty


def measure_fit(scores: np.ndarray, held_out: Samples) -> Fit:
    log_chances = log_softmax(scores.astype(np.float64), axis=1)
    chances, wins = np.exp(log_chances).ravel(), held_out.target.ravel()
    bins = np.minimum(chances * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int64)
    sizes, forecast, won = (np.bincount(bins, weights) for weights in (None, chances, wins))
    return Fit(
        float(-(log_chances * held_out.target).sum(axis=1).mean()),
        float(np.abs(forecast - won).sum() / len(chances)),
        {int(at): (forecast[at] / sizes[at], won[at] / sizes[at]) for at in np.flatnonzero(sizes)},
    )
