"""A new kind of leaf is one class and one entry, since no other code asks what kind a leaf is."""

import ast
from pathlib import Path

import pytest

import ntuple
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.kinds import KINDS

PACKAGE = Path(ntuple.__file__).parent
NAMES = {HandLeaf.kind, *KINDS}
CLASSES = {HandLeaf.__name__, *(path.partition(":")[2] for path in KINDS.values())}


def mentions(node, names):
    """As a text or as a class."""
    found = (getattr(each, "id", getattr(each, "value", None)) for each in ast.walk(node))
    return any(isinstance(each, str) and each in names for each in found)


def is_kind(node):
    return isinstance(node, ast.Attribute) and node.attr == "kind"


def asks_for_a_kind(node):
    match node:
        case ast.Call(ast.Attribute(attr="part")):
            return True
        case ast.Call(ast.Name("isinstance" | "issubclass"), [_, tested]):
            return mentions(tested, CLASSES)
        case ast.MatchClass(tested):
            return mentions(tested, CLASSES)
        case ast.Compare(left, _, others):
            has_kind = any(map(is_kind, (left, *others)))
            return mentions(node, CLASSES) or (has_kind and mentions(node, NAMES))
        case ast.Match(subject, cases):
            return is_kind(subject) and any(mentions(case.pattern, NAMES) for case in cases)
        case ast.Dict(keys):
            return sum(mentions(key, NAMES) for key in keys if key) > len(NAMES) / 2
    return False


def questions(text):
    return sorted({node.lineno for node in ast.walk(ast.parse(text)) if asks_for_a_kind(node)})


@pytest.mark.parametrize(
    "code",
    [
        'leaf.kind == "net"',
        'init.kind not in ("tables", "net")',
        "fast.kind == ModelLeaf.kind",
        "type(leaf) is HandLeaf",
        'leaf.part("model")',
        "isinstance(leaf, NetLeaf | TablesLeaf)",
        '{"tables": a, "net": b, "model": c}[leaf.kind]',
        'match leaf.kind:\n    case "hand": pass',
    ],
)
def test_each_way_to_ask_is_noticed(code):
    assert questions(code) == [1]


def test_nothing_outside_leaves_and_training_asks_what_kind_a_leaf_is():
    """Where this fails, give `Leaf` a method for what the caller wants to know."""
    asking = [
        f"{path.relative_to(PACKAGE)}:{line}"
        for path in sorted(PACKAGE.rglob("*.py"))
        if path.relative_to(PACKAGE).parts[0] not in ("leaves", "training")
        for line in questions(path.read_text("utf-8"))
    ]
    assert not asking, "\n".join(asking)
