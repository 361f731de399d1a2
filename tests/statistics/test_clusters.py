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
