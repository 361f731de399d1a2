from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from ntuple.statistics.intervals import Interval, Mean, holm, samples_needed, wilson_interval


def mean_interval(samples):
    return Mean.of(samples).interval()


def test_the_mean_interval_is_students():
    samples = [0.25, -0.125, 0.0, 0.375, 0.125]
    found = mean_interval(samples)
    expected = stats.ttest_1samp(samples, 0).confidence_interval()
    assert astuple(found) == pytest.approx((0.125, expected.low, expected.high))
    assert Mean.of(samples).p_value() == pytest.approx(stats.ttest_1samp(samples, 0).pvalue)


VALUES = np.array([-0.25, -0.125, 0, 0.125, 0.25])


@pytest.mark.parametrize(
    ("chances", "seeds"),
    [
        ([0.05, 0.15, 0.5, 0.2, 0.1], 64),
        ([0.1, 0.15, 0.5, 0.15, 0.1], 128),
        ([0.01, 0.04, 0.87, 0.05, 0.03], 512),
    ],
)
def test_the_mean_interval_covers_a_known_effect_95_times_in_100(chances, seeds):
    studies = np.random.default_rng(1).choice(VALUES, p=chances, size=(6000, seeds))
    covered = [found.low <= VALUES @ chances <= found.high for found in map(mean_interval, studies)]
    assert 0.94 <= np.mean(covered) <= 0.96


def test_the_widening_is_that_of_four_more_samples_about_the_mean():
    samples = np.array([0.25, 0, 0, 0, -0.125, 0])
    padded = np.append(samples, samples.mean() + np.array([0.25, 0.25, -0.25, -0.25]))
    assert Mean.of(samples, 0.25).error == pytest.approx(np.sqrt(padded.var() * 10 / 5 / 6))


@pytest.mark.parametrize("chances", [[0.1, 0.15, 0.5, 0.15, 0.1], [0, 0.3, 0.55, 0, 0.15]])
def test_looking_after_every_block_finds_a_null_effect_at_most_5_times_in_100(chances):
    studies = np.random.default_rng(4).choice(VALUES, p=chances, size=(300, 1024))

    def finds(study, interval):
        looks = (interval(Mean.of(study[:seeds])) for seeds in range(32, len(study) + 1, 32))
        return any(not found.low <= 0 <= found.high for found in looks)

    assert np.mean([finds(study, Mean.anytime_interval) for study in studies]) <= 0.05
    assert np.mean([finds(study, Mean.interval) for study in studies[:200]]) > 0.1


def test_holm_on_a_worked_example():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_a_pilot_asks_for_enough_seeds_and_not_many_more():
    generator, chances, widths = np.random.default_rng(5), [0.05, 0.1, 0.7, 0.1, 0.05], []
    for _ in range(200):
        seeds = samples_needed(generator.choice(VALUES, p=chances, size=256), 0.005)
        found = mean_interval(generator.choice(VALUES, p=chances, size=seeds))
        widths.append((found.high - found.low) / 2)
    assert np.mean(np.array(widths) <= 0.005) > 0.9
    assert np.median(widths) > 0.004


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
