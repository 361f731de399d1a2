"""What every executor offers: short batches of work are spread out, and come back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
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


def in_order(
    submit: Callable[[Batch], Future[Result]], batches: Iterable[Batch], workers: int
) -> Iterator[Result]:
    """Submit enough batches to keep so many workers busy, and yield each result in its turn."""
    pending: deque[Future[Result]] = deque()
    for batch in batches:
        pending.append(submit(batch))
        if len(pending) >= workers * _BATCHES_AHEAD:
            yield result_of(pending.popleft())
    while pending:
        yield result_of(pending.popleft())


def result_of(future: Future[Result]) -> Result:
    # A signal that the system hands to a worker thread does not wake an untimed wait.
    while not future.done():
        wait([future], timeout=_POLL_SECONDS)
    return future.result()
