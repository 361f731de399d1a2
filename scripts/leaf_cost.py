"""What each kind of leaf costs, in every seat at depth 1 without trades, against the tables `v1`.

Usage: .venv/bin/python scripts/leaf_cost.py [LEAF_FILE ...]

The leaves take turns on the same seeds.
"""

import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ntuple.arena.play import play_games
from ntuple.arena.seeds import split
from ntuple.compiler.user_function import UserFunction
from ntuple.game.rules import Rules
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.file import load_leaf, shipped_leaf
from ntuple.leaves.interface import Leaf
from ntuple.leaves.model.inputs import amount_names, input_names
from ntuple.leaves.model.leaf import ModelLeaf
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

UNITS, GAMES, BATCH, CHOICES = 32, 600, 100, 6
SHIPPED, COPIED = ("v1", "v1_neural", "default", "neural"), ("points", "site_1", "city_need")
RULES = Rules(trading=False)
COPIES = Path(__file__).parents[1] / "tests" / "own_features.py"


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


def with_copy(tables: TablesLeaf, name: str) -> TablesLeaf:
    """The same tables, with a user's copy of a shipped feature in its place."""
    function = UserFunction("copies", name, COPIES.read_text("utf-8"))
    own = [FunctionFeature(name, FEATURES[name].edges, function)]
    return replace(tables, layout=replace(tables.layout, own=own))


def main(files: list[str]) -> None:
    tables = shipped_leaf("v1")
    assert isinstance(tables, TablesLeaf)
    leaves: dict[str, Leaf] = {name: shipped_leaf(name) for name in SHIPPED}
    leaves |= {file: load_leaf(Path(file)) for file in files}
    leaves |= {f"v1 with a copy of {name}": with_copy(tables, name) for name in COPIED}
    for names in (amount_names()[:16], input_names()):
        model = ModelLeaf(
            "net", random_net(len(names)), (*names,), (), tables, True, CHOICES, RULES
        )
        leaves[f"ONNX with {len(names)} inputs"] = model

    seatings = {
        name: [Search(leaf, SearchSettings(depth=1))] * RULES.players
        for name, leaf in leaves.items()
    }
    for players in seatings.values():
        play_games(RULES, players, range(2))  # compiles
    seconds: Counter[str] = Counter()
    for seeds in split(range(GAMES), BATCH):
        for name, players in seatings.items():
            started = time.process_time()
            play_games(RULES, players, seeds)
            seconds[name] += time.process_time() - started
    for name, spent in seconds.items():
        print(f"{name}: {GAMES / spent:.0f} games a CPU-second, {spent / seconds['v1']:.2f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
