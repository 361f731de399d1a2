from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats
from simulated_arms import STEP, on_seeds, simulated_arms

from ntuple.statistics.estimates import is_decided
from ntuple.statistics.intervals import Interval
from ntuple.statistics.samples import Samples, gap


def covers(found, truth):
    return found.interval.low <= truth <= found.interval.high


def test_a_gap_is_the_paired_test_on_shared_seeds_and_welchs_on_others():
    first, second = simulated_arms(np.random.default_rng(0), [0.03, 0], 400)
    paired, expected = gap(first, second), stats.ttest_rel(first.values, second.values)
    assert astuple(paired.interval)[1:] == pytest.approx(expected.confidence_interval())
    assert (paired.p_value, paired.shared_seeds) == (pytest.approx(expected.pvalue), 400)
    first, second = on_seeds(first, 0, 250), on_seeds(second, 250, 400)
    apart, expected = (
        gap(first, second),
        stats.ttest_ind(first.values, second.values, equal_var=False),
    )
    assert astuple(apart.interval)[1:] == pytest.approx(expected.confidence_interval(), abs=2e-4)
    assert apart.shared_seeds == 0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param((0, 128), (0, 128), id="the same seeds"),
        pytest.param((0, 128), (64, 192), id="half of them"),
        pytest.param((0, 96), (0, 512), id="one goes on"),
        pytest.param((0, 128), (128, 256), id="none shared"),
    ],
)
def test_a_gap_covers_the_true_one_95_times_in_100(first, second):
    generator, covered = np.random.default_rng(1), []
    for _ in range(5000):
        one, other = simulated_arms(generator, [0.02, -0.01], second[1])
        covered.append(covers(gap(on_seeds(one, *first), on_seeds(other, *second)), 0.03))
    print(f"covered {np.mean(covered):.2%}")
    assert 0.94 <= np.mean(covered) <= 0.96


@pytest.mark.parametrize("start", [0, 512], ids=["shared seeds", "other seeds"])
def test_a_gap_allows_for_runs_that_chose_their_own_length(start):
    def until_decided(arm, start):
        for stop in range(start + 32, start + 513, 32):
            played = on_seeds(arm, start, stop, open_ended=True)
            if is_decided(played.mean().anytime_interval(), 0.03):
                break
        return played

    generator, covered = np.random.default_rng(2), []
    for _ in range(400):
        one, other = simulated_arms(generator, [0.03, 0], 1024)
        found = gap(until_decided(one, 0), until_decided(other, start))
        covered.append(covers(found, 0.03))
    print(f"covered {np.mean(covered):.2%}")
    assert np.mean(covered) >= 0.95  # an interval for fixed seeds covers 92% of these
    assert found.p_value is None


def test_a_gap_covers_a_difference_that_few_seeds_show():
    """Both are often decisive, but seldom apart. Each count has its binomial chance."""
    (arm,), counts, found = simulated_arms(np.random.default_rng(3), [0], 128), range(40), []
    for count in counts:
        more = STEP * (arm.seeds < count)
        found.append(gap(Samples(arm.seeds, arm.values + more, arm.plain + more, STEP), arm))
    for rate in (0.001, 0.005, 0.01, 0.02, 0.05, 0.1):
        assert stats.binom.pmf(counts, 128, rate) @ [covers(e, STEP * rate) for e in found] >= 0.95


def test_a_gap_may_pass_one_win_and_one_seed_rules_nothing_out():
    won, lost = (Samples(np.arange(40), *[np.full(40, each)] * 2, STEP) for each in (0.75, -0.75))
    found = gap(won, lost).interval
    assert 1.4 < found.low < found.mean == 1.5 < found.high
    assert gap(on_seeds(won, 0, 1), lost).interval == Interval(1.5, -2, 2)
