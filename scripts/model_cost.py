"""Games a CPU-second with a small ONNX net in every seat, at depth 1 without trades."""

import time

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.file import default_leaf
from ntuple.leaves.model.inputs import amount_names, input_names
from ntuple.leaves.model.leaf import ModelLeaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

UNITS, GAMES, CHOICES = 32, 200, 6
RULES = Rules(trading=False)


def random_net(inputs: int) -> bytes:
    """Its weights are small, so that the games are of the usual length."""
    random, shapes = np.random.default_rng(0), {"first": (inputs, UNITS), "last": (UNITS, 1)}
    graph = helper.make_graph(
        [
            helper.make_node("MatMul", ["x", "first"], ["sums"]),
            helper.make_node("Relu", ["sums"], ["hidden"]),
            helper.make_node("MatMul", ["hidden", "last"], ["y"]),
        ],
        "net",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["rows", inputs])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["rows", 1])],
        [
            numpy_helper.from_array(random.normal(0, 0.01, shape).astype(np.float32), name)
            for name, shape in shapes.items()
        ],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return model.SerializeToString()


for names in (amount_names()[:16], input_names()):
    onnx = random_net(len(names))
    leaf = ModelLeaf("net", onnx, tuple(names), (), default_leaf(), True, CHOICES, RULES)
    players = [Search(leaf, SearchSettings(depth=1))] * RULES.players
    play_games(RULES, players, range(2))
    started = time.process_time()
    play_games(RULES, players, range(GAMES))
    print(f"{len(names)} inputs: {GAMES / (time.process_time() - started):.0f} games a CPU-second")
