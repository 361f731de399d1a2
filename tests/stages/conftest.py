import pytest


@pytest.fixture
def small_steps(monkeypatch):
    """Shards, blocks and checkpoints so small that a few games make several of each."""
    monkeypatch.setattr("ntuple.stages.learning.selfplay.SHARD_GAMES", 25)
    monkeypatch.setattr("ntuple.stages.evaluation.stored.BLOCK_SEEDS", 2)
    monkeypatch.setattr("ntuple.stages.framework.checkpoints.CHECKPOINT_SECONDS", 0)
