"""The origin of a new leaf, from the runs and the leaves behind it."""

import platform
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata

from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf
from ntuple.leaves.interface import Header, Leaf
from ntuple.leaves.origin import Steps, config_checksum, origin_of, steps_of
from ntuple.sources.inputs import moved_files, read_once, recorded_files, renamed
from ntuple.sources.leaves import LEAF_FILE, LeafSource
from ntuple.stages.framework.job import Job
from ntuple.store.record import Run, Status
from ntuple.store.store import Store


def leaf_origin(job: Job, data: Sequence[Run], init: LeafSource | None) -> Header:
    store = job.store
    line, others = steps_of(init.leaf) if init else ({}, {})
    known = line | others
    for source in data:
        line[source.id] = known[source.id] = _step(store, source, known)
    own = _step(store, store.find(job.run.id), known)
    own["cpu_seconds"] = job.run.cpu.read().exact
    if "device" in own["config"]:  # a net's weights depend on these too
        own["platform"] = f"torch {metadata.version('torch')} on {platform.machine()}"
    return origin_of(own, line, {id: step for id, step in known.items() if id not in line})


def _step(store: Store, run: Run, known: Steps) -> Header:
    """It adds the steps behind this one to `known`. A leaf file is named by its run."""
    for source in sorted(run.inputs.keys() - known.keys()):
        with suppress(UserError):  # a leaf is still worth having if part of its past has gone
            _add_run(store, store.finished(source), known)
    files, moved = recorded_files(store.artifacts(run)), moved_files(store, run)
    for path in files:
        if (file := read_once(store, moved.get(path, path))) and file.leaf:
            _add_leaf(file.leaf, known)
    makers = {step.get("sha256"): id for id, step in reversed(known.items())}
    runs = {path: makers[sha256] for path, sha256 in files.items() if sha256 in makers}
    config = renamed(store.config(run), runs)
    finished = run.status is Status.FINISHED
    return {
        **(store.result(run) if finished else {}),
        "run": run.id,
        "stage": run.stage,
        "name": run.name,
        "engine": run.engine,
        "code": run.code,
        "seconds": round(run.seconds if finished else time.time() - run.started_ms / 1000, 1),
        "cpu_seconds": run.own_cpu.exact,
        "config": config,
        "config_sha256": config_checksum(config),
        "files": {path: files[path] for path in files if path not in runs},
    }


def _add_run(store: Store, run: Run, known: Steps) -> None:
    artifacts = store.artifacts(run)
    if LEAF_FILE in artifacts.names():
        _add_leaf(load_leaf(artifacts.path(LEAF_FILE)), known)
    else:
        known[run.id] = _step(store, run, known)


def _add_leaf(leaf: Leaf, known: Steps) -> None:
    for steps in steps_of(leaf):
        known |= {id: step for id, step in steps.items() if id not in known}
