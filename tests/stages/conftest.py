import pytest


@pytest.fixture
def small_steps(monkeypatch):
    """Shards, cohorts and checkpoints so small that a few games make several of each."""
    monkeypatch.setattr("ntuple.stages.selfplay.SHARD_GAMES", 25)
    monkeypatch.setattr("ntuple.stages.cohorts.COHORT_SEEDS", 2)
    monkeypatch.setattr("ntuple.stages.train.CHECKPOINT_SECONDS", 0)
