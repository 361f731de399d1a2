"""SPSA with the gains of fishtest: all settings are nudged at once, and follow the side that wins.

A point has a coordinate from 0 to 1 for each setting, across its range. Pair k of N plays the
point plus c_k against the point minus c_k, with a random sign for each setting, and moves it by
a_k / c_k times the wins less the losses, where c_k = c / k^gamma and a_k = a / (A + k)^alpha.
The gains are given by their values at the end: c_N, and the rate a_N / c_N^2.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_ALPHA, _GAMMA = 0.602, 0.101
_WARM_UP = 0.1  # A, as a share of the pairs


@dataclass(frozen=True)
class Probe:
    nudge: np.ndarray  # c_k, with its signs
    step: np.ndarray  # of the point, for each game by which the plus side leads
    rounding: np.ndarray  # from 0 to 1: added to a whole setting before it is rounded down

    def sides(self, point: np.ndarray) -> list[np.ndarray]:
        return [np.clip(point + sign * self.nudge, 0, 1) for sign in (1, -1)]


@dataclass(frozen=True)
class Spsa:
    pairs: int
    last_nudge: np.ndarray
    last_rate: float
    seed: int

    def probe(self, pair: int) -> Probe:
        """`pair` counts from 0."""
        # Python keeps `random()` the same from version to version.
        draw = random.Random(f"{self.seed} {pair}").random
        signs, rounding = np.array([[draw(), draw()] for _ in self.last_nudge]).T
        nudge = self.last_nudge * (self.pairs / (pair + 1)) ** _GAMMA * np.where(signs < 0.5, 1, -1)
        warm_up = _WARM_UP * self.pairs
        decay = ((warm_up + self.pairs) / (warm_up + pair + 1)) ** _ALPHA
        return Probe(nudge, self.last_rate * self.last_nudge**2 * decay / nudge, rounding)


def moved(point: np.ndarray, probes: Sequence[Probe], leads: Sequence[float]) -> np.ndarray:
    steps = (probe.step * lead for probe, lead in zip(probes, leads, strict=True))
    return np.clip(point + sum(steps), 0, 1)


def slope(probes: Sequence[Probe], differences: Sequence[float]) -> np.ndarray:
    """The gradient of any figure, from its value on each plus side less that on the minus side."""
    each = [gap / (2 * probe.nudge) for probe, gap in zip(probes, differences, strict=True)]
    return np.mean(each, axis=0)


def lowered(point: np.ndarray, gradient: np.ndarray, amount: float) -> np.ndarray:
    """The nearest point at which a figure with this gradient is lower by about `amount`.

    The move is damped, so that a gradient that is mere noise does not throw the point far.
    """
    free = np.where(np.where(gradient > 0, point > 0, point < 1), gradient, 0)
    return np.clip(point - amount * free / (free @ free + 0.25), 0, 1)
