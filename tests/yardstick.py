"""The first release's tables: a good leaf that is fast, and never changes."""

from ntuple.leaves.file import shipped_leaf


def v1_tables():
    return shipped_leaf("v1")
