"""Spread short batches of work over cores, and get the results back in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol, TypeVar

Shared = TypeVar("Shared")
Batch = TypeVar("Batch")
Result = TypeVar("Result")

_BATCHES_AHEAD = 4  # for each worker: enough to ride out a slow batch, few enough to bound memory
_POLL_SECONDS = 0.2


class Executor(Protocol):
    workers: int  # on this machine

    def map(
        self, function: Callable[[Shared, Batch], Result], shared: Shared, batches: Iterable[Batch]
    ) -> Generator[Result, None, None]:
        """Yield `function(shared, batch)` for each batch, in order.

        Batches are drawn only a little ahead of the results taken. So that other machines can do
        the work, `function` is a pure module-level function, and what is large goes in `shared`.
        """
        ...


class ThreadExecutor:
    """For functions that release the GIL."""

    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or usable_cores()

    def map(
        self, function: Callable[[Shared, Batch], Result], shared: Shared, batches: Iterable[Batch]
    ) -> Generator[Result, None, None]:
        pool = ThreadPoolExecutor(self.workers)
        try:
            yield from in_order(lambda b: pool.submit(function, shared, b), batches, self.workers)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def in_order(
    submit: Callable[[Batch], Future[Result]], batches: Iterable[Batch], workers: int
) -> Iterator[Result]:
    """Submit enough batches to keep so many workers busy, and yield each result in its turn."""
    pending: deque[Future[Result]] = deque()
    for batch in batches:
        pending.append(submit(batch))
        if len(pending) >= workers * _BATCHES_AHEAD:
            yield _result(pending.popleft())
    while pending:
        yield _result(pending.popleft())


def interruptibly(work: Callable[[], Result]) -> Result:
    """Call `work` on another thread, so that Ctrl-C need not wait for compiled code or LLVM."""
    pool = ThreadPoolExecutor(1)
    try:
        return _result(pool.submit(work))
    finally:
        pool.shutdown(wait=False)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _result(future: Future[Result]) -> Result:
    # A signal that the system hands to a worker thread does not wake an untimed wait.
    while not future.done():
        wait([future], timeout=_POLL_SECONDS)
    return future.result()
