"""Batches on threads of this process."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor

from ntuple.executors.cores import usable_cores
from ntuple.executors.interface import Batch, Result, Shared, in_order, result_of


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


def interruptibly(work: Callable[[], Result]) -> Result:
    """Call `work` on another thread, so that Ctrl-C need not wait for compiled code or LLVM."""
    pool = ThreadPoolExecutor(1)
    try:
        return result_of(pool.submit(work))
    finally:
        pool.shutdown(wait=False)
