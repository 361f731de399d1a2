"""From what a user calls a leaf (a built-in name, a run or a file) to the leaf itself."""

from dataclasses import dataclass
from pathlib import Path

from ntuple.errors import UserError
from ntuple.leaves.file import SHIPPED, load_leaf, shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.store.record import Run
from ntuple.store.store import Store, UnknownRun

LEAF_FILE = "leaf.safetensors"  # the artifact of every run that makes a leaf
_KINDS: dict[type[Leaf], str] = {HandLeaf: "hand", TablesLeaf: "tables", NetLeaf: "net"}


@dataclass(frozen=True)
class LeafSource:
    leaf: Leaf
    reference: str  # names this leaf from any folder, and after an alias has moved
    run: str | None = None

    @property
    def label(self) -> str:
        return self.run[:8] if self.run else Path(self.reference).name

    @property
    def kind(self) -> str:
        return _KINDS[type(self.leaf)]

    def as_input(self, role: str) -> dict[str, str]:
        return {self.run: role} if self.run else {}


def find_leaf(store: Store, reference: str) -> LeafSource:
    if reference == "hand":
        return LeafSource(HandLeaf(), reference)
    if reference in SHIPPED:
        return LeafSource(shipped_leaf(reference), reference)
    path = Path(reference).expanduser()
    if path.is_file():
        return LeafSource(load_leaf(path), str(path.resolve()))
    try:
        named = store.finished(reference)
    except UnknownRun:
        raise UserError(
            f"No leaf '{reference}': it is not a file, nor a run in the store {store}. "
            "A leaf is hand, default, neural, a run or a leaf file."
        ) from None
    run = leaf_run(store, named)
    return LeafSource(load_leaf(store.artifacts(run).path(LEAF_FILE)), run.id, run.id)


def leaf_run(store: Store, run: Run) -> Run:
    """The run that holds the leaf: `run` itself or, for a pipeline, its last training."""
    if LEAF_FILE in store.artifacts(run).names():
        return run
    if run.stage == "run":
        return store.finished(store.result(run)["leaf"])
    raise UserError(
        f"Run {run.id} is a `{run.stage}` run and made no leaf. Name a train or neural run."
    )
