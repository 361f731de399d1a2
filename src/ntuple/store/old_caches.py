"""The parts of the cache folder that no installed version seems to use any more."""

import re
import shutil
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ntuple.compiler.disk import cache_root

_COMPILED = re.compile(r"(\w+)-[0-9a-f]{16}")  # a module, and a hash of its code
_REMEMBERED = ("versions", "stores")
_DAY_SECONDS = 86_400


@dataclass(frozen=True)
class OldCache:
    path: Path
    bytes: int


def old_caches(days: float, delete: bool) -> list[OldCache]:
    """Those not read or written for so long. The last used of each kind stays, however old."""
    root = cache_root()
    if root is None:
        return []
    kinds = defaultdict(list)
    for path in root.iterdir():
        if (module := _COMPILED.fullmatch(path.name)) and path.is_dir() and not path.is_symlink():
            kinds[module[1]].append(path)
    for folder in _REMEMBERED:
        for path in (root / folder).glob("*-*"):
            kinds[f"{folder}/{path.name.partition('-')[0]}"].append(path)

    old, limit = [], time.time() - days * _DAY_SECONDS
    for paths in kinds.values():
        *earlier, _ = sorted((*_use_of(path), path) for path in paths)
        old += [OldCache(path, size) for used, size, path in earlier if used < limit]
    for each in old if delete else ():
        if each.path.is_dir():
            shutil.rmtree(each.path, ignore_errors=True)
        else:
            each.path.unlink(missing_ok=True)
    return sorted(old, key=lambda each: each.path)


def _use_of(path: Path) -> tuple[float, int]:
    """When it was last read or written, and its size."""
    try:
        files = [file.lstat() for file in (path.iterdir() if path.is_dir() else [path])]
        times = [max(file.st_atime, file.st_mtime) for file in files]
        return max(times, default=path.stat().st_mtime), sum(file.st_size for file in files)
    except FileNotFoundError:  # another process is at work in it
        return time.time(), 0
