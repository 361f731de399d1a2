import pandas as pd
import pytest
from toy_engine import Toy

from ntuple.configs.composition import compose
from ntuple.engines import kinds
from ntuple.stages.evaluation.match import COMMAND
from ntuple.statistics.intervals import wilson_interval
from ntuple.store.store import Store

TOY = ("match", "opponent=toy", "player=fast", "seeds=0-3")


def games_of(result):
    return pd.read_parquet(result["games_file"]).drop(columns="cpu_seconds")


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setattr(kinds, "ENGINES", [*kinds.ENGINES, Toy])
    monkeypatch.setattr(Toy, "asked", [])
    monkeypatch.setattr(Toy, "mishaps", {})
    return Toy


def test_a_match_is_a_run_whose_games_do_not_depend_on_the_workers(cli, store):
    keys = ("match", "leaf=hand", "depth=1", "search.worlds=2", "seeds=0-3", f"store={store}")
    result = cli.json(*keys, "workers=2")
    games = games_of(result)
    assert games["seed"].tolist() == [0, 1, 2, 3]
    assert (games["won"] == (games["winner"] == games["seat"])).all()
    assert (result["games"], result["wins"], result["crashed"]) == (4, games["won"].sum(), 0)
    assert result["win_rate"]["low"] == wilson_interval(result["wins"], 4).low
    assert result["host_version"] and "catanatron" not in result
    assert f"won {result['wins']} of 4 games" in cli(*keys).out
    assert cli.json(*keys)["reused"]
    assert games_of(cli.json(*keys, "workers=1", "reuse=false")).equals(games)


def test_an_engine_in_one_new_module_brings_its_own_key_and_column(cli, store, toy):
    result = cli.json(*TOY, f"store={store}")
    assert (result["host"], result["host_version"]) == ("toy", "1")
    assert (result["games"], result["wins"]) == (4, 4)
    assert games_of(result)["messages"][2].tolist() == ["hello", "seed 2"]
    # As if conf/match.yaml had a line for the key.
    short = COMMAND.run({**compose("match", [*TOY[1:], f"store={store}"]), "toy_turns": 3})
    assert (short.reused, short.wins, short.capped) == (False, 0, 4)


def test_games_counts_from_the_first_seed(cli, store, toy):
    assert cli.json(*TOY[:-1], "games=2", f"store={store}")["seeds"] == "0-1"
    assert cli.json(*TOY[:-1], "seeds=0-1", f"store={store}")["reused"]
    assert cli.json(*TOY[:-1], "seeds=7", "games=2", f"store={store}")["seeds"] == "7-8"
    assert toy.asked == [0, 1, 7, 8]


def test_the_engine_gets_the_rules_and_refuses_those_that_it_cannot_play(cli, store, toy):
    keys = (*TOY, f"store={store}")
    assert "against one toy: 100.0% (51.0% to 100.0%); 50% is even" in cli(*keys, "players=2").out
    same = cli.json(*keys, "rules.players=2")
    assert (same["reused"], same["players"]) == (True, 2)
    assert not cli.json(*keys, "players=2", "rules.points_to_win=5")["reused"]
    assert "rules.discard_limit" in cli.refused(*keys, "rules.discard_limit=9")
    assert "trained for 4 players" in cli.refused(*keys, "player=v1", "players=2")


def test_a_match_says_that_it_does_not_use_ray(cli, store, toy):
    pytest.importorskip("ray")
    assert "plays on this machine" in cli(*TOY, f"store={store}", "executor=ray").err
    assert "this machine" not in cli(*TOY, f"store={store}", "reuse=false").err


def test_a_match_is_reused_only_for_the_same_player(cli, store, toy):
    def match(*keys):
        result = cli.json("match", "opponent=toy", "seeds=0", f"store={store}", *keys)
        return result["player"], result["reused"]

    assert match("player=search", "depth=1") == ("default at depth 1", False)
    assert match("depth=1") == ("default at depth 1", True)
    assert match("player=v1") == ("v1 at depth 2", False)
    for change in ("depth=1", "search.worlds=2", "arm=need", "leaf=hand"):
        assert not match("player=v1", change)[1]
    for name in ("fast", "eta", "random"):
        assert match(f"player={name}") == (name, False)
    assert match("player=fast", "depth=1") == ("fast", True)  # a builder has no depth


def test_a_stopped_match_keeps_its_failures_and_plays_only_what_it_lacks(cli, store, toy):
    toy.mishaps.update({1: TimeoutError("Boom"), 2: KeyboardInterrupt()})
    with pytest.raises(KeyboardInterrupt):
        cli(*TOY, f"store={store}")
    (run,) = Store(str(store)).runs()
    toy.mishaps.clear()
    result = cli.json("resume", f"run={run.id}", f"store={store}")
    assert (toy.asked, result["run"]) == ([0, 1, 2, 2, 3], run.id)
    assert [result[key] for key in ("games", "wins", "crashed", "capped")] == [4, 3, 1, 0]
    assert games_of(result)["error"].tolist() == ["", "Boom", "", ""]


def test_a_match_stops_if_most_games_crash_and_resume_plays_them_again(cli, store, toy):
    toy.mishaps.update(dict.fromkeys(range(1, 9), TimeoutError("Boom")))
    with pytest.raises(RuntimeError, match="Boom"):
        cli(*TOY[:-1], "seeds=0-8", f"store={store}")
    assert toy.asked == [0, 1, 2, 3, 4]
    toy.mishaps.clear()
    (run,) = Store(str(store)).runs()
    result = cli.json("resume", f"run={run.id}", f"store={store}")
    assert (result["games"], result["crashed"]) == (9, 0)


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("opponent=mcts", "mcts"),
        ("seeds=9-1", "reversed"),
        ("games=0", "games"),
        ("players=5", "players"),
        ("depth=3", "depth"),
        ("search.worlds=0", "search.worlds"),
        ("+oponent=value", "oponent"),
        ("player=slow", "player"),
    ],
)
def test_a_mistake_is_refused_before_any_run(cli, store, key, cause):
    assert cause in cli.refused("match", "leaf=hand", key, f"store={store}")
    assert not Store(str(store)).runs()
