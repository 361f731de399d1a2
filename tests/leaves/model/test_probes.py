from dataclasses import replace

import numpy as np
import pytest
from onnx_models import linear_leaf, model_of

from ntuple.arena.play import play_games
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.model.probes import probe_model
from ntuple.players.builders import Builder
from ntuple.training.episodes import replay_episodes

CONSTANTS = {
    **{"slope": np.float32(0.8), "bias": np.float32(-4), "small": np.float32(0.01)},
    **{"zero": np.float32(0), "first": np.array([0])},
    **{"by_position": np.array([-1, 4]), "column": np.array([-1, 1])},
}
LOG_ODDS = [("Mul", ["x", "slope"], "a"), ("Add", ["a", "bias"], "z")]
SOUND = {
    "log-odds": [("Identity", ["z"], "y")],
    "always 0": [("Mul", ["z", "zero"], "y")],
    "small and positive": [("Mul", ["x", "small"], "y")],
    "the logarithm of a chance": [("Sigmoid", ["z"], "p"), ("Log", ["p"], "y")],
}
FAULTY = {
    "would not repeat": [
        [("RandomNormalLike", ["z"], "n"), ("Mul", ["n", "small"], "m"), ("Add", ["z", "m"], "y")]
    ],
    "must score each row alone": [
        [("ReduceMean", ["z"], "m"), ("Sub", ["z", "m"], "y")],
        [("CumSum", ["z", "first"], "y")],
        [
            ("Reshape", ["z", "by_position"], "seats"),
            ("LogSoftmax", ["seats"], "chances"),
            ("Reshape", ["chances", "column"], "y"),
        ],
    ],
    "seems to give a chance": [[("Sigmoid", ["z"], "y")], [("HardSigmoid", ["z"], "y")]],
}


@pytest.fixture(scope="module")
def positions():
    (episodes,) = replay_episodes(play_games(Rules(), [Builder("eta")] * 4, range(2)))
    return episodes.positions


def leaf_of(nodes, adds):
    data = model_of([*LOG_ODDS, *nodes], CONSTANTS, ["rows", 1]).SerializeToString()
    return replace(linear_leaf({"points": 1}, adds=adds), onnx=data)


@pytest.mark.parametrize("adds", [False, True])
def test_only_faulty_models_are_refused_and_each_with_its_cause(positions, adds):
    for nodes in SOUND.values():
        probe_model(leaf_of(nodes, adds), positions)
    for cause, models in FAULTY.items():
        for nodes in models:
            with pytest.raises(UserError, match=f"^The model linear.onnx .*{cause}"):
                probe_model(leaf_of(nodes, adds), positions)


def test_a_small_bounded_score_may_correct_a_leaf_but_not_stand_alone(positions):
    nodes = [("Sigmoid", ["z"], "p"), ("Mul", ["p", "small"], "y")]
    probe_model(leaf_of(nodes, adds=True), positions)
    with pytest.raises(UserError, match="a chance"):
        probe_model(leaf_of(nodes, adds=False), positions)
