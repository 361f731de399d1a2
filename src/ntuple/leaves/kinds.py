"""The kinds of leaf that a file can hold."""

from pkgutil import resolve_name

from ntuple.leaves.interface import LearnedLeaf, Unknown

KINDS = {
    "tables": "ntuple.leaves.tables.leaf:TablesLeaf",
    "net": "ntuple.leaves.net.leaf:NetLeaf",
    "model": "ntuple.leaves.model.leaf:ModelLeaf",
}
"""By name, so that a kind's module is imported only when such a leaf is opened."""


def leaf_class(kind: str) -> type[LearnedLeaf]:
    if kind not in KINDS:
        raise Unknown(f"the kind {kind!r}")
    return resolve_name(KINDS[kind])
