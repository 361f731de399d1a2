"""Any finished run as a bundle: all that it needs goes in, and nothing private."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from matplotlib.text import Text
from own_bots import PROGRAM, PURE

import ntuple
from ntuple.leaves import file as leaf_files
from ntuple.store.store import Store

SHORT = {"points_to_win": 5}


@pytest.fixture
def home(new_store, tmp_path, monkeypatch):
    """The sender's working folder, with a store."""
    new_store(tmp_path / "private place_1" / "mlruns")
    monkeypatch.chdir(tmp_path / "private place_1")
    return Path.cwd()


@pytest.fixture
def send(home, tmp_path, monkeypatch):
    """Packs a run, removes all else of the sender's, and reproduces it in another folder."""

    def send(run, **keys):
        path = ntuple.export(run, tmp_path / "sent.zip").path
        with zipfile.ZipFile(path) as sent:
            contents = {name: sent.read(name) for name in sent.namelist()}
        for private in (b"private place", tmp_path.name[-10:].encode() + b"/", b"hunter2"):
            assert [name for name in contents if private in contents[name]] == []
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(home)
        result = ntuple.reproduce(bundle=path, **keys)
        assert result.difference is None
        return [row.stage for row in result.stages], contents

    return send


def write_player(name, **file):
    Path("own/player").mkdir(parents=True, exist_ok=True)
    Path(f"own/player/{name}.yaml").write_text(yaml.safe_dump(file))


def test_a_pipeline_plays_its_comparisons_and_trains_only_if_asked(cli, smoke):
    path = cli.json("export", f"run={smoke.run}", f"store={smoke.store}", "out=all.ZIP")["path"]
    again = ntuple.export(smoke.run, "again.zip", store=smoke.store).path
    assert Path(path).read_bytes() == again.read_bytes()
    shutil.rmtree(smoke.store)
    played = ntuple.reproduce(bundle=path)
    assert played.identical
    assert {row.stage for row in played.stages} == {"evaluate"}
    assert set(smoke.comparisons) < {row.recorded for row in played.stages}
    trained = ntuple.reproduce(bundle=path, retrain=True, reuse=True)
    assert trained.identical
    assert {*smoke.data, smoke.leaf} < {row.recorded for row in trained.stages}


def test_a_leaf_alone_says_that_nothing_was_played(cli, smoke):
    ntuple.export(smoke.leaf, "leaf.zip", store=smoke.store)
    assert "no game was played" in cli("reproduce", "bundle=leaf.zip").out


def test_one_file_name_for_two_leaves_stands_for_each_in_its_run(home, send):
    shutil.copyfile(leaf_files.SHIPPED["v1"], leaf := home / "best.safetensors")
    games = ntuple.selfplay(games=1, leaf=leaf, depth=1, trading=False).run
    review = ntuple.review(games, leaf="v1", depth=1, seat=0, rollouts=2, checks=2, horizon=1).run
    shutil.copyfile(leaf_files.SHIPPED["v2"], leaf)
    graded = ntuple.grade(review, [leaf, "hand"]).run
    assert send(graded)[0] == ["selfplay", "review", "grade"]


def test_a_study_names_no_folder_in_its_protocol_or_its_report(home, send):
    shutil.copyfile(leaf_files.SHIPPED["v1"], leaf := home / "my_best.safetensors")
    protocol = {
        "defaults": [{"/arm@arms": ["leader"]}, {"/lineup@lineups.builders": "builders"}, "_self_"],
        **{"name": "tiny", "leaf": str(leaf), "stages": [{"name": "main", "seeds": "0-1"}]},
        "adoption": {"gain": 0.03, "cost": 1.25},
    }
    Path("protocol").mkdir()
    Path("protocol/tiny.yaml").write_text(yaml.safe_dump(protocol))
    study = ntuple.study("tiny", config_dir=".", depth=1, trading=False).run
    stages, contents = send(study)
    assert stages == ["evaluate", "study"]
    assert yaml.safe_load(contents[f"runs/{study}/protocol.yaml"])["name"] == "tiny"
    assert study.encode() in contents["report/report.html"]
    assert contents["report/figures/results.pdf"].startswith(b"%PDF")


@pytest.fixture
def drawn(monkeypatch):
    """Each text that goes into a picture or a PDF, where no search of its bytes would find it."""
    texts, set_text = [], Text.set_text
    monkeypatch.setattr(Text, "set_text", lambda self, s: (texts.append(str(s)), set_text(self, s)))
    return texts


def test_a_ladder_of_files_with_one_name_keeps_both_and_draws_no_folder(
    home, send, drawn, monkeypatch
):
    monkeypatch.setattr("os.path.expanduser", lambda path: str(path).replace("~", str(home)))
    for name in ("v1", "v2"):
        (home / name).mkdir()
        shutil.copyfile(leaf_files.SHIPPED[name], home / name / "best.st")
    leaves, keys = ["~/v1/best.st", "~/v2/best.st"], {"depth": 1, "trading": False, "seeds": "0-3"}
    run = ntuple.ladder(leaves, anchor=leaves[1], search="v2", **keys).run
    drawn.clear()
    stages, contents = send(run)
    assert stages == ["ladder"] and "report/figures/ladder.pdf" in contents
    assert {text for text in drawn if text.startswith(("best", "~"))} == {
        "best.st (#1)",
        "best.st (#2)",
    }


def test_a_leaf_that_holds_a_password_is_not_packed(home):
    code = "# See http://ada:hunter2@127.0.0.1/\ndef cards(view):\n    return view.cards(view.me)"
    Path("secretive.py").write_text(code)
    layout = {"features": {"mine": {"function": "secretive:cards", "edges": [3]}}}
    Path("layout").mkdir()
    Path("layout/mine.yaml").write_text(yaml.safe_dump(layout | {"tuples": [["mine"]]}))
    games = ntuple.selfplay(player="fast", games=2).run
    tables = ntuple.train(games, layout="mine", config_dir=".", curve={"games": 0}).run
    with pytest.raises(ntuple.UserError, match="module secretive has a password"):
        ntuple.export(tables, "sent.zip")
    assert not Path("sent.zip").exists()


def test_a_model_is_registered_again_alike_after_default_has_moved(home, send, monkeypatch):
    from onnx_models import linear

    (home / "mine.onnx").write_bytes(linear([0.8]).SerializeToString())
    run = ntuple.register("mine.onnx", ["points"]).run
    monkeypatch.setitem(leaf_files.SHIPPED, "default", leaf_files.SHIPPED["v1"])
    assert send(run, retrain=True)[0] == ["register"]


def test_a_process_plays_with_its_files_and_without_its_password(home, send, drawn):
    Path("bots").mkdir()
    Path("bots/bot.py").write_text(f"# See http://ada:hunter2@127.0.0.1/\n{PROGRAM}")
    command = [sys.executable, "bots/bot.py", "http://ada:hunter2@127.0.0.1/"]
    write_player("outside", kind="process", command=command)
    keys = {"control_player": "eta", "luck_leaf": "hand", "rules": SHORT, "workers": 1}
    run = ntuple.evaluate(player="outside", config_dir="own", seeds="0-1", **keys).run
    stages, contents = send(run, trust_code=True, workers=1)
    assert stages == ["evaluate"]
    assert [name for name in contents if name.startswith(("work", "inputs"))] == [
        "work/bots/bot.py"
    ]
    label = f"{Path(sys.executable).name} bots/bot.py 'http://ada:***@127.0.0.1/' vs eta"
    assert {text for text in drawn if "bot.py" in text} == {label}
    with pytest.raises(ntuple.UserError, match="trust_code=true"):
        ntuple.reproduce(bundle="sent.zip")


def test_the_bot_behind_a_leaf_finds_its_files_when_the_leaf_is_made_again(home, send):
    Path("weights.txt").write_text("1")
    reading = "from pathlib import Path\nPath(__file__).with_name('weights.txt').read_text()\n"
    Path("reader.py").write_text(reading + PURE)
    write_player("reader", kind="python", function="reader:decide", files=["weights.txt"])
    games = ntuple.selfplay(player="reader", config_dir="own", games=2, rules=SHORT, workers=1).run
    tables = ntuple.train(games, layout="small", curve={"games": 0}).run
    assert send(tables, retrain=True, trust_code=True, workers=1)[0] == ["selfplay", "train"]


def test_a_run_that_could_not_be_played_is_not_packed(cli, smoke):
    store = Store(str(smoke.store))
    keys = ("export", f"run={smoke.comparisons[0]}", f"store={smoke.store}")
    assert ".zip" in cli.refused(*keys, "out=result")
    Path("taken.zip").write_text("mine")
    assert "overwrite=true" in cli.refused(*keys, "out=taken.zip")
    store.artifacts(store.find(smoke.leaf)).path("leaf.safetensors").write_text("")
    assert "leaf.safetensors is altered" in cli.refused(*keys, "out=taken.zip", "overwrite=true")
    assert [path.read_text() for path in Path().glob("*.zip")] == ["mine"]
