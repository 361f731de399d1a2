import numpy as np
import pandas as pd

from ntuple.statistics.splits import summarise


def test_the_intervals_cover_although_a_seeds_games_go_together():
    random, seeds, covered = np.random.default_rng(0), 150, []
    for _ in range(200):
        # A seed has 2 departures on average, which all gain the same: 0.1 on average.
        seed = np.repeat(np.arange(seeds), random.integers(0, 5, seeds))
        gain = random.choice([-1, 0, 1], seeds, p=[0.2, 0.5, 0.3])[seed]
        values = {"arm_won": gain > 0, "control_won": gain < 0, "control_value": 0}
        group = pd.DataFrame({"seed": seed, "gain": gain, "arm_value": gain / 10, **values})
        split = summarise(group, seeds, 8 * seeds)
        truths = (split.gain, 0.1), (split.part, 0.1 * 2 / 8), (split.value_change, 0.01)
        covered.append([each.low <= truth <= each.high for each, truth in truths])
    assert all(0.91 < share < 0.99 for share in np.mean(covered, axis=0))


def agreeing(seeds):
    values = {"arm_won": True, "control_won": False, "arm_value": 0.3, "control_value": 0.2}
    group = pd.DataFrame({"seed": range(seeds), "gain": 1.0, **values})
    return summarise(group, seeds, 8 * seeds)


def test_seeds_that_agree_get_no_interval_of_zero_width():
    few, many = agreeing(2), agreeing(40)
    assert all(each.low < 0 for each in (few.gain, few.part, few.value_change))
    assert many.gain.low < 0.95
    assert many.part.low < 0.95 / 8
