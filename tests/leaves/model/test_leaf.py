import os
import pickle

import numpy as np
import pytest
from onnx_models import linear_leaf
from yardstick import v1_tables

import ntuple
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.file import load_leaf, save_leaf, shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.leaves.model.inputs import InputReader, input_names
from ntuple.leaves.positions import chances_of
from ntuple.players.builders import Builder
from ntuple.training.episodes import replay_episodes


@pytest.fixture(scope="module")
def positions():
    (episodes,) = replay_episodes(play_games(Rules(), [Builder("eta")] * 4, [3]))
    return episodes.positions


def test_the_score_is_the_models_and_with_init_that_leafs_too(positions):
    weights = {"knights": 0.5, "seat": -0.25}
    expected = UNIT * (0.5 * positions.states["knights"] - 0.25 * np.arange(4))
    assert (linear_leaf(weights, adds=False).scores(positions) == expected).all()
    leaf = linear_leaf(weights)
    assert (leaf.scores(positions) == expected + v1_tables().scores(positions)).all()
    one_by_one = Leaf.scores(leaf, positions)
    assert (one_by_one == leaf.scores(positions)).all()


def test_only_differences_between_seats_count_however_large_the_scores(positions):
    plain, raised = (linear_leaf({"knights": 1, "turn": slope}, adds=False) for slope in (0, 64))
    assert chances_of(raised.scores(positions)) == pytest.approx(
        chances_of(plain.scores(positions))
    )


def test_a_game_takes_its_win_chances_from_the_model():
    game = ntuple.new_game(leaf=linear_leaf({"seat": np.log(2)}, adds=False), depth=1)
    game.play_turn()
    assert game.win_chances() == pytest.approx(np.array([1, 2, 4, 8]) / 15, abs=1e-3)


def test_no_input_tells_a_rivals_hidden_cards(positions):
    """Seat 0's rivals and the deck keep their counts, but hold only the first kind of card."""
    states = positions.states.copy()
    for cards in (states["hand"][:, 1:], states["dev"][:, 1:], states["deck"]):
        cards[:] = sum(cards >> shift & 255 for shift in range(0, 40, 8))
    read = InputReader(input_names(), ())
    true, other = (
        read(each, v1_tables().scores(each)).reshape(len(states), 4, -1)
        for each in (positions, positions._replace(states=states))
    )
    assert (true[:, 0] == other[:, 0]).all()
    assert (true[:, 1] != other[:, 1]).any()


@pytest.mark.parametrize("fast", ["hand", "v1", "v1_neural"])
def test_it_survives_a_file_and_a_pickle(fast, positions, tmp_path):
    fast = HandLeaf() if fast == "hand" else shipped_leaf(fast)
    leaf = linear_leaf({"pips": 0.01, "leaf_score": -0.5}, fast)
    expected = leaf.scores(positions)
    save_leaf(leaf, tmp_path / "leaf", {})
    for copy in (load_leaf(tmp_path / "leaf"), pickle.loads(pickle.dumps(leaf))):
        assert (copy.sha256, copy.fast.sha256) == (leaf.sha256, fast.sha256)
        assert (copy.scores(positions) == expected).all()


@pytest.mark.skipif(
    not os.path.isdir("/proc/self/task"), reason="counts threads as Linux lists them"
)
def test_a_model_starts_no_thread(positions):
    linear_leaf({"pips": 1}).scores(positions)
    before = set(os.listdir("/proc/self/task"))
    linear_leaf({"pips": 2}).scores(positions)
    assert set(os.listdir("/proc/self/task")) <= before
