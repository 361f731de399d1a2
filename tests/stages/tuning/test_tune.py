from pathlib import Path

import pytest

import ntuple
from ntuple.arena.seeds import SEED_LIMIT, parse_seeds
from ntuple.stages.framework import checkpoints
from ntuple.stages.tuning import tuner
from ntuple.store.store import Store

FAST = ("player=v1", "depth=1", "trading=false")


def test_it_recovers_a_spoiled_setting_and_writes_a_player_that_plays_so(cli, store):
    spoiled = ("search.explore=0.8", "search.explore_noise=2", "settings.explore=[0,1]")
    keys = (*FAST, "seeds=0-7", f"store={store}")
    result = cli.json("tune", *spoiled, "games=300", "out=mine/player/mended.yaml", *keys)
    assert result["start"] == {"explore": 0.8}
    assert result["settings"]["explore"] < 0.2
    assert result["confirmation"]["own_gain"]["low"] > 0
    assert Path(result["player"]).samefile("mine/player/mended.yaml")

    own = ("--config-dir", "mine", "player=mended", "trading=false", "seeds=0", f"store={store}")
    assert cli.json("evaluate", *own)["setup"]["arm"] == result["confirmation"]["setup"]["arm"]
    nested = ntuple.runs(run=result["run"], store=store).runs
    assert [(row.stage, row.parent) for row in nested[1:]] == [("evaluate", result["run"])]
    shown = cli("tune", *spoiled, "games=300", *keys)
    assert "reusing" in shown.err
    assert "shows a gain" in " ".join(shown.out.split())
    report = ntuple.write_report(result["run"], "tuned.md", store=store).path.read_text("utf-8")
    assert "the tuned player shows a gain" in report
    assert f"| explore | 0.8 | {result['settings']['explore']} |" in report


def test_a_whole_setting_comes_down_to_meet_the_limit_on_cost(store):
    keys = {"depth": 1, "trading": False, "seeds": "0-1", "games": 64, "store": store}
    result = ntuple.tune(
        {"roads": [1, 12]}, player="v1", search={"roads": 12}, max_cost=0.8, **keys
    )
    assert type(result.settings["roads"]) is int
    assert result.within_cost
    assert result.cost <= 0.8
    assert result.confirmation.cost_ratio < 0.9  # counted in another way, on other games


def test_a_stopped_tuning_resumes_to_the_same_settings(cli, store, monkeypatch):
    keys = ("settings={explore:[0,1],roads:[1,8]}", "search.explore=0.5", "max_cost=0.1")
    keys = (*keys, "games=24", "spsa.batch=4", "seeds=0", *FAST, f"store={store}")
    monkeypatch.setattr(checkpoints, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(tuner, "_COST_SEEDS", 1)
    whole, save, saved = (
        cli.json("tune", *keys, "workers=2"),
        checkpoints.Checkpoints.save_if_due,
        [],
    )
    assert not whole["within_cost"]

    def stop_once(own, done, state):
        save(own, done, state)
        saved.append(done)
        if len(saved) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoints.Checkpoints, "save_if_due", stop_once)
    with pytest.raises(KeyboardInterrupt):
        cli("tune", *keys, "reuse=false", "workers=1")
    (stopped,) = ntuple.runs(status="killed", store=store).runs
    resumed = cli.json("resume", f"run={stopped.run}", f"store={store}")
    assert (resumed["settings"], saved) == (whole["settings"], [4, 8, 12])
    opened = Store(str(store))
    curves = [opened.metric(opened.find(each["run"]), "explore") for each in (whole, resumed)]
    assert curves[0] == curves[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "settings.NAME=[LOW,HIGH]"),
        ("settings.blnd=[0,1]", "settings.blnd"),
        ("settings.belief=[0,1]", "settings.belief"),
        ("settings.blend=[1,0]", "lower end first"),
        ("settings.blend=0.5", "[LOW,HIGH]"),
        ("settings.blend=[0,7]", "search.blend"),
        ("settings.roads=[1,8.5]", "search.roads"),
        ("settings.roads=[1,2] search.roads=5", "starts at 5"),
        ("settings.blend=[0,1] player=fast", "no search settings"),
        ("settings.blend=[0,1] out=best.yaml", "DIR/player/NAME.yaml"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(cli, tmp_path, line, cause):
    assert cause in cli.refused("tune", *line.split())
    assert list(tmp_path.iterdir()) == []


def test_each_tuning_is_confirmed_on_seeds_of_its_own(store):
    keys = {"leaf": "hand", "depth": 1, "trading": False, "games": 2, "fresh_seeds": 2}
    first, second = (
        parse_seeds(ntuple.tune({"roads": [1, most]}, store=store, **keys).confirmation.seeds)
        for most in (8, 9)
    )
    assert min(first.start, second.start) >= SEED_LIMIT // 2 and set(first).isdisjoint(second)


def test_a_setting_that_can_change_no_move_is_refused(cli):
    assert "acts at depth 2" in cli.refused("tune", "depth=1", "settings.blend=[0,1]")
    arm = "+arm.x={search:{blend:0.9}}"
    assert "acts at depth 2" in cli.refused("evaluate", "depth=1", arm)
    two = ("arm=call", "lineup=retaliators", "players=2")
    assert "no third player" in cli.refused("evaluate", *two)
