import pandas as pd
import pytest

from ntuple.engines.catanatron.workers import Crash
from ntuple.stages.evaluation import match
from ntuple.statistics.intervals import wilson_interval
from ntuple.store.store import Store

FAST = ("match", "player=fast", "seeds=0-3")


def games_of(result):
    return pd.read_parquet(result["games_file"]).drop(columns="cpu_seconds")


def in_this_process(monkeypatch, mishap):
    """Plays a match's games here, unless `mishap(seed)` has something else. Returns the seeds."""
    asked = []

    def play_seeds(play, seeds, workers):
        for seed in seeds:
            asked.append(seed)
            yield seed, mishap(seed) or play(seed)

    monkeypatch.setattr(match, "play_seeds", play_seeds)
    return asked


def test_a_match_is_a_run_whose_games_do_not_depend_on_the_workers(cli, store, monkeypatch):
    keys = ("match", "leaf=hand", "depth=1", "search.worlds=2", "seeds=0-3", f"store={store}")
    result = cli.json(*keys, "workers=2")
    games = games_of(result)
    assert games["seed"].tolist() == [0, 1, 2, 3]
    assert (games["won"] == (games["winner"] == games["seat"])).all()
    assert (result["games"], result["wins"], result["crashed"]) == (4, games["won"].sum(), 0)
    assert result["win_rate"]["low"] == wilson_interval(result["wins"], 4).low
    assert f"won {result['wins']} of 4 games" in cli(*keys).out
    assert cli.json(*keys)["reused"]
    in_this_process(monkeypatch, lambda seed: None)
    assert games_of(cli.json(*keys, "reuse=false")).equals(games)


def test_a_stopped_match_plays_only_the_games_that_it_lacks(cli, store, monkeypatch):
    def stop_at_two(seed):
        if seed == 2:
            raise KeyboardInterrupt

    in_this_process(monkeypatch, stop_at_two)
    with pytest.raises(KeyboardInterrupt):
        cli(*FAST, f"store={store}")
    (run,) = Store(str(store)).runs()
    asked = in_this_process(monkeypatch, lambda seed: None)
    resumed = cli.json("resume", f"run={run.id}", f"store={store}")
    assert (asked, resumed["run"]) == ([2, 3], run.id)
    assert games_of(resumed).equals(games_of(cli.json(*FAST, f"store={store}", "reuse=false")))


def test_a_game_that_crashes_twice_counts_as_not_won(cli, store, monkeypatch):
    def mishap(seed):
        return Crash("Boom") if seed == 1 or (seed == 2 and asked.count(2) == 1) else None

    asked = in_this_process(monkeypatch, mishap)
    result = cli.json(*FAST, f"store={store}")
    assert asked == [0, 1, 2, 3, 1, 2]
    assert (result["games"], result["crashed"], result["capped"]) == (4, 1, 0)
    assert games_of(result)["error"].tolist() == ["", "Boom", "", ""]
    assert not games_of(result)["won"][1]


def test_a_match_stops_early_if_every_game_crashes(cli, store, monkeypatch):
    asked = in_this_process(monkeypatch, lambda seed: Crash("Boom"))
    with pytest.raises(RuntimeError, match="Boom"):
        cli("match", "player=fast", "seeds=0-999", f"store={store}")
    assert len(asked) < 10


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("opponent=mcts", "mcts"),
        ("seeds=9-1", "reversed"),
        ("depth=3", "depth"),
        ("search.worlds=0", "search.worlds"),
        ("player=slow", "player"),
    ],
)
def test_a_mistake_is_refused_before_any_run(cli, store, key, cause):
    assert cause in cli.refused("match", "leaf=hand", key, f"store={store}")
    assert not Store(str(store)).runs()
