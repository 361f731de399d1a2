"""The cache folder: files that save time, and that are made again if they are lost or damaged."""

import hashlib
import os
import sys
import tempfile
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

_CHECKSUM_BYTES = 32


@cache
def cache_root() -> Path | None:
    """None where nothing can be kept."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    root = Path(os.environ.get("NTUPLE_CACHE_DIR") or Path(user_cache) / "ntuple").absolute()
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root


def load(path: Path) -> bytes | None:
    """What `save` wrote there, or None if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return data if hashlib.sha256(data).digest() == checksum else None


def save(path: Path, data: bytes) -> None:
    """Any number of processes may do this at once. On a full disk it does nothing."""
    draft = path.with_name(f".{uuid.uuid4().hex}")
    with suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def remembered(folder: str, key: str, work: Callable[[], str]) -> str:
    """The text that `work` gives. The key must tell all that it depends on, but for Python."""
    root = cache_root()
    if root is None:
        return work()
    path = root / folder / f"{key}.{sys.implementation.cache_tag}"
    if (data := load(path)) is None:
        save(path, data := work().encode())
    return data.decode()
