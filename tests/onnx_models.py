"""Small ONNX models, written node by node."""

import numpy as np
import pytest
from yardstick import v1_tables

from ntuple.game.rules import Rules
from ntuple.leaves.model.leaf import ModelLeaf

onnx = pytest.importorskip("onnx")
helper, FLOAT = onnx.helper, onnx.TensorProto.FLOAT


def model_of(nodes, constants, input_shape, outputs=("y",), input_type=FLOAT):
    """The nodes lead from x to the outputs."""
    graph = helper.make_graph(
        [helper.make_node(kind, reads, [writes]) for kind, reads, writes in nodes],
        "test",
        [helper.make_tensor_value_info("x", input_type, input_shape)],
        [helper.make_tensor_value_info(name, input_type, None) for name in outputs],
        [onnx.numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def linear(weights, rows="rows", then="Identity"):
    """x @ weights, and then one more operation."""
    nodes = [("MatMul", ["x", "w"], "z"), (then, ["z"], "y")]
    return model_of(nodes, {"w": np.array(weights, np.float32)}, [rows, len(weights)])


def linear_leaf(weights, fast=None, adds=True, own=(), then="Identity"):
    """`weights` are by input."""
    data = linear(list(weights.values()), then=then).SerializeToString()
    fast = fast or v1_tables()
    rules = getattr(fast, "rules", Rules())
    return ModelLeaf("linear.onnx", data, tuple(weights), tuple(own), fast, adds, 6, rules)
