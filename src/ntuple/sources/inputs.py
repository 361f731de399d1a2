"""What a config names: runs, by UUID, and files, by absolute path.

A command reads each file once. A run records its checksum and keeps a copy of a leaf file, so
nothing that happens to the file afterwards changes what the run stands for.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ntuple.configs.bots import distrust
from ntuple.configs.migration import migrated_run
from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf
from ntuple.leaves.interface import Leaf
from ntuple.store.artifacts import Artifacts, file_sha256
from ntuple.store.record import Run
from ntuple.store.store import Store

UUID = re.compile("[0-9a-f]{32}")
CHECKSUM_DIGITS = 12  # of a leaf, after the @ in a reference
FILES = "files.json"  # the checksum of each file outside the store that a run reads
COPIES = "inputs"
_NOT_LEAVES = ("model", "jsettlers")  # the keys that name other files


@dataclass(frozen=True)
class InputFile:
    sha256: str  # of a leaf's weights, or of any other file's bytes
    leaf: Leaf | None = None
    content: bytes = b""  # of a leaf


def read_once(store: Store, path: str) -> InputFile | None:
    """None if there is no such file."""
    if path not in store.files_read and os.path.isabs(path) and os.path.isfile(path):
        try:
            leaf = load_leaf(Path(path))
            store.files_read[path] = InputFile(leaf.sha256, leaf, Path(path).read_bytes())
        except UserError:
            store.files_read[path] = InputFile(file_sha256(Path(path)))
    return store.files_read.get(path)


def runs_in(store: Store, config: Mapping[str, Any]) -> dict[str, str]:
    """The first key that names each."""
    keys: dict[str, str] = {}
    for key, value in config.items():
        for run in filter(UUID.fullmatch, texts_in(value)):
            keys.setdefault(run, key)
    return {run: key for run, key in keys.items() if store.has(run)}


def files_in(store: Store, config: Mapping[str, Any]) -> dict[str, InputFile]:
    return {text: file for text in texts_in(config) if (file := read_once(store, text))}


def keep_files(artifacts: Artifacts, files: Mapping[str, InputFile]) -> None:
    if not files or artifacts.intact(FILES):
        return
    for path, file in files.items():
        if file.leaf:
            artifacts.write_bytes(_copy_name(path, file.sha256), file.content)
    checksums = {path: file.sha256 for path, file in files.items()}
    artifacts.write_text(FILES, json.dumps(checksums, indent=1, sort_keys=True))


def recorded_files(artifacts: Artifacts) -> dict[str, str]:
    return json.loads(artifacts.read_text(FILES)) if FILES in artifacts.names() else {}


def moved_files(store: Store, run: Run) -> dict[str, str]:
    """For each of a run's files that has changed or gone, the reference that stands for it now.

    That is the run's copy, or else the path with its checksum, which `find_leaf` holds it to.
    """
    artifacts, moved = store.artifacts(run), {}
    for path, sha256 in recorded_files(artifacts).items():
        if (file := read_once(store, path)) and file.sha256 == sha256:
            continue
        if artifacts.intact(copy := _copy_name(path, sha256)):
            moved[path] = str(artifacts.path(copy).resolve())
        elif path not in map(store.config(run).get, _NOT_LEAVES):
            moved[path] = f"{path}@{sha256[:CHECKSUM_DIGITS]}"
    return moved


def stored_config(store: Store, run: Run) -> dict[str, Any]:
    """It means today what it meant when it was stored. Its bots play only with `trust_code`."""
    config = renamed(migrated_run(run.stage, store.config(run)), moved_files(store, run))
    if not store.trust_code:
        distrust(config, f"Run {run.id}")
    return config


def stored_result(store: Store, run: Run) -> dict[str, Any]:
    return renamed(store.result(run), moved_files(store, run))


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(each)


def renamed(value: Any, names: Mapping[str, str]) -> Any:
    """A copy in which each of `names`, where it is a whole text or key, has its new name."""
    if isinstance(value, Mapping):
        return {renamed(key, names): renamed(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [renamed(each, names) for each in value]
    return names.get(value, value) if isinstance(value, str) else value


def _copy_name(path: str, sha256: str) -> str:
    return f"{COPIES}/{sha256[:CHECKSUM_DIGITS]}/{Path(path).name}"
