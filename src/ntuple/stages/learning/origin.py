"""What a leaf file says about how it was made: enough to make it again with no store.

The origin is the step of the run that made the leaf. Its `ancestors` are the steps of its own line,
oldest first: each earlier training and its games. Its `others` are the steps behind any other leaf
that took part, as a teacher or as a player of those games. A long value of their configs, such as a
layout, stands once in `shared`, and a step's own `shared` gives its place there by key.
"""

import hashlib
import json
import platform
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf
from ntuple.leaves.interface import Header, Leaf
from ntuple.stages.framework.leaf_source import LEAF_FILE, LeafSource
from ntuple.stages.framework.references import checksum_of, recorded_files, renamed
from ntuple.stages.framework.stored import stored_config
from ntuple.stages.framework.versions import Version
from ntuple.store.record import Run, Status, Tag
from ntuple.store.store import Store

Steps = dict[str, Header]  # by the UUID of their runs
_SHARED_FROM = 60  # characters


def leaf_origin(store: Store, run: Run, data: Sequence[Run], init: LeafSource | None) -> Header:
    line, others = steps_of(init.leaf) if init else ({}, {})
    known = line | others
    for source in data:
        line[source.id] = known[source.id] = _step(store, source, known)
    own = _step(store, run, known)
    if Version.NET_LEARNING in run.versions:  # a net's weights depend on these too
        own["platform"] = f"torch {metadata.version('torch')} on {platform.machine()}"
    shared: dict[str, int] = {}
    ancestors = [_packed(step, shared) for step in line.values()]
    rest = [_packed(step, shared) for id, step in known.items() if id not in line]
    return {**own, "ancestors": ancestors, "others": rest, "shared": [*map(json.loads, shared)]}


def steps_of(leaf: Leaf) -> tuple[Steps, Steps]:
    """Those of its own line, which ends with the leaf's own step, and the others."""
    own = {**getattr(leaf, "origin", {}), "sha256": leaf.sha256}
    ancestors, others = own.pop("ancestors", []), own.pop("others", [])
    shared = own.pop("shared", [])
    return _unpacked([*ancestors, own], shared), _unpacked(others, shared)


def config_checksum(config: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()[:16]


def _packed(step: Header, shared: dict[str, int]) -> Header:
    """It adds to `shared`, which has the place of each value by its JSON."""
    config, places = dict(step.get("config", {})), {}
    for key in [*config]:
        text = json.dumps(config[key], sort_keys=True)
        if isinstance(config[key], dict) and len(text) >= _SHARED_FROM:
            places[key] = shared.setdefault(text, len(shared))
            del config[key]
    return step | {"config": config, "shared": places} if places else step


def _unpacked(steps: Sequence[Header], shared: Sequence[Any]) -> Steps:
    found = {}
    for step in map(dict, steps):
        if places := step.pop("shared", None):
            step["config"] = step["config"] | {key: shared[at] for key, at in places.items()}
        if "run" in step:
            found[step["run"]] = step
    return found


def _step(store: Store, run: Run, known: Steps) -> Header:
    """It adds the steps behind this one to `known`. A leaf file is named by its run."""
    for source in sorted(run.inputs.keys() - known.keys()):
        with suppress(UserError):  # a leaf is still worth having if part of its past has gone
            _add_run(store, store.finished(source), known)
    files = recorded_files(store.artifacts(run))
    runs = {path: id for path in files if (id := _run_of_file(path, files[path], known))}
    config = renamed(stored_config(store, run), runs)
    finished = run.status is Status.FINISHED
    return {
        **(store.result(run) if finished else {}),
        "run": run.id,
        "stage": run.stage,
        "name": run.name,
        "engine": run.tags.get(Tag.ENGINE),
        "versions": run.versions,
        "code": run.code,
        "seconds": round(run.seconds if finished else time.time() - run.started_ms / 1000, 1),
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


def _run_of_file(path: str, sha256: str, known: Steps) -> str | None:
    def find() -> str | None:
        return next((id for id, step in known.items() if step.get("sha256") == sha256), None)

    if not find() and checksum_of(path) == sha256:
        with suppress(UserError):  # it is no leaf
            _add_leaf(load_leaf(Path(path)), known)
    return find()
