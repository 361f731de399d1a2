"""What the third release stored opens whole: its ledger, reviews, table games and bots."""

import json
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
from own_bots import player

import ntuple
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.store.store import Store

FIXTURES = Path(__file__).parent / "fixtures"
RELEASE = FIXTURES / "0.3.0"
FACTS = json.loads((RELEASE / "facts.json").read_text())
RUNS = {stage: run for run, stage in FACTS["runs"].items()}


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(RELEASE / "store.zip", tmp_path / "old")
    return str(tmp_path / "old")


def test_its_ledger_has_every_run_with_its_result_and_its_time(old):
    rows = ntuple.runs(store=old, limit=None).runs
    assert {row.run: row.result for row in rows} == FACTS["results"]
    assert all(row.cpu_complete and row.cpu_seconds > 0 for row in rows)
    assert [row.stage for row in rows if row.aliases == ["best"]] == ["train"]
    assert all(map(Store(old).is_whole, Store(old).runs()))
    for run, stage in FACTS["runs"].items():
        assert ntuple.resume(run, store=old, quiet=True).stage == stage


def test_its_leaf_with_every_feature_gives_the_same_values():
    leaf = ntuple.load_leaf(RELEASE / "leaf.safetensors")
    for position in FACTS["positions"]:
        game = ntuple.load_game(RELEASE / "games.parquet", turn=position["turn"], leaf=leaf)
        assert game.win_chances() == pytest.approx(position["chances"], abs=1e-9)


def test_its_review_opens_its_positions_and_grades_leaves_alike(old):
    review = ntuple.resume(RUNS["review"], store=old)
    choices = pd.read_parquet(review.path)
    assert choices["played"].sum() == review.decisions > 0
    for row in choices[choices["played"]].itertuples():
        game = ntuple.game_from(json.loads(row.position), player="fast")
        assert ntuple.Action(**json.loads(row.actions)[0]) in game.legal_actions()
    graded = ntuple.grade(review.run, [*FACTS["grades"]], store=old, reuse=False)
    assert {row.leaf: row.loss.mean for row in graded.rows} == pytest.approx(FACTS["grades"])


def test_its_table_game_and_its_bots_games_are_made_again(old, store):
    for run in (RUNS["play"], FACTS["bot"]):
        again = ntuple.reproduce(run, store=old, into=store, trust_code=True, workers=1)
        assert again.identical and [row.recorded for row in again.stages] == [run]


def holds(now, then):
    """A later version may add fields."""
    if isinstance(then, dict):
        return all(holds(now[key], each) for key, each in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_its_bots_files_play_and_a_process_is_told_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "bot-1", tmp_path / "bots"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    rules = Rules(players=2, turn_cap=4)
    rival = player({"player": "v1", "leaf": "v2", "depth": 1}, rules)
    inside, outside = (
        player({"player": name, "config_dir": "."}) for name in ("inside", "outside")
    )
    first, second = (play_games(rules, [bot, rival], [1]).moves for bot in (inside, outside))
    outside._programs.end()
    assert first.tolist() == second.tolist()
    now, then = (
        [*map(json.loads, Path(name).read_text().splitlines())]
        for name in ("told.jsonl", "lines.jsonl")
    )
    assert holds(now, then)
