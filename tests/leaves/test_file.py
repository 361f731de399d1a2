import json
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file
from shipped import table_of

import ntuple
from ntuple.arena.play import play_games
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.file import OTHER_TABLES, SHIPPED, load_leaf, save_leaf, shipped_leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.players.builders import Builder

SECOND_RELEASE = {
    "default.2p@1906f71df1d2": "v2.2p",
    "default.2p15@9b3edc5aab60": "v2.2p15",
    "default.3p@393c4f5a4046": "v2.3p",
    "default@593fbbb6e236": "v2",
    "neural.2p@9f1fe625fdee": "v2_neural.2p",
    "neural.2p15@fe26048d0199": "v2_neural.2p15",
    "neural.3p@283ea62cb4eb": "v2_neural.3p",
    "neural@951eea5670c6": "v2_neural",
}


@pytest.fixture
def path(tmp_path):
    layout = Layout([["points", "wait"], ["ore"]], hex_windows=True)
    leaf = TablesLeaf(layout, Rules(players=3), np.arange(layout.size, dtype=np.int16))
    save_leaf(leaf, tmp_path / "leaf.safetensors", {"run": "é"})
    return tmp_path / "leaf.safetensors"


def rewrite(path, weights=None, **changes):
    with safe_open(path, "numpy") as file:
        header = json.loads(file.metadata()["ntuple.leaf"]) | changes
        weights = file.get_tensor("tables") if weights is None else weights
    save_file({"tables": weights}, path, {"ntuple.leaf": json.dumps(header)})


def test_a_file_holds_the_layout_rules_and_origin(path):
    leaf = load_leaf(path)
    assert leaf.layout == Layout([["points", "wait"], ["ore"]], hex_windows=True)
    assert (leaf.rules, leaf.origin) == (Rules(players=3), {"run": "é"})
    assert np.array_equal(leaf.weights, np.arange(leaf.layout.size))


def test_a_leaf_for_another_player_count_is_refused(path):
    with pytest.raises(UserError, match="trained for 3 players, and the game has 4"):
        load_leaf(path).check_rules(Rules())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-1],
        lambda data: data[:20],
        lambda data: b"",
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b"points", b"cities"),
    ],
)
def test_a_damaged_file_is_refused_by_name(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UserError, match=r"leaf\.safetensors is damaged"):
        load_leaf(path)


def test_weights_that_do_not_fit_the_layout_are_refused(path):
    rewrite(path, np.zeros(3, np.int16))
    with pytest.raises(UserError, match="the layout takes"):
        load_leaf(path)


@pytest.mark.parametrize("change", [{"format": 99}, {"features": {"points": 2}}])
def test_a_newer_file_is_refused(path, change):
    rewrite(path, **change)
    with pytest.raises(UserError, match="newer version"):
        load_leaf(path)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_leaf_says_how_it_was_made(name):
    leaf, card = shipped_leaf(name), SHIPPED[name].with_suffix(".md").read_text("utf-8")
    leaf.check_rules(table_of(name))
    assert leaf.origin["run"]
    assert leaf.sha256 in card and leaf.origin["run"] in card
    assert f"# {SHIPPED[name].name}" in card.splitlines()


def test_no_leaf_is_shipped_twice():
    files = set(SHIPPED.values())
    assert len({load_leaf(path).sha256 for path in files}) == len(files)


@pytest.mark.parametrize(("recorded", "name"), SECOND_RELEASE.items())
def test_a_name_that_the_second_release_recorded_finds_its_leaf(recorded, name):
    assert ntuple.load_leaf(recorded) is shipped_leaf(name)


@pytest.mark.parametrize(("table", "suffix"), OTHER_TABLES.items())
@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({}, "default"),
        ({"leaf": "neural"}, "neural"),
        ({"leaf": "v2"}, "v2"),
        ({"player": "champion"}, "neural"),
    ],
)
def test_a_shipped_leaf_follows_the_table_also_of_a_stored_game(
    table, suffix, keys, name, tmp_path
):
    rules, path = Rules(*table), tmp_path / "game.parquet"
    play_games(rules, [Builder()] * rules.players, [0]).write(path)
    chosen, named = (
        ntuple.load_game(path, turn=9, **each) for each in (keys, {"leaf": f"{name}.{suffix}"})
    )
    assert chosen.win_chances() == named.win_chances()


def test_the_shipped_leaves_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.values()) < 20_000_000


def test_a_file_of_format_2_keeps_its_values():
    """Three hidden layers, and a user's feature in the tables and the net. Never rewrite it."""
    fixtures = Path(__file__).parents[1] / "fixtures"
    facts = json.loads((fixtures / "leaf-2" / "net.json").read_text())
    leaf = ntuple.load_leaf(fixtures / "leaf-2" / "net.safetensors", trust_code=True)
    game = ntuple.load_game(fixtures / "0.1.0" / "net_game.parquet", turn=facts["turn"], leaf=leaf)
    assert leaf.sha256 == facts["sha256"]
    assert game.win_chances() == pytest.approx(facts["chances"], abs=1e-9)
