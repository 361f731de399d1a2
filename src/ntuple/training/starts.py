"""Where a training starts, and the defaults that follow from that."""

from collections.abc import Mapping, Sequence
from typing import Any

from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.interface import Leaf
from ntuple.leaves.net.inputs import OWN, inputs_in
from ntuple.leaves.net.leaf import NetLeaf, blank_tables
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.origin import steps_of
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.training.net.settings import Shape


def rules_to_train_on(init: Leaf, name: str) -> Rules:
    if not isinstance(init, TablesLeaf | NetLeaf):
        raise UserError(
            f"init={name} is neither tables nor a net, so it cannot be trained on. "
            "`ntuple run preset=quick` makes a first leaf."
        )
    return init.rules


def needs_a_net(init: Leaf) -> bool:
    """Whether only the learner of nets can go on from it."""
    return isinstance(init, NetLeaf)


def tables_defaults(init: Leaf | None) -> dict[str, Any]:
    return shipped_config(".", "_start")["more_tables" if init else "new_tables"]


def share_of_new_games(init: Leaf, games: int) -> float:
    """Among all that the leaf will have learned from, as far as its file tells."""
    steps = steps_of(init)[0].values()
    before = sum(step.get("games", 0) for step in steps if step.get("stage") == "selfplay")
    return games / (games + before)


def net_defaults(init: Leaf | None) -> dict[str, Any]:
    starts = shipped_config(".", "_start")
    if not isinstance(init, NetLeaf):
        return starts["new_net"]
    return starts["more_net"] | {
        "net": {"inputs": [*init.net.inputs, OWN], "layers": init.net.widths}
    }


def filled(given: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """`given`, with a default in place of each null."""
    values = dict(given)
    for key, default in defaults.items():
        if values.get(key) is None:
            values[key] = default
        elif isinstance(default, Mapping):
            values[key] = filled(values[key], default)
    return values


def tables_start(init: Leaf | None, name: str) -> TablesLeaf | None:
    if init is None or isinstance(init, TablesLeaf):
        return init
    raise UserError(f"init={name} is not a leaf of tables. Name a train run or its file.")


def grown(
    layout: Layout, tuples: Sequence[Sequence[str]], windows: bool, own: Sequence[FunctionFeature]
) -> Layout:
    """The layout with more tuples. A feature of `own` takes the place of one with its name."""
    new = [names for names in tuples if tuple(names) not in layout.tuples]
    return Layout([*layout.tuples, *new], layout.hex_windows or windows, [*layout.own, *own])


def net_start(
    init: Leaf | None, name: str, rules: Rules, shape: Shape, own: Sequence[FunctionFeature]
) -> tuple[TablesLeaf, NetWeights | None]:
    """The tables under the net, and its first weights."""
    read = inputs_in(shape.inputs, own)
    if not read:
        raise UserError("net.inputs is empty. Name a group, such as net.inputs=[measures].")
    if init is None or isinstance(init, TablesLeaf):
        return init or blank_tables(rules), None
    if not isinstance(init, NetLeaf):
        raise UserError(f"init={name} has no weights. Name tables or a net, or leave it out.")
    if init.net.widths != shape.layers:
        raise UserError(f"init={name} has the layers {init.net.widths}. Leave net.layers out.")
    if dropped := [each for each in init.net.inputs if each not in read]:
        raise UserError(
            f"init={name} reads {len(dropped)} inputs that net.inputs leaves out, such as "
            f"{dropped[0]}. A net that goes on training can gain inputs, but not lose any."
        )
    return init.tables, init.net
