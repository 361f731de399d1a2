import pytest

import ntuple
from ntuple.store.store import Store


def test_one_and_two_workers_give_the_same_games_and_weights(smoke):
    keys = {"store": smoke.store, "preset": "smoke", "reuse": False, "arms": ["need"]}
    one, two = (ntuple.run(workers=workers, **keys) for workers in (1, 2))
    assert one.leaf != two.leaf
    assert one.sha256 == two.sha256 == smoke.sha256
    assert one.comparisons[0].games_file.read_bytes() == two.comparisons[0].games_file.read_bytes()
    played = [row.run for row in ntuple.runs(store=smoke.store, stage="selfplay").runs]
    assert ntuple.compare(played, store=smoke.store).frame()["sha256"].nunique() == 2


def test_the_checksum_is_of_the_games_and_not_of_their_shards(store, request):
    whole = ntuple.selfplay(games=60, store=store)
    request.getfixturevalue("small_steps")
    assert ntuple.selfplay(games=60, store=store, reuse=False).sha256 == whole.sha256
    assert ntuple.selfplay(games=60, store=store, seed=1).sha256 != whole.sha256


def test_training_logs_its_loss_and_a_strength_curve(store, small_steps):
    data = ntuple.selfplay(games=100, store=store).run
    keys = {"store": store, "layout": "small", "steps": [0.002, 0.001]}
    trained = ntuple.train(data, curve={"games": 8, "points": 2}, **keys)
    history = Store(str(store)).backend.client().get_metric_history
    assert sorted(point.step for point in history(trained.run, "loss")) == list(range(1, 9))
    assert sorted(point.step for point in history(trained.run, "win_rate_vs_hand")) == [4, 8]
    assert ntuple.train(data, curve={"games": 0}, **keys).sha256 == trained.sha256
    assert ntuple.train(data, curve={"games": 0}, seed=1, **keys).sha256 != trained.sha256


@pytest.mark.parametrize("players", [2, 3])
def test_the_pipeline_runs_at_a_smaller_table(store, players):
    keys = {"builders": {"games": 50}, "generations": [], "arms": [], "hand_seeds": range(2)}
    result = ntuple.run(preset="smoke", players=players, store=store, **keys)
    assert result.against_hand.games == len(result.against_hand.games_frame()) == 2 * 2 * players
    assert ntuple.load_leaf(result.run, store).rules.players == players
