import numpy as np
import pytest
from scipy.special import expit

from ntuple.statistics.spsa import Spsa, lowered, moved, slope


def test_the_gains_are_fishtests():
    """There, c = c_end N^gamma and a = r_end c_end^2 (A + N)^alpha."""
    spsa = Spsa(1000, np.array([0.05, 0.2]), 0.002, seed=0)
    for k in (1, 300, 1000):
        c = spsa.last_nudge * 1000**0.101 / k**0.101
        a = 0.002 * spsa.last_nudge**2 * 1100**0.602 / (100 + k) ** 0.602
        probe = spsa.probe(k - 1)
        assert abs(probe.nudge) == pytest.approx(c)
        assert probe.step * np.sign(probe.nudge) == pytest.approx(a / c)


@pytest.mark.parametrize("seed", range(3))
def test_it_climbs_to_a_known_peak_from_wins_and_losses_alone(seed):
    peak, point, random = np.array([0.7, 0.3]), np.array([0.1, 0.9]), np.random.default_rng(seed)
    spsa = Spsa(2000, np.full(2, 0.15), 0.6 / np.sqrt(2000), seed)
    for probe in map(spsa.probe, range(spsa.pairs)):
        plus, minus = (-3 * np.sum((side - peak) ** 2) for side in probe.sides(point))
        point = moved(point, [probe], [2 * random.binomial(2, expit(plus - minus)) - 2])
    assert point == pytest.approx(peak, abs=0.15)


def test_a_cost_is_cut_by_the_settings_that_cause_it_and_can_still_move():
    gradient, spsa = np.array([4.0, 0.0, 3.0]), Spsa(400, np.full(3, 0.1), 1, seed=0)
    probes = [spsa.probe(pair) for pair in range(400)]
    found = slope(probes, [2 * probe.nudge @ gradient for probe in probes])
    assert found == pytest.approx(gradient, abs=0.5)
    assert lowered(np.array([0.5, 0.5, 0]), gradient, 1) == pytest.approx([0.25, 0.5, 0], abs=0.01)
