"""The examples of docs/extending.md, as they are written there."""

import json
import re
import shlex
from pathlib import Path

import pytest

import ntuple
from ntuple.store.store import Store

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def file_named_in(block):
    named = re.match(r"# (\S+\.(?:yaml|py))\n", block)
    return named and Path(named[1])


@pytest.fixture
def ideas(cli, new_store, tmp_path, monkeypatch):
    """Work among the page's files, saved as an editor on Windows would save them."""
    folder = new_store(tmp_path / "mes idées" / "mlruns").parent
    monkeypatch.chdir(folder)
    for _, block in blocks("extending.md"):
        if file := file_named_in(block):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block, encoding="utf-8-sig", newline="\r\n")
    return folder


def test_the_commands_run(cli, ideas):
    results = []
    for line in "".join(b for kind, b in blocks("extending.md") if kind == "sh").splitlines():
        line = line.replace("=RUN", f"={results[-1]['run']}") if results else line
        done = cli(*shlex.split(line)[1:], "format=json")
        assert done.status == 0, done.err
        results += map(json.loads, done.out.splitlines())
    _, tables, narrow, swept, need, careful, hostile, study = results
    assert careful["label"] == "hand at depth 1 vs eta"
    assert len(ntuple.load_leaf(tables["run"]).layout.tuples) == 3
    assert (swept["run"], swept["reused"], need["arm"]) == (narrow["run"], True, "need")
    assert narrow["changed_games"] and hostile["changed_games"]
    assert [row["arm"] for row in study["rows"]] == ["hostile", "narrow", "need"]


def test_the_python_runs(ideas):
    names = {}
    for kind, block in blocks("extending.md"):
        if kind == "python" and not file_named_in(block):
            exec(block, names)
    assert (names["result"].arm, names["result"].games) == ("need+threat", 16)
    assert ntuple.runs().frame()["stage"].tolist() == ["selfplay", "train", "evaluate"]


def test_the_analysis_board_runs():
    names = {}
    for _, block in blocks("analysis.md"):
        exec(block, names)
    assert names["line"].over
    assert names["game"].turn == 20
    assert names["edited"].hands[names["game"].seat]["ore"] == 3


def test_the_rollout_examples_run(new_store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_store(tmp_path / "mlruns")
    names = {}
    for kind, block in blocks("review.md"):
        if kind == "python":
            exec(block, names)
    assert 0 < names["rolled"].value < 1
    assert names["better"][0] in names["game"].legal_actions()


def test_the_catanatron_example_runs():
    pytest.importorskip("catanatron")
    names = {}
    exec(dict(blocks("engines.md"))["python"], names)
    assert names["winner"] == names["ours"].color
    rival = names["RandomPlayer"](names["Color"].BLUE)
    assert names["Game"]([names["ours"], rival], seed=1).play() == names["ours"].color
    with pytest.raises(ntuple.UserError, match="trained for 4 players"):
        names["Game"]([names["ours"], rival], vps_to_win=12).play()


def test_a_scores_text_makes_its_run_and_outlives_its_file(ideas, monkeypatch):
    keys = {"arm": "hostile", "config_dir": "ideas", "seeds": range(2), "depth": 1}
    file = Path("my_scores.py")
    source = file.read_text(encoding="utf-8-sig")
    first, store = ntuple.evaluate(**keys), Store("mlruns")
    assert store.config(store.find(first.run))["arm"]["hostile"]["road_score"]["source"] == source
    assert ntuple.evaluate(**keys).run == first.run
    assert ntuple.evaluate(**keys, branch=False).games_frame().equals(first.games_frame())

    file.write_text("def starve_ore(v, a, b, usual): return usual\nrace_for_sites = starve_ore")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("ntuple.stages.evaluation.evaluate._play", lambda *_: 1 / 0)
        ntuple.evaluate(**keys)
    file.unlink()
    edited = ntuple.resume(ntuple.runs(status="failed").runs[0].run)
    assert first.changed_games > edited.changed_games == 0
    assert first.setup["arm"] != edited.setup["arm"]


@pytest.mark.parametrize(
    ("score", "cause"),
    [
        ("my_scores", "MODULE:FUNCTION"),
        ("other:starve_ore", "no other.py"),
        ("gone/other.py:starve_ore", "cannot read"),
        ("my_scores:starve", "no function starve"),
        ("my_scores.py:starve_ore", "expected_cards"),
    ],
)
def test_a_bad_score_is_refused_before_any_run(cli, ideas, score, cause):
    assert cause in cli.refused("evaluate", f"+arm.baseline.road_score={score}")
    assert not ntuple.runs().runs
