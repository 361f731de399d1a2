from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from ntuple.arena.statistics import Interval, mean_interval, wilson_interval


def test_the_mean_interval_is_students():
    samples = [0.25, -0.125, 0.0, 0.375, 0.125]
    found = mean_interval(samples)
    expected = stats.ttest_1samp(samples, 0).confidence_interval()
    assert astuple(found) == pytest.approx((0.125, expected.low, expected.high))


def test_the_mean_interval_covers_a_known_effect_95_times_in_100():
    values, chances = np.array([-0.25, -0.125, 0, 0.125, 0.25]), [0.05, 0.15, 0.5, 0.2, 0.1]
    studies = np.random.default_rng(1).choice(values, p=chances, size=(4000, 64))
    covered = [found.low <= values @ chances <= found.high for found in map(mean_interval, studies)]
    assert 0.94 <= np.mean(covered) <= 0.96


def test_one_sample_rules_nothing_out():
    assert mean_interval([0.25]) == Interval(0.25, -1, 1)


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (81, 263), (1, 1)])
def test_wilson_agrees_with_scipy(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    found = wilson_interval(wins, games)
    assert astuple(found) == pytest.approx((wins / games, expected.low, expected.high))


def test_wilson_covers_a_known_rate():
    wins = np.random.default_rng(2).binomial(200, 0.3, size=4000)
    intervals = [wilson_interval(int(count), 200) for count in wins]
    assert 0.935 <= np.mean([found.low <= 0.3 <= found.high for found in intervals]) <= 0.965
