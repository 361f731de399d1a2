import json

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import ntuple
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.net.inputs import INPUTS


@pytest.fixture
def games(store, small_steps, monkeypatch):
    monkeypatch.setattr("ntuple.stages.learning.positions.FILE_GAMES", 10)
    return ntuple.selfplay(games=32, store=store).run


def test_a_run_is_held_to_the_columns_that_it_wrote(store, games, new_store, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.delitem(FEATURES, "road_race")
        run = ntuple.positions(games, leaf="v1", keep=0.1, store=store).run
    inputs = ntuple.resume(run, store=store).inputs
    assert "road_growth" in inputs and "road_race" not in inputs
    bundle = ntuple.export(run, tmp_path / "run.zip", store=store).path
    assert ntuple.reproduce(run, store=store, into=new_store()).identical
    assert ntuple.reproduce(bundle=bundle, into=new_store()).identical

    monkeypatch.setitem(FEATURES, "road_growth", FEATURES["road_race"])
    assert not ntuple.reproduce(bundle=bundle, into=new_store()).identical
    monkeypatch.delitem(FEATURES, "road_growth")
    assert not ntuple.reproduce(run, store=store, into=new_store()).identical


def test_each_seat_of_each_position_has_a_row(cli, store, games):
    result = cli.json("positions", f"data={games}", f"store={store}")
    frame = pd.read_parquet(result["path"])
    assert len(frame) == result["rows"]
    assert {*FEATURES, *INPUTS} < set(result["inputs"])
    assert set(frame) - set(result["inputs"]) == {"game", "seed", "won", "target"}
    assert frame["game"].unique().tolist() == list(range(32))
    assert frame["seat"].tolist() == [0, 1, 2, 3] * (len(frame) // 4)
    assert frame.groupby(["seed", "position"])["target"].sum().tolist() == pytest.approx(
        [1] * (len(frame) // 4), abs=1e-5
    )
    assert frame["pips"].equals(frame["pips_coarse"]) and frame["pips"].max() > 12
    assert frame.attrs["edges"]["edge_12"] == [12, 13]
    header = pq.read_schema(f"{result['path']}/0000000000.parquet").metadata[b"ntuple.positions"]
    assert json.loads(header)["format"] == 1

    game = ntuple.load_game(games, 27, turn=30, store=store)
    rows = frame.query("game == 27 and turn == 30")
    assert rows[["wood", "brick", "sheep", "wheat", "ore"]].to_dict("records") == game.hands
    odds = np.exp(rows["leaf_score"].to_numpy())
    assert odds / odds.sum() == pytest.approx(game.win_chances(), abs=1e-5)
    assert rows["seat"][rows["won"]].item() == ntuple.load_game(games, 27, store=store).winner

    again = ntuple.positions(games, store=store)
    assert (again.run, again.reused) == (result["run"], True)
    assert ntuple.lineage(again.run, store=store).runs[0].inputs == {games: "data"}


def test_the_target_runs_from_the_next_position_to_the_result(store, games):
    def frame(lam):
        made = ntuple.positions(games, lam=lam, subtract_luck=False, store=store)
        return pd.read_parquet(made.path, columns=["game", "won", "target", "leaf_score"])

    by_result = frame(1)
    assert by_result["target"].equals(by_result["won"].astype("float32"))
    first = frame(0).query("game == 0")
    odds = np.exp(first["leaf_score"].to_numpy().reshape(-1, 4))
    chances = odds / odds.sum(axis=1, keepdims=True)
    assert first["target"].to_numpy().reshape(-1, 4)[:-1] == pytest.approx(chances[1:], abs=1e-5)


def test_keep_takes_whole_positions_from_the_same_rows(store, games):
    whole, some, none = (
        pd.read_parquet(ntuple.positions(games, keep=keep, store=store).path)
        for keep in (1, 0.25, 1e-9)
    )
    assert len(some) == pytest.approx(len(whole) / 4, rel=0.15)
    assert (some.groupby(["game", "position"]).size() == 4).all()
    assert len(some.merge(whole)) == len(some)
    assert none.empty and list(none) == list(whole)


def test_a_table_without_a_leaf_has_the_hand_leaf_and_bad_data_is_refused(cli, store):
    games = ntuple.selfplay(games=2, rules={"players": 3, "points_to_win": 8}, store=store).run
    made = ntuple.positions(games, store=store)
    assert pd.read_parquet(made.path)["seat"].max() == 2
    keys = ("positions", f"store={store}")
    assert "trained for 4 players" in cli.refused(*keys, f"data={games}", "leaf=default")
    assert "takes selfplay runs" in cli.refused(*keys, f"data={made.run}")


def test_a_key_of_the_nets_is_refused_without_a_word_of_folders(cli):
    refusal = cli.refused("positions", "data=abc", "target=outcome")
    assert "Unknown key 'target'" in refusal and "folder" not in refusal
