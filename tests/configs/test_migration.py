import json
from pathlib import Path

import pytest
import yaml

import ntuple
from ntuple.configs.migration import migrated, migrated_run
from ntuple.defaults import shipped_config
from ntuple.store.store import Store

OFF = {"trade_pairs": False, "late_offers": False}


@pytest.mark.parametrize(
    ("old", "layers"),
    [
        ({"hidden": 8, "head": 4}, [8, 4]),
        ({"hidden": 64, "layers": None}, [64, 16]),
        ({"hidden": 32, "head": 16, "layers": [128, 32, 8]}, [128, 32, 8]),
    ],
)
def test_two_widths_become_layers(old, layers):
    assert migrated({"net": old}) == {"net": {"layers": layers}}


def test_every_stored_player_leaves_a_later_setting_off():
    old = {"kind": "search", "search": {"robber_moves": 10}}
    ladder = migrated_run(
        "ladder", {"player": old, "entrants": {"a": old, "b": {"kind": "random"}}}
    )
    for file in (ladder["player"], ladder["entrants"]["a"]):
        assert (file["search"]["robber_moves"], file["search"]["plans_robber_once"]) == (10, False)
    assert ladder["entrants"]["b"] == {"kind": "random"}


def test_an_old_training_keeps_the_ways_of_its_release():
    assert (
        migrated_run("train", {"layout": {"tuples": []}}).items()
        >= {"drop": True, "init_pace": 1, "average": 0}.items()
    )
    old = {"data": ["a"], "validation": {"games": 9, "points": 1}}
    assert migrated_run("neural", old)["validation"]["data"] == ["a"]


def test_a_player_file_that_tune_wrote_plays_as_it_did(cli, store):
    file = Path("ideas/player/old.yaml")
    file.parent.mkdir(parents=True)
    leaf = f"default@{ntuple.load_leaf('v2').sha256[:12]}"
    player = {"kind": "search", "leaf": leaf, "search": shipped_config("search", "v2") | OFF}
    file.write_text(yaml.safe_dump(player))
    keys = ("selfplay", "--config-dir=ideas", "games=1", f"store={store}")
    assert (
        cli.json(*keys, "player=old")["sha256"] == cli.json(*keys, "leaf=v2", "search=v2")["sha256"]
    )

    file.write_text(file.read_text().replace("late_offers: false", "late_offers: true"))
    assert "player.search.late_offers is on" in cli.refused(*keys, "player=old")
    assert "Unknown key" in cli.refused(*keys, "search.trade_pairs=false")


def test_a_run_with_a_removed_setting_opens_and_reproduce_names_its_commit(cli, store, monkeypatch):
    run = ntuple.evaluate(arm="need", seeds=0, depth=1, store=store).run
    config = Store.config

    def as_the_second_release_stored_it(*arguments):
        old = json.loads(json.dumps(config(*arguments)))
        old.get("arm", {}).get("need", {}).get("search", {}).update(trade_pairs=True)
        return old

    monkeypatch.setattr(Store, "config", as_the_second_release_stored_it)
    monkeypatch.setattr("ntuple.stages.reproduction.differences.code_version", dict)
    assert cli.json("resume", f"run={run}", f"store={store}")["reused"]
    assert cli.json("report", f"run={run}", f"store={store}")["reported"] == run
    difference = cli.json("reproduce", f"run={run}", f"store={store}")["difference"]
    assert (difference["cause"], "d1b980e" in difference["message"]) == ("version", True)
