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
from ntuple.sources.functions import require_own
from ntuple.sources.inputs import CHECKSUM_DIGITS, UUID, read_once, stored_result
from ntuple.store.aliases import run_of_alias
from ntuple.store.model import LEAF_FILE as LEAF_FILE
from ntuple.store.model import holder_of_leaf
from ntuple.store.record import Run
from ntuple.store.store import Store, UnknownRun

HAND = "hand"
_PINNED = re.compile(rf"(.+)@([0-9a-f]{{{CHECKSUM_DIGITS}}})", re.DOTALL)


@dataclass(frozen=True)
class LeafSource:
    leaf: Leaf
    reference: str  # names this leaf from any folder, and after an alias or `default` has moved
    run: str | None = None

    @property
    def name(self) -> str:
        """The reference as people write it: a shipped leaf's is without its checksum."""
        return unpinned(self.reference)

    @property
    def label(self) -> str:
        return leaf_label(self.reference)


def leaf_in(source: LeafSource | None) -> Leaf | None:
    return source.leaf if source else None


def unpinned(reference: str) -> str:
    return pinned[1] if (pinned := _PINNED.fullmatch(reference)) else reference


def leaf_label(reference: str) -> str:
    """For a page that is sent to others, so it names no folder."""
    path = Path(unpinned(reference))
    name = path.parent.name if path.name == LEAF_FILE else reference  # in a bundle, its run
    return name[:8] if UUID.fullmatch(name) else path.name


def find_leaf(store: Store, reference: str, rules: Rules | None = None) -> LeafSource:
    """With `rules`, a shipped name stands for the leaf of that table, and the leaf must fit."""
    source = find_any_leaf(store, reference, rules)
    try:
        if rules:
            source.leaf.check_rules(rules)
    except UserError as error:
        raise UserError(f"The leaf {source.label} does not fit these rules. {error}") from error
    return source


def usual_leaf(rules: Rules, *names: str) -> LeafSource:
    """The first of these shipped leaves that can judge the game, or else `default` or `hand`."""
    for name in (*names, "default"):
        source = _built_in(name, rules)
        with suppress(UserError):
            source.leaf.check_rules(rules)
            return source
    return _built_in(HAND, rules)


def file_named(store: Store, reference: str) -> Path | None:
    """The file of that name, if there is one. A name that a run has too is refused."""
    path = os.path.expanduser(reference)
    if path not in store.files_read and not os.path.isfile(path):
        return None
    if os.sep not in path and "." not in path:
        with suppress(UnknownRun):
            raise _clash(
                reference, f"a file (./{reference})", f"a run ({store.find(reference).id})"
            )
    return Path(path).resolve()


def leaf_run(store: Store, run: Run) -> Run:
    """The run that holds the leaf: `run` itself, or the training that it ended with."""
    result = store.result(run)
    if LEAF_FILE in store.artifacts(holder := store.find(holder_of_leaf(run.id, result))).names():
        return holder
    if run.stage == "improve":
        first = unpinned(result["leaf"])
        raise UserError(f"Run {run.id} gained nothing, so its leaf is still {first}.")
    raise UserError(
        f"Run {run.id} is a `{run.stage}` run and made no leaf. Name a train or neural run."
    )


def features_of(leaf: Leaf) -> list[FunctionFeature]:
    """The user's own, from its tables up."""
    return [feature for part in reversed(leaf.parts()) for feature in part.own_features]


def check_trust(
    features: Sequence[FunctionFeature], store: Store, holder: str, *came_from: Path
) -> None:
    """Refuse users' features that may not run here, or that do not compile."""
    if features and not store.trust_code:
        functions = (feature.function for feature in features)
        require_own(functions, holder, (Path(str(store)), *came_from))
    for feature in features:
        feature.address()


def find_any_leaf(store: Store, reference: str, rules: Rules | None = None) -> LeafSource:
    """`rules` only choose among the shipped leaves of one name."""
    if reference == HAND or reference in SHIPPED:
        source = _built_in(reference, rules)
        _check_no_rival(store, reference, source)
        return source
    if path := file_named(store, reference):
        file = read_once(store, str(path))
        leaf = file.leaf if file and file.leaf else load_leaf(path)  # which says what is wrong
        return LeafSource(_trusted(store, leaf, path, f"The leaf {path}"), str(path))
    if pinned := _PINNED.fullmatch(reference):
        if pinned[1] not in SHIPPED:
            raise UserError(
                f"The leaf file {pinned[1]} has changed or gone since a run recorded it, with a "
                f"sha256 that starts with {pinned[2]}. Put that one back."
            )
        if (shipped := shipped_with_checksum(pinned[2])) is None:
            raise UserError(f"This version of ntuple does not ship the leaf {reference}.")
        return LeafSource(shipped, reference)
    try:
        run = store.finished(reference)
    except UnknownRun:
        raise UserError(
            f"No leaf '{reference}': it is not a file, nor a run in the store {store}. "
            "A leaf is hand, default, neural, a run or a leaf file."
        ) from None
    if run.stage in ("run", "improve"):
        return find_leaf(store, stored_result(store, run)["leaf"])
    path = store.artifacts(leaf_run(store, run)).path(LEAF_FILE)
    leaf = _trusted(store, load_leaf(path), path, f"The leaf of run {run.id}")
    return LeafSource(leaf, run.id, run.id)


def _built_in(name: str, rules: Rules | None) -> LeafSource:
    if name == HAND:
        return LeafSource(HandLeaf(), name)
    leaf = shipped_leaf(name, rules)
    return LeafSource(leaf, f"{name}@{leaf.sha256[:CHECKSUM_DIGITS]}")


def _check_no_rival(store: Store, name: str, source: LeafSource) -> None:
    built_in = f"a built-in leaf ({source.reference})"
    if (file := read_once(store, os.path.abspath(name))) and file.leaf:
        raise _clash(name, built_in, f"a leaf file (./{name})")
    if run := run_of_alias(store.backend, name):
        raise _clash(name, built_in, f"an alias ({run})")


def _clash(name: str, one: str, other: str) -> UserError:
    return UserError(f"'{name}' names both {one} and {other}. Write the one that you mean so.")


def _trusted(store: Store, leaf: Leaf, path: Path, holder: str) -> Leaf:
    check_trust(features_of(leaf), store, holder, path.resolve().parent)
    return leaf
