"""What a store holds that nothing needs, and its removal.

Records change first, under the store's lock, and files go afterwards. So a removal that is killed
leaves only files that the next one finds.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from enum import StrEnum

from ntuple.store.backend import artifact_folder
from ntuple.store.failures import explained
from ntuple.store.model import LEAF_FILE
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
    with explained(backend.tracking_uri):
        with backend.lock if delete else nullcontext():
            unneeded = list(_unneeded(store.runs(deleted_too=True), backend.aliases().values()))
            for run, reason in unneeded if delete else ():
                _mark(store, run, reason)
        found = [_with_files(store, *each) for each in unneeded]
        found = [each for each in found if each.files or each.reason is Reason.DEAD]
        for each in found if delete else ():
            _remove_files(store, each)
    return found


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


def _mark(store: Store, run: Run, reason: Reason) -> None:
    if reason is Reason.DEAD:
        store.backend.writer().delete_run(run.id)
    elif reason is Reason.REJECTED and not run.pruned:
        store.add_tags(run, {Tag.PRUNED.value: LEAF_FILE})


def _with_files(store: Store, run: Run, reason: Reason) -> Garbage:
    sizes = store.backend.sizes(run.id)
    if reason is Reason.REJECTED:
        sizes = {LEAF_FILE: sizes[LEAF_FILE]} if LEAF_FILE in sizes else {}
    # On a server, an empty file is all that a user who may not delete can leave.
    return Garbage(run, reason, sizes if any(sizes.values()) else {})


def _remove_files(store: Store, garbage: Garbage) -> None:
    folder = artifact_folder(store.backend, garbage.run.id)
    for name in garbage.files:
        store.backend.delete(garbage.run.id, name)
    with suppress(FileNotFoundError):
        if garbage.reason is Reason.REJECTED:
            (folder / LEAF_FILE).unlink()
        else:
            shutil.rmtree(folder.parent)
