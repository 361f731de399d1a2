"""The example of docs/features.md as it is written there, and how its leaves travel."""

import importlib.util
import re
import shlex
import shutil
from pathlib import Path

import pytest

import ntuple
from ntuple.store.store import Store

PAGE = (Path(__file__).parents[1] / "docs" / "features.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
MODULE = Path("my_features.py")
QUICK = {"config_dir": "ideas", "layout": "mine", "curve": {"games": 0}, "workers": 1}


@pytest.fixture
def folder(cli, new_store, tmp_path):
    """Work among the page's files, saved as an editor on Windows would save them."""
    new_store(tmp_path / "mlruns")
    for block in (BLOCKS["python"], BLOCKS["yaml"]):
        file = Path(block.splitlines()[0].removeprefix("# "))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(block, encoding="utf-8-sig", newline="\r\n")
    return tmp_path


@pytest.fixture
def data(folder):
    return ntuple.selfplay(games=10, workers=1).run


def edit(old, new, file=MODULE):
    text = file.read_text(encoding="utf-8-sig")
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs torch")
def test_the_example_runs(cli, folder):
    runs = {}
    for line in BLOCKS["sh"].splitlines():
        command, _, mark = line.partition("# ")
        result = cli.json(*shlex.split(re.sub("[A-Z]{3,}", lambda m: runs[m[0]], command))[1:])
        runs[mark] = result["run"]
    assert {row["run"] for row in result["runs"]} == {runs[m] for m in ("GAMES", "NET", "RESULT")}

    tables, net, v1 = map(ntuple.load_leaf, (runs["TABLES"], runs["NET"], "v1"))
    assert tables.layout.tuples[:-2] == v1.layout.tuples
    assert tables.weights[v1.layout.size :].std() > 0
    assert net.net.inputs[-2:] == ("ore_lead", "sites_at_stake")
    assert net.net.layers[0][0][-2:].any(axis=1).all()


def test_a_card_names_the_users_features(data):
    card = ntuple.export(ntuple.train(data, **QUICK).run, "mine.safetensors").card.read_text()
    assert re.search(r"\| ore_lead \| \w+:ore_lead \| [-\d, ]+ \|", card.replace("\\", ""))


def test_a_leaf_runs_only_the_users_own_text_or_with_trust(cli, data, folder, monkeypatch):
    trained = ntuple.train(data, **QUICK)
    play = ("selfplay", "games=2", "depth=1", "trading=false", "workers=1", "reuse=false")
    games = cli.json(*play, f"leaf={trained.run}")["sha256"]

    edit("import ORE, SeatView", "import ORE, WOOD, SeatView  # a comment\ndef more(view): ...")
    assert ntuple.load_leaf(trained.run).sha256 == trained.sha256
    edit("view.leader, ORE", "view.leader, WOOD")
    assert "my_features.py holds other text" in cli.refused(*play, f"leaf={trained.run}")
    assert ntuple.train(data, **QUICK).sha256 != trained.sha256

    file = ntuple.export(trained.run, "shared.safetensors").path
    (elsewhere := folder / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    store = f"store={folder / 'mlruns'}"
    for command in (
        (*play, f"leaf={file}"),
        ("evaluate", "seeds=0", f"control_leaf={trained.run}"),
        ("train", f"data={data}", f"init={file}"),
        ("inspect", f"leaf={file}"),
        ("resume", f"run={trained.run}"),
    ):
        assert re.search("my_features:ore_lead.*trust_code=true", cli.refused(*command, store))
    assert cli.json(*play, f"leaf={file}", "trust_code=true", store)["sha256"] == games
    for function in (ntuple.load_leaf, ntuple.new_game):
        with pytest.raises(ntuple.UserError, match="trust_code"):
            function(leaf=file)
        function(leaf=file, trust_code=True)


def test_a_feature_that_reads_a_file_is_refused_before_any_run(cli, data):
    Path("k.txt").write_text("5")
    edit("import ORE, SeatView", "import ORE, SeatView\nORE = int(open('k.txt').read())")
    keys = ("--config-dir", "ideas", "layout=mine", f"data={data}")
    for command in ("positions", "train"):
        (line,) = cli.refused(command, *keys).splitlines()
        assert "my_features:ore_lead reads the file k.txt on line 3" in line
    assert len(ntuple.runs().runs) == 1


def test_a_module_that_came_with_the_leaf_is_not_the_users_own(data, folder):
    (sent := folder / "download").mkdir()
    edit("import ORE, SeatView", "import ORE, SeatView\nopen('ran', 'w').close()")
    shutil.move(MODULE, sent)
    edit('"my_features:', '"download.my_features:', Path("ideas/layout/mine.yaml"))
    trained = ntuple.train(data, **QUICK)
    Path("ran").unlink()
    with pytest.raises(ntuple.UserError, match="you have no such module"):
        ntuple.load_leaf(shutil.copy(trained.leaf_file, sent))
    assert not Path("ran").exists()


def test_a_file_that_the_user_named_by_its_path_stays_their_own(data, folder, tmp_path_factory):
    file = shutil.move(MODULE, tmp_path_factory.mktemp("far"))
    edit('"my_features:', f'"{file}:', Path("ideas/layout/mine.yaml"))
    trained = ntuple.train(data, **QUICK)
    assert ntuple.load_leaf(trained.run).sha256 == trained.sha256
    Path(file).unlink()
    with pytest.raises(ntuple.UserError, match="trust_code"):
        ntuple.load_leaf(trained.run)


def test_a_faulty_feature_stops_a_command_with_one_line_and_loses_nothing(cli, data):
    train = ("train", "--config-dir", "ideas", "layout=mine", f"data={data}", "workers=1")
    edit("view.production(view.me, ORE) -", "view.ore -")
    for command in (train, ("run", *train[1:4], "preset=smoke")):
        (line,) = cli.refused(*command).splitlines()
        assert "my_features:ore_lead, line 6" in line
    assert len(ntuple.runs().runs) == 1

    edit("view.ore -", "1 // (view.turn - 30) -")
    assert "The feature my_features:ore_lead divided by zero." in cli.refused(*train)
    store = Store("mlruns")
    assert store.is_whole(store.finished(data))
