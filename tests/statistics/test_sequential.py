"""The risks of the sequential test, by simulation, looking as an evaluation does."""

import numpy as np
import pytest
from scipy import stats

from ntuple.statistics.intervals import Mean
from ntuple.statistics.samples import FEW_SEEDS
from ntuple.statistics.sequential import sprt

LOOK, MOST_SEEDS = 32, 4096


def other_leaf(random, gain, players=4):
    """A seed's own gain in a mirror: the share of its seats that the arm won, less luck.

    A board favours some seats, and luck explains a part of each win.
    """
    seats = random.dirichlet(np.full(players, 2.0), MOST_SEEDS)
    chances = seats + gain * (1 - seats) * players / (players - 1)
    wins = (random.random(chances.shape) < chances).mean(axis=1) - 1 / players
    luck = 0.4 * (wins - gain) + random.normal(0, 0.09, MOST_SEEDS)
    return wins - luck, wins


def two_players(random, gain):
    return other_leaf(random, gain, players=2)


def rare_arm(random, gain):
    """It turns a game in few seeds, so its first looks may see no loss at all."""
    won, lost = random.random((2, MOST_SEEDS)) < np.array([[0.005], [0.005 - 4 * gain]])
    wins = (1.0 * won - lost) / 4
    return wins, wins


def verdict(gains, wins, low, high):
    for seeds in range(LOOK, MOST_SEEDS + 1, LOOK):
        unseen = 0.25 * (np.count_nonzero(wins[:seeds]) < FEW_SEEDS)
        found = sprt(Mean.of(gains[:seeds], unseen), low, high).verdict
        if found != "undecided":
            break
    return found


def share(wanted, draw, gain, low, high, trials):
    random = np.random.default_rng(1)
    return np.mean([verdict(*draw(random, gain), low, high) == wanted for _ in range(trials)])


@pytest.mark.parametrize(
    ("draw", "low", "high"),
    [(other_leaf, 0, 0.02), (other_leaf, 0, 0.05), (two_players, 0, 0.02), (rare_arm, -0.01, 0)],
)
def test_at_most_one_in_twenty_passes_that_is_no_better(draw, low, high):
    assert share("passed", draw, low, low, high, 1500) <= 0.05


@pytest.mark.parametrize(("draw", "low", "high"), [(other_leaf, 0, 0.02), (rare_arm, -0.01, 0)])
def test_nine_in_ten_pass_that_gain_as_much_as_asked(draw, low, high):
    assert share("passed", draw, high, low, high, 500) >= 0.9


def test_the_ratio_is_that_of_the_two_best_normal_fits():
    samples = np.random.default_rng(2).normal(0.03, 0.2, 300)

    def best_fit(mean):
        return stats.norm.logpdf(samples, *stats.norm.fit(samples, floc=mean)).sum()

    assert sprt(Mean.of(samples), 0, 0.02).llr == pytest.approx(best_fit(0.02) - best_fit(0))


def test_one_sample_decides_nothing_and_an_arm_that_is_its_control_is_no_better_and_no_worse():
    assert sprt(Mean.of([1.0]), 0, 0.02).verdict == "undecided"
    assert sprt(Mean.of(np.zeros(32)), 0, 0.02).verdict == "failed"
    assert sprt(Mean.of(np.zeros(32)), -0.02, 0).verdict == "passed"
