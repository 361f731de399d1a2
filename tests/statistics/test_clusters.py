import numpy as np

from ntuple.statistics.clusters import clustered_mean


def test_the_interval_covers_when_the_samples_of_a_group_are_alike():
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        groups = np.repeat(np.arange(30) * 7, random.integers(20, 60, 30))
        values = random.normal(size=210)[groups] + random.normal(size=len(groups))
        found = clustered_mean(values, groups)
        covered += found.low <= 0 <= found.high
    assert 930 <= covered <= 970


def test_a_rate_on_which_all_groups_agree_leaves_room_for_one_that_they_could_miss():
    found = clustered_mean(np.zeros(200, bool), np.arange(200) // 10)
    assert 1 - 0.05 ** (1 / 20) < found.high < 0.25


def test_one_group_shows_no_sign():
    found = clustered_mean(np.array([0.2, 0.3, 0.25]), np.zeros(3))
    assert found.low < 0 < found.high
