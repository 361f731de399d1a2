"""The parts of the cache folder that no installed version seems to use any more.

The folder may hold other things too. A file is ours only if it starts with its own checksum.
"""

import os
import re
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ntuple.compiler.disk import cache_root, load

_COMPILED = re.compile(r"(\w+)-[0-9a-f]{16}")  # a module, and a hash of its code
_REMEMBERED = re.compile(r"([^-]+)-.*[0-9a-f]{16}\.\w+-\d+")  # a kind, a hash and the Python
_DAY_SECONDS = 86_400


@dataclass(frozen=True)
class OldCache:
    path: Path
    bytes: int


def old_caches(days: float, delete: bool) -> list[OldCache]:
    """Those not read or written for so long. The last used of each kind stays, however old."""
    root = cache_root()
    old, limit = [], time.time() - days * _DAY_SECONDS
    for paths in _kinds(root) if root else ():
        last_use = {path: _last_use(path) for path in paths}
        for path in sorted(paths, key=last_use.__getitem__)[:-1]:
            if last_use[path] < limit and (sizes := _our_files(path)):
                old.append(OldCache(path, sum(sizes.values())))
                if delete:
                    _remove(path, list(sizes))
    return sorted(old, key=lambda each: each.path)


def _kinds(root: Path) -> list[list[Path]]:
    """The entries, in groups of those that take each other's place."""
    kinds = defaultdict(list)
    for folder in root.iterdir():
        if folder.is_symlink() or not folder.is_dir():
            continue
        if module := _COMPILED.fullmatch(folder.name):
            kinds[module[1]].append(folder)
        elif folder.name in ("versions", "stores", "headlines"):
            for path in folder.iterdir():
                if (key := _REMEMBERED.fullmatch(path.name)) and path.is_file():
                    kinds[f"{folder.name}/{key[1]}"].append(path)
    return list(kinds.values())


def _files(entry: Path) -> list[Path]:
    paths = entry.glob("*") if entry.is_dir() else [entry]
    return [path for path in paths if path.is_file() and not path.is_symlink()]


def _last_use(entry: Path) -> float:
    try:
        files = [file.stat() for file in _files(entry)]
    except FileNotFoundError:  # another process is at work in it
        return time.time()
    return max((max(file.st_atime, file.st_mtime) for file in files), default=0)


def _our_files(entry: Path) -> dict[Path, int]:
    """With their sizes."""
    sizes = {}
    for file in _files(entry):
        with suppress(FileNotFoundError, PermissionError):
            before = file.stat()
            is_ours = load(file) is not None
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # this look is no use
            if is_ours:
                sizes[file] = before.st_size
    return sizes


def _remove(entry: Path, files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)
    with suppress(OSError):  # it was a file, or holds someone else's
        entry.rmdir()
