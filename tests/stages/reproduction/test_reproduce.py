import json
import shutil
import sys
from pathlib import Path

import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

import ntuple
from ntuple.store.store import Store


@pytest.fixture
def into(new_store):
    return f"into={new_store()}"


@pytest.fixture
def exported(smoke, tmp_path):
    """The smoke run's leaf, with nothing else left of its store."""
    path = ntuple.export(smoke.leaf, tmp_path / "mine.safetensors", store=smoke.store).path
    shutil.rmtree(smoke.store)
    return path


def rewrite(path, change):
    with safe_open(path, "numpy") as file:
        header = json.loads(file.metadata()["ntuple.leaf"])
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    change(header)
    save_file(tensors, path, {"ntuple.leaf": json.dumps(header)})


def test_a_leaf_is_made_again_from_its_file_alone(cli, smoke, exported):
    done = cli("reproduce", f"leaf={exported.name}", "format=json")
    result = json.loads(done.out)
    assert (result["identical"], result["difference"]) == (True, None)
    assert "stages afresh. That took" in done.err
    assert result["stages"][-1]["found"] == smoke.sha256
    assert ntuple.load_leaf(result["stages"][-1]["run"], "reproduced").sha256 == smoke.sha256
    assert not Path("mlruns").exists()


def test_an_evaluation_is_made_again_with_its_whole_ancestry(cli, smoke, into):
    before = Store(str(smoke.store)).runs()
    result = cli.json("reproduce", f"run={smoke.comparisons[0]}", f"store={smoke.store}", into)
    assert result["identical"]
    recorded = [row["recorded"] for row in result["stages"]]
    assert {*smoke.data, smoke.leaf} < set(recorded)
    assert recorded[-1] == smoke.comparisons[0]
    assert Store(str(smoke.store)).runs() == before


def test_an_altered_input_is_named_with_its_stage(cli, smoke, into):
    store = Store(str(smoke.store))
    shard = store.artifacts(store.find(smoke.data[0])).path("games/00000.parquet")
    shard.write_bytes(shard.read_bytes()[:-1])
    result = cli.json("reproduce", f"run={smoke.leaf}", f"store={smoke.store}", into)
    first = result["difference"]
    assert not result["identical"]
    assert (first["run"], first["stage"], first["cause"]) == (smoke.data[0], "selfplay", "input")
    assert "games/00000.parquet" in first["message"]


def test_a_leaf_file_that_has_changed_since_is_taken_from_the_store(cli, exported, store, into):
    played = ntuple.selfplay(games=2, leaf=exported, store=store).run
    shutil.copyfile(Path(ntuple.__file__).parent / "leaves/shipped/v1.safetensors", exported)
    assert cli.json("reproduce", f"run={played}", f"store={store}", into)["identical"]


def test_a_model_whose_file_has_moved_is_taken_from_its_leaf(cli, store, into, tmp_path):
    from onnx_models import linear

    model = tmp_path / "mine.onnx"
    model.write_bytes(linear([0.8]).SerializeToString())
    run = ntuple.register(model, ["points"], store=store).run
    model.unlink()
    assert cli.json("reproduce", f"run={run}", f"store={store}", into)["identical"]


def test_an_altered_config_is_named(cli, exported, into):
    rewrite(exported, lambda header: header["origin"]["config"].update(seed=99))
    first = cli.json("reproduce", f"leaf={exported}", into)["difference"]
    assert (first["stage"], first["cause"]) == ("train", "config")


def test_a_leaf_of_the_first_release_names_the_version_and_the_commit(cli, into):
    old = Path(__file__).parents[2] / "fixtures" / "0.1.0" / "leaf.safetensors"
    result = cli.json("reproduce", f"leaf={old}", into)
    first = result["difference"]
    assert (first["stage"], first["cause"]) == ("train", "version")
    assert first["commit"].partition("-")[0] in first["message"]


def test_stored_code_runs_only_if_it_is_trusted(cli, store, into, tmp_path):
    (tmp_path / "mine.py").write_text("def low(view, tile, victim, usual):\n    return -usual\n")
    arm = "+arm.baseline.robber_score=mine.py:low"
    run = cli.json("evaluate", arm, "seeds=0-1", "depth=1", f"store={store}")["run"]
    (tmp_path / "mine.py").unlink()
    line = ("reproduce", f"run={run}", f"store={store}", into)
    assert "trust_code=true" in cli.refused(*line)
    assert cli.json(*line, "trust_code=true")["identical"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ([], "one of run=, leaf= and bundle="),
        (["leaf=hand"], "does not say how it was made"),
        (["run=nobody"], "No run"),
    ],
)
def test_what_cannot_be_made_again_is_refused(cli, keys, cause):
    assert cause in cli.refused("reproduce", *keys)


def test_no_game_is_played_for_a_net_that_cannot_be_trained(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "needs torch" in cli.refused("reproduce", "leaf=v2_neural")
    assert not Path("reproduced").exists()


def test_a_store_is_not_reproduced_into_itself(cli, smoke):
    keys = (f"run={smoke.leaf}", f"store={smoke.store}", f"into={smoke.store}")
    assert "Name another" in cli.refused("reproduce", *keys)
