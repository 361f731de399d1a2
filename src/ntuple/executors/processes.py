"""Batches in processes of this machine, for work that holds the GIL.

The pool is Pebble's. That of `concurrent.futures` cannot stop work that has begun.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from functools import cache
from itertools import chain, islice
from multiprocessing import parent_process
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any

from pebble import ProcessExpired, ProcessPool

from ntuple.errors import UserError
from ntuple.executors.cpu_clock import counted, with_time
from ntuple.executors.interface import Batch, Result, Shared, in_order
from ntuple.executors.threads import ThreadExecutor

_pickled: bytes  # in a worker


class ProcessExecutor(ThreadExecutor):
    def map(
        self, function: Callable[[Shared, Batch], Result], shared: Shared, batches: Iterable[Batch]
    ) -> Generator[Result, None, None]:
        batches = iter(batches)
        first = list(islice(batches, self.workers))
        if len(first) < 2:  # a process takes seconds to start
            yield from super().map(function, shared, chain(first, batches))
            return
        pool = new_pool(len(first), (function, shared))
        try:
            for result, _ in in_order(
                lambda batch: counted(pool.schedule(_work, [batch])),
                chain(first, batches),
                len(first),
            ):
                yield result
        except ProcessExpired as death:
            raise UserError(
                f"A worker process died with exit code {death.exitcode} while a bot played. "
                "With workers=1 the bot runs in this process, where a debugger can see why."
            ) from None
        finally:
            pool.stop()
            pool.join()


def new_pool(workers: int, shared: object) -> ProcessPool:
    """In each of its processes, `received()` gives what is shared."""
    # As bytes, or each process would import all that it needs before the next could start.
    return ProcessPool(workers, 0, _begin, [pickle.dumps(shared)], _Context())


@cache
def received() -> Any:
    return pickle.loads(_pickled)


def _work(batch: object) -> Any:
    function, shared = received()
    return with_time(function(shared, batch))


def _begin(pickled: bytes) -> None:
    global _pickled
    _pickled, sys.stdout = pickled, sys.stderr  # whatever a user's function prints is no result
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


class _Process(SpawnProcess):
    def start(self) -> None:
        # Python reads the variable as it starts, and `spawn` takes no environment.
        outside = os.environ.get("PYTHONHASHSEED")
        os.environ["PYTHONHASHSEED"] = "0"
        # Nor is the user's script to be run again there.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = script
            del os.environ["PYTHONHASHSEED"]
            if outside is not None:
                os.environ["PYTHONHASHSEED"] = outside


class _Context(SpawnContext):
    Process = _Process
