"""What a store holds that nothing needs, and its removal.

It removes only files that a run wrote. A removal that is killed leaves what the next one finds.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import PurePosixPath

from ntuple.store.active import CONFIG
from ntuple.store.artifacts import MANIFEST, DamagedArtifact
from ntuple.store.atomic import DRAFT
from ntuple.store.backend import artifact_folder
from ntuple.store.failures import explained
from ntuple.store.model import LEAF_FILE, MODEL_FILE
from ntuple.store.record import Run, Status, Tag
from ntuple.store.store import Store

_DEAD = (Status.INTERRUPTED, Status.KILLED, Status.FAILED)


class Reason(StrEnum):
    DEAD = "dead"  # its files go, and its record is deleted as MLflow deletes one
    DELETED = "deleted"  # its files go
    REJECTED = "rejected"  # its weights go, and its record is marked


@dataclass(frozen=True)
class Garbage:
    run: Run
    reason: Reason
    files: dict[str, int]  # their sizes, by name


def collect(store: Store, delete: bool) -> list[Garbage]:
    """Oldest first. Without `delete` it changes nothing."""
    backend = store.backend
    if delete and not (backend.remote or store.runs(deleted_too=True)):
        return []  # the lock would make a folder
    # A full disk has no room to change a record until files have gone. But the lock does not
    # hold back other machines, so on a server the record goes first.
    steps = (_mark, _remove_files) if backend.remote else (_remove_files, _mark)
    with explained(backend.tracking_uri), backend.lock if delete else nullcontext():
        unneeded = _unneeded(store.runs(deleted_too=True), backend.aliases().values())
        found = [_with_files(store, run, reason) for run, reason in unneeded]
        for step in steps if delete else ():
            for garbage in found:
                step(store, garbage)
    return [each for each in found if each.files or each.reason is Reason.DEAD]


def _unneeded(runs: list[Run], aliased: Iterable[str]) -> Iterator[tuple[Run, Reason]]:
    named = set(aliased)
    needed = _needed(runs, named)
    prunable = _rejected([run for run in runs if run.id in needed], named)
    for run in runs:
        if not run.readable:
            continue
        if run.id not in needed:
            yield run, Reason.DELETED if run.deleted else Reason.DEAD
        elif run.id in prunable and run.status is Status.FINISHED and not run.deleted:
            yield run, Reason.REJECTED


def _needed(runs: list[Run], named: set[str]) -> set[str]:
    """Results, running stages and aliased runs, with all that they were made from."""
    needs = {run.id: [*run.inputs] for run in runs}
    running = {run.id for run in runs if run.status is Status.RUNNING}
    for run in runs:  # oldest first, so a parent comes before its children
        if run.parent in running:  # it may yet take up a stage that it had begun
            running.add(run.id)
    kept = {run.id for run in runs if not (run.deleted or run.status in _DEAD)}
    needed = kept | running | named
    waiting = [*needed]
    while waiting:
        for source in needs.get(waiting.pop(), ()):
            if source not in needed:
                needed.add(source)
                waiting.append(source)
    return needed


def _rejected(needed: list[Run], named: set[str]) -> set[str]:
    """The candidates that nothing has used but the finished improvements that rejected them."""
    judges = defaultdict[str, set[str]](set)
    for run in needed:
        if run.stage == "improve" and run.status is Status.FINISHED:
            gates = {source for source, role in run.inputs.items() if role == "gate"} - named
            for source, role in run.inputs.items():
                if role == "rejected":
                    judges[source] |= {run.id, *gates}
    prunable = judges.keys() - named
    for run in needed:
        for source, role in run.inputs.items():
            if source in prunable and (run.id not in judges[source] or role == "accepted"):
                prunable.remove(source)
    return prunable


def _with_files(store: Store, run: Run, reason: Reason) -> Garbage:
    sizes = store.backend.sizes(run.id)
    if reason is Reason.REJECTED:
        written = {LEAF_FILE}
    else:
        drafts = (name for name in sizes if PurePosixPath(name).name.startswith(DRAFT))
        listed = _listed(store, run) if sizes.get(MANIFEST) else []
        written = {MANIFEST, MODEL_FILE, LEAF_FILE, *drafts, *listed}
    sizes = {name: size for name, size in sizes.items() if name in written}
    # On a server, an empty file is all that a user who may not delete can leave.
    return Garbage(run, reason, sizes if any(sizes.values()) else {})


def _listed(store: Store, run: Run) -> list[str]:
    """By its manifest, whether or not that is still the one that the run was sealed with."""
    try:
        return store.artifacts(replace(run, status=Status.FAILED)).names()
    except DamagedArtifact:
        return []


def _mark(store: Store, garbage: Garbage) -> None:
    run = garbage.run
    if garbage.reason is Reason.DEAD:
        store.backend.writer().delete_run(run.id)
    elif garbage.reason is Reason.REJECTED and not run.pruned:
        store.add_tags(run, {Tag.PRUNED.value: LEAF_FILE})


def _remove_files(store: Store, garbage: Garbage) -> None:
    if not garbage.files:
        return
    folder = artifact_folder(store.backend, garbage.run.id)
    # The config goes first, so that nobody resumes half a run. The manifest goes last, since it
    # tells the next removal which files are the run's.
    for name in sorted(garbage.files, key=lambda name: (name != CONFIG, name == MANIFEST)):
        store.backend.delete(garbage.run.id, name)
        (folder / name).unlink(missing_ok=True)
    for inner, _, _ in os.walk(folder.parent, topdown=False):
        with suppress(OSError):  # it is not empty
            os.rmdir(inner)
