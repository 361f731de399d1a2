"""Compiled code on disk.

Numba's own cache notices a change to a function's file but not to its callees or constants in
other files. So each module gets a folder named after the code of every source that it can reach.
"""

import hashlib
import inspect
import os
import pickle
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from ntuple.compiler.disk import cache_root, load, save
from ntuple.compiler.sources import outline, reachable_sources

_listeners: list[Callable[[], None]] = []


@cache
def cache_folder(source: Path) -> Path | None:
    """The folder for this module's compiled code, or None where nothing can be kept."""
    root = cache_root()
    if root is None or not source.is_file():
        return None
    libraries = [library.__version__ for library in (llvmlite, numba, np)]
    toolchain = (sys.version, libraries, os.getenv("NUMBA_BOUNDSCHECK"))
    code = sorted((file.name, outline(file).digest) for file in reachable_sources(source))
    return root / f"{source.stem}-{_digest(toolchain, code)}"


@contextmanager
def on_compiling(listener: Callable[[], None]) -> Iterator[None]:
    """Within the block, call `listener` whenever a kernel is not in the cache, on any thread."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


class KernelCache(caching.NullCache):
    """One file for each signature of a function, so that processes share no index."""

    def __init__(self, function: Any) -> None:
        self._function = function
        self._source = Path(inspect.getfile(function))
        self._folder = cache_folder(self._source)  # now, before anyone can edit the sources

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self._path(signature, context.codegen())
        if path and (data := load(path)):
            # Numba's own cache would first import all of its compiler, and SciPy's linear algebra.
            rtsys.initialize(context)
            return compiler.CompileResult._rebuild(context, *pickle.loads(data))
        self._announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        path = self._path(signature, compiled.codegen)
        # Code with dynamic globals holds addresses of this process.
        if path and not compiled.library.has_dynamic_globals:
            # The annotated listing is larger than the code, and only a debugger reads it.
            save(path, serialize.dumps(compiled._replace(type_annotation=None)._reduce()))

    def kept(self, signature: Any, context: Any, make: Callable[[], Any]) -> Any:
        """What `make` gives for the function as a part of others, made only once."""
        path = self._path(("part", signature), context.codegen())
        if path and (data := load(path)):
            return pickle.loads(data)
        self._announce()
        part = make()
        if path:
            save(path, serialize.dumps(part))
        return part

    def _announce(self) -> None:
        if self._source.is_file():
            for listener in _listeners.copy():
                listener()

    def _path(self, signature: Any, codegen: Any) -> Path | None:
        if self._folder is None:
            return None
        function, code = self._function, self._function.__code__
        # Unlike its line, a function's rank in the file outlives a new comment.
        rank = bisect_left(outline(self._source).function_lines, code.co_firstlineno)
        closure = serialize.dumps([cell.cell_contents for cell in function.__closure__ or ()])
        identity = (function.__module__, rank, code.co_code, closure)
        key = _digest(identity, str(signature), codegen.magic_tuple())
        return self._folder / f"{function.__name__.strip('<>')}-{key}"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
