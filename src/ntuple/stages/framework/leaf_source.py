"""From what a user calls a leaf (a built-in name, a run or a file) to the leaf itself."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.file import SHIPPED, load_leaf, shipped_leaf, shipped_with_checksum
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.stages.framework.function_source import require_own
from ntuple.store.model import LEAF_FILE as LEAF_FILE
from ntuple.store.record import Run
from ntuple.store.store import Store, UnknownRun

_CHECKSUM_DIGITS = 12
_PINNED = re.compile(rf"([\w.]+)@([0-9a-f]{{{_CHECKSUM_DIGITS}}})")


@dataclass(frozen=True)
class LeafSource:
    leaf: Leaf
    reference: str  # names this leaf from any folder, and after an alias or `default` has moved
    run: str | None = None

    @property
    def name(self) -> str:
        """The reference as people write it: a shipped leaf's is without its checksum."""
        pinned = _PINNED.fullmatch(self.reference)
        return pinned[1] if pinned else self.reference

    @property
    def label(self) -> str:
        return self.run[:8] if self.run else Path(self.name).name

    @property
    def kind(self) -> str:
        return self.leaf.kind

    def as_input(self, role: str) -> dict[str, str]:
        return {self.run: role} if self.run else {}


def find_leaf(store: Store, reference: str, rules: Rules | None = None) -> LeafSource:
    """With `rules`, `default` and `neural` stand for the leaves of that table."""
    if reference == "hand":
        return LeafSource(HandLeaf(), reference)
    if reference in SHIPPED:
        leaf = shipped_leaf(reference, rules)
        return LeafSource(leaf, f"{reference}@{leaf.sha256[:_CHECKSUM_DIGITS]}")
    if (pinned := _PINNED.fullmatch(reference)) and pinned[1] in SHIPPED:
        if (shipped := shipped_with_checksum(pinned[2])) is None:
            raise UserError(f"This version of ntuple does not ship the leaf {reference}.")
        return LeafSource(shipped, reference)
    path = Path(reference).expanduser()
    if os.path.isfile(path):  # unlike Path.is_file, it takes a name that is too long for a file
        return LeafSource(_open(store, path, f"The leaf {path}"), str(path.resolve()))
    try:
        named = store.finished(reference)
    except UnknownRun:
        raise UserError(
            f"No leaf '{reference}': it is not a file, nor a run in the store {store}. "
            "A leaf is hand, default, neural, a run or a leaf file."
        ) from None
    if named.stage == "improve":
        return find_leaf(store, store.result(named)["leaf"])
    run = leaf_run(store, named)
    stored = _open(store, store.artifacts(run).path(LEAF_FILE), f"The leaf of run {run.id}")
    return LeafSource(stored, run.id, run.id)


def usual_leaf(store: Store, rules: Rules, *names: str) -> LeafSource:
    """The first of these shipped leaves that can judge the game, or else `default` or `hand`."""
    for name in (*names, "default"):
        with suppress(UserError):
            (source := find_leaf(store, name, rules)).leaf.check_rules(rules)
            return source
    return find_leaf(store, "hand")


def check_trust(
    features: Sequence[FunctionFeature], store: Store, holder: str, *came_from: Path
) -> None:
    """Refuse users' features that may not run here, or that do not compile."""
    if features and not store.trust_code:
        functions = (feature.function for feature in features)
        require_own(functions, holder, (Path(str(store)), *came_from))
    for feature in features:
        feature.address()


def _open(store: Store, path: Path, holder: str) -> Leaf:
    leaf = load_leaf(path)
    features = [feature for part in leaf.parts() for feature in part.own_features]
    check_trust(features, store, holder, path.resolve().parent)
    return leaf


def leaf_run(store: Store, run: Run) -> Run:
    """The run that holds the leaf: `run` itself or, the training that it ended with."""
    if LEAF_FILE in store.artifacts(run).names():
        return run
    if run.stage == "run":
        return store.finished(store.result(run)["leaf"])
    if run.stage == "improve":
        best = find_leaf(store, run.id)
        if best.run is None:
            raise UserError(f"Run {run.id} gained nothing, so its leaf is still {best.name}.")
        return store.finished(best.run)
    raise UserError(
        f"Run {run.id} is a `{run.stage}` run and made no leaf. Name a train or neural run."
    )
