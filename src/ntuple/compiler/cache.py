"""Where a module's compiled code is kept.

Numba's own cache notices a change to a function's file but not to its callees or constants in
other files. So each module gets a folder named after every source that it can reach.
"""

import hashlib
import os
import re
import sys
import tempfile
from functools import cache
from pathlib import Path

import numba
import numpy as np
from numba.core import caching

_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (ntuple[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _imported_files(source: Path) -> frozenset[Path]:
    modules = set()
    for package, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        modules |= {package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))}
    files = (_SOURCE_ROOT / f"{module.replace('.', '/')}.py" for module in modules)
    return frozenset(file for file in files if file.is_file())


def reachable_sources(source: Path) -> list[Path]:
    """The file, and each file of this package that it imports, directly or not."""
    reached, waiting = {source}, [source]
    while waiting:
        new = _imported_files(waiting.pop()) - reached
        reached |= new
        waiting += new
    return sorted(reached)


@cache
def _cache_root() -> Path | None:
    user_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    root = Path(os.environ.get("NTUPLE_CACHE_DIR") or Path(user_cache) / "ntuple")
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return None
    return root


@cache
def cache_folder(source: Path) -> Path | None:
    """The folder for this module's compiled code, or None where nothing can be kept."""
    root = _cache_root()
    if root is None or not source.is_file():
        return None
    toolchain = (sys.version, numba.__version__, np.__version__, os.getenv("NUMBA_BOUNDSCHECK"))
    digest = hashlib.sha256(repr(toolchain).encode())
    for file in reachable_sources(source):
        digest.update(file.read_bytes())
    return root / f"{source.stem}-{digest.hexdigest()[:16]}"


class FolderLocator(caching.UserProvidedCacheLocator):
    """Numba's locator adds the source's path, so that each copy of the package compiles anew."""

    def get_cache_path(self) -> str:
        return str(Path(super().get_cache_path()).parent)
