import numpy as np
import pytest

from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.file import save_leaf, shipped_leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf


def test_the_shipped_leaf_is_calibrated_and_its_tables_are_trained(cli, tmp_path):
    result = cli.json("inspect", "games=200", "out=leaf.png")
    assert len(result["tables"]) == len(shipped_leaf("default").layout.spans())
    # A small table can have a common weight that rounds to 0.
    assert np.mean([table["blank_reads"] for table in result["tables"]]) < 0.05
    first = cli.json("inspect", "leaf=v1", "games=200")
    assert max(table["blank_reads"] for table in first["tables"]) < 0.2
    assert len(result["calibration"]) == 10
    for each in result["calibration"]:
        assert each["won"] == pytest.approx(each["predicted"], abs=2 * each["margin"] + 0.02)
    assert (tmp_path / "leaf.png").read_bytes().startswith(b"\x89PNG")


def test_a_heat_map_shows_the_weights_less_their_mean(cli, tmp_path):
    layout = Layout([["points"], ["wait", "cities"], ["ore"]])
    weights = np.zeros(layout.size, np.int16)
    weights[layout.spans()["points",]] = UNIT * np.arange(11)
    weights[layout.spans()["wait", "cities"]] = np.repeat([0, 0, 0, UNIT], 5)
    save_leaf(TablesLeaf(layout, Rules(), weights), tmp_path / "mine.safetensors", {})
    arguments = ("inspect", "leaf=mine.safetensors", "games=4", "tuples=[[wait,cities]]")
    result = cli.json(*arguments)
    (heat,) = result["heat_maps"]
    assert heat["rows"] == ["0", "1", "2", "3+"]
    assert [row[0] for row in heat["values"]] == pytest.approx([-0.25, -0.25, -0.25, 0.75])
    assert [table["trained"] for table in result["tables"]] == pytest.approx([10 / 11, 0.25, 0])
    assert "wait \\ cities" in cli(*arguments).out


def test_bad_requests_are_refused(cli):
    assert "has no tables" in cli.refused("inspect", "leaf=hand")
    assert "has no tuple ['ore', 'wait']" in cli.refused("inspect", "tuples=[[ore,wait]]")
    assert "must end in .png" in cli.refused("inspect", "out=leaf.txt")


def test_what_counts_in_the_score_is_found_and_what_does_not_is_0(cli, tmp_path):
    layout = Layout([["ore", "wait"], ["cities", "points"], ["wood"]])
    weights = np.zeros(layout.size, np.int16)
    weights[layout.spans()["cities", "points"]] = np.tile(UNIT // 2 * np.arange(11), 5)
    weights[layout.spans()["wood",]] = UNIT
    save_leaf(TablesLeaf(layout, Rules(), weights), tmp_path / "mine.safetensors", {})
    result = cli.json("inspect", "leaf=mine.safetensors", "games=60")
    blank, telling, level = result["tables"]
    assert telling["loss"]["low"] > 0 and telling["shift"] > 0.05
    assert [blank["shift"], level["shift"]] == pytest.approx([0, 0])
    (first, points), *others = result["features"].items()
    assert first == "points" and points["shift"] > 0.05
    assert [each["shift"] for _, each in others] == pytest.approx([0] * 4)


def test_a_nets_inputs_are_ranked(cli):
    inputs = cli.json("inspect", "leaf=v1_neural", "games=2")["inputs"]
    assert inputs["trading"]["shift"] == 0 < inputs["points"]["shift"]
