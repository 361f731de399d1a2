import json

import pytest

from ntuple.configs.commands import COMMANDS
from ntuple.configs.outline import outline
from ntuple.store.store import Store


@pytest.fixture
def run(cli, store):
    return lambda *keys: cli.json(*keys, f"store={store}")


def test_runs_are_filtered_by_name_tags_and_experiment(run):
    first = run("selfplay", "games=2", "name=l'été 100%", "tags.owner=ada", "experiment=pilots")
    second = run("selfplay", "games=3", "tags=[pilot]")

    def found(*keys):
        return [row["run"] for row in run("runs", *keys)["runs"]]

    assert found() == [first["run"], second["run"]]
    for key in ("name=l'été 100%", "tags.owner=ada", "tags=[owner]", "experiment=pilots"):
        assert found(key) == [first["run"]], key
    assert found("tags=[pilot]") == [second["run"]]
    assert found("tags.owner=bo") == found("name=' OR 1=1 --") == []


def test_a_reused_run_gains_the_tags_keeps_its_name_and_says_so(cli, run, store):
    first = run("selfplay", "games=2", "name=first", "tags.a=1")
    keys = ("name=second", "tags.b=2", "experiment=other", f"store={store}", "format=json")
    done = cli("selfplay", "games=2", *keys)
    assert json.loads(done.out) == first | {"reused": True}
    assert "keeps its name, first" in done.err
    assert "gains the tags b" in done.err
    kept = Store(str(store)).find(first["run"])
    assert (kept.name, kept.tags["a"], kept.tags["b"]) == ("first", "1", "2")


def test_lineage_crosses_experiments(run):
    data = run("selfplay", "games=5", "experiment=games")["run"]
    leaf = run("train", f"data={data}", "layout=small", "curve.games=0", "experiment=leaves")["run"]
    assert [row["run"] for row in run("lineage", f"run={leaf}")["runs"]] == [leaf, data]


@pytest.mark.parametrize("key", ["tags={ntuple.stage:train}", "tags.mlflow.user=x", "name=' '"])
def test_a_label_that_could_mislead_is_refused(cli, key):
    assert key.partition("=")[0].partition(".")[0] in cli.refused("selfplay", key)


def test_a_reused_run_says_which_tag_it_loses(cli, run, store):
    run("selfplay", "games=2", "tags.owner=a")
    done = cli("selfplay", "games=2", "tags.owner=b", f"store={store}")
    assert "owner=a is replaced by owner=b" in done.err and "gains" not in done.err


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_the_shared_keys_that_the_manual_promises(name):
    keys = outline(name).keys
    assert "store" not in keys or "workers" in keys
    assert "reuse" not in keys or {"name", "tags", "experiment"} <= keys.keys()
