"""What a stored config or result names: runs, by UUID, and files, by absolute path."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf
from ntuple.store.artifacts import Artifacts, file_sha256

_FILES = "files.json"  # the checksum of each file outside the store that a run reads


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


def checksum_of(path: str) -> str | None:
    """Of a leaf's weights, or of any other file's bytes. None if there is no such file."""
    if not (os.path.isabs(path) and os.path.isfile(path)):
        return None
    try:
        return load_leaf(Path(path)).sha256
    except UserError:
        return file_sha256(Path(path))


def record_files(artifacts: Artifacts, config: Mapping[str, Any]) -> None:
    files = {text: found for text in set(texts_in(config)) if (found := checksum_of(text))}
    if files:
        artifacts.write_text(_FILES, json.dumps(files, indent=1, sort_keys=True))


def recorded_files(artifacts: Artifacts) -> dict[str, str]:
    return json.loads(artifacts.read_text(_FILES)) if _FILES in artifacts.names() else {}
