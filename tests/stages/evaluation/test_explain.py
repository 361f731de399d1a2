import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import ntuple
from ntuple.arena.play import play_games
from ntuple.belief.export import SEAT_NAMES
from ntuple.game.move_words import MoveWords
from ntuple.game.replay import board_of
from ntuple.leaves.file import save_leaf
from ntuple.stages.evaluation.stored import stored_comparison
from ntuple.store.store import Store
from ntuple.store.tables import DEPARTURES

FIXTURES = Path(__file__).parents[2] / "fixtures"
FAST = {"player": "v1", "depth": 1, "trading": False, "quiet": True}


@pytest.mark.parametrize(
    "keys",
    [
        {"arm": "leader", "lineup": "mirror"},
        {"arm": "call", "lineup": "retaliators"},
        {"control_leaf": "hand", "players": 4},
        {"player": "search", "leaf": "v1", "control_player": "v1", "trading": True, "depth": 2},
        {"player": "fast", "control_player": "eta", "players": 3},
    ],
    ids=["switch", "call", "leaf", "player", "builders"],
)
def test_each_departure_is_where_the_two_games_part_when_played_whole(keys, store, small_steps):
    seeds = "7" if keys.get("trading") else "7-9"
    evaluated = ntuple.evaluate(**FAST | keys, seeds=seeds, store=store)
    result = ntuple.explain(evaluated.run, shown=2, store=store, quiet=True)
    rows, opened = result.frame(), Store(str(store))
    assert result.departures == len(rows) == evaluated.changed_games > 0
    assert (rows["arm_move"] != rows["control_move"]).all()
    mirrored = keys.get("lineup") == "mirror" or keys.get("control_player") == "eta"
    assert (result.distinct < result.departures) == mirrored

    pairing = stored_comparison(opened, opened.find(evaluated.run)).pairing
    for row in rows.sample(min(len(rows), 5), random_state=0).itertuples():
        both = [
            play_games(pairing.rules, pairing.seated(slot, row.rotation), [row.seed])
            for slot in ("AB".index(row.half), None)
        ]
        at, words = row.shared_moves, MoveWords(board_of(both[0], 0), SEAT_NAMES)
        assert np.array_equal(*(games.moves[:at] for games in both))
        assert [words(int(g.moves[at]), True) for g in both] == [row.arm_move, row.control_move]
        assert [games.winner[0] for games in both] == [row.arm_winner, row.control_winner]
        assert row.arm_won == (row.arm_winner == row.arm_seat)
        game = ntuple.game_from(json.loads(row.position), player="eta")
        assert (game.turn, game.seat) == (row.turn, row.seat)

    for by in ("kind", "stage", "standing"):
        splits = [split for split in result.splits if split.by == by]
        assert sum(split.departures for split in splits) == result.departures
        assert sum(split.part.mean for split in splits) == pytest.approx(evaluated.own_gain.mean)


def test_the_command_says_what_it_shows_and_is_reused(cli, store, tmp_path):
    run = ntuple.evaluate(arm="leader", seeds="0-2", store=store, **FAST).run
    keys = ("explain", f"run={run}", f"store={store}", "shown=3", "from_seed=1")
    shown = cli(*keys, "out=.")
    assert "exploratory" in shown.out and "The page holds 3 of" in shown.out
    result = cli.json(*keys)
    assert (result["reused"], result["exploratory"], result["shown"]) == (True, True, 3)
    page = tmp_path / f"explain-{run[:8]}.html"
    assert page.read_bytes() == Path(result["page"]).read_bytes()
    assert "shows only a selection" in (text := page.read_text("utf-8"))
    assert "Seed 1," in text and "Seed 0," not in text and str(store) not in text
    assert ntuple.lineage(result["run"], store=store).runs[0].inputs == {run: "evaluation"}

    rows = pd.read_parquet(result["path"])
    robbers = rows[rows["kind"] == "robber"]
    assert robbers["arm_move"].str.startswith("move the robber").all()
    # The control takes the leaf's favourite of a list that the switch has only changed.
    assert (robbers["arm_value"] - robbers["control_value"]).mean() < 0
    assert "overwrite=true" in cli.refused(*keys, "out=.")
    assert ".html" in cli.refused(*keys, "out=page.pdf")
    assert "seeds are 0-2" in cli.refused(*keys[:3], "from_seed=3")
    assert "takes an `evaluate` run" in cli.refused("explain", f"run={result['run']}", keys[2])


def test_an_arm_equal_to_its_control_gets_a_page_that_says_so(store):
    run = ntuple.evaluate(arm="baseline", seeds="0", store=store, **FAST).run
    result = ntuple.explain(run, store=store, quiet=True)
    assert (result.departures, result.splits, len(result.frame())) == (0, [], 0)
    assert {"seed", "turn", "arm_move", "control_move"} <= set(result.frame())
    assert "The arm is the same player as its control" in result.page.read_text("utf-8")


def test_games_that_cannot_be_played_again_are_refused(store, tmp_path, monkeypatch):
    file = tmp_path / "mine.safetensors"
    save_leaf(ntuple.load_leaf("v1"), file, {})
    run = ntuple.evaluate(arm="leader", leaf=file, seeds="0", store=store, **FAST).run
    stored = Store.config
    with monkeypatch.context() as patch:
        patch.setattr(Store, "config", lambda *run: stored(*run) | {"depth": 2, "control_depth": 2})
        with pytest.raises(ntuple.UserError, match="cannot be played again: in seed 0"):
            ntuple.explain(run, store=store, quiet=True)
    save_leaf(ntuple.load_leaf("v1_neural"), file, {})
    assert ntuple.explain(run, store=store, quiet=True).departures, "the run has kept its leaf"


def test_the_first_releases_evaluations_are_explained(tmp_path):
    shutil.unpack_archive(FIXTURES / "0.1.0" / "store.zip", tmp_path)
    store = Store(str(tmp_path))
    for run in store.of_stage("evaluate"):
        result = ntuple.explain(run.id, store=tmp_path, quiet=True)
        assert result.departures == store.result(run)["changed_games"] > 0
        assert result.shown == result.distinct


def test_a_stored_table_of_departures_opens_and_a_newer_one_is_refused(tmp_path):
    file = FIXTURES / "departures-1" / "departures.parquet"
    first = DEPARTURES.read(file).iloc[0]
    game = ntuple.game_from(json.loads(first["position"]), player="eta")
    assert (first["seed"], first["turn"], first["seat"]) == (0, game.turn, game.seat)
    newer = pq.read_table(file).replace_schema_metadata({"ntuple.departures": "2"})
    pq.write_table(newer, tmp_path / "newer.parquet")
    with pytest.raises(ntuple.UserError, match="newer version"):
        DEPARTURES.read(tmp_path / "newer.parquet")
