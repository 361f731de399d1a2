import tracemalloc

import pytest

import ntuple


@pytest.mark.parametrize(("average", "stated"), [(0, 18), (0.5, 40)])
def test_training_takes_the_stated_bytes_for_a_weight(average, stated, store, monkeypatch):
    monkeypatch.setattr("ntuple.stages.framework.checkpoints.CHECKPOINT_SECONDS", 0)
    data = ntuple.selfplay(games=2, store=store).run
    keys = {"td": {"coherence": True}, "average": average, "curve": {"games": 0}, "store": store}
    ntuple.train(data, layout="small", **keys)  # so that no compiling is counted
    large = {"tuples": [["pips", "stage", "wood_pips", "ore_pips", "wheat_pips", "cities"]]}
    tracemalloc.start()
    try:
        weights = ntuple.train(data, layout=large, **keys).weights
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 12 < peak / weights < stated + 1
