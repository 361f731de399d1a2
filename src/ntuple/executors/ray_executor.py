"""Batches as Ray tasks. A batch is a pure function, so one that was lost is simply played again.

The driver receives and stores every game, at about 8 ms for a batch of 230 ms, and then takes in
16 MB a second. Results are taken in order, a few batches ahead for each core, so a very slow node
holds up the rest, as does a dead one until Ray notices.
"""

import os
import pickle
import socket
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from functools import cache, lru_cache
from typing import Any

from ntuple.errors import UserError
from ntuple.executors.cores import usable_cores
from ntuple.executors.cpu_clock import counted, with_time
from ntuple.executors.interface import Batch, Result, Shared, in_order
from ntuple.executors.ray_connection import check_ray, connect
from ntuple.source_state import PACKAGE_FOLDER, checksum, files_in

_RETRIES = 8  # for a batch whose worker or node died; one that kills its workers must end the run


class RayExecutor:
    def __init__(self, address: str | None, workers: int | None) -> None:
        self.workers = workers or usable_cores()
        self._address = address or os.environ.get("RAY_ADDRESS") or None
        check_ray(self._address)

    def map(
        self, function: Callable[[Shared, Batch], Result], shared: Shared, batches: Iterable[Batch]
    ) -> Generator[Result, None, None]:
        connect(self._address, self.workers)
        import ray

        cores = int(ray.cluster_resources().get("CPU", 0))
        if not cores:
            raise UserError("The Ray cluster has no CPUs. Start a node that has some.")
        # Pickled by us, since Ray's own arrays arrive read-only and Numba would compile for those.
        job = ray.put(pickle.dumps((function, shared)))
        task, unfinished = _task(), set()

        def submit(batch: Batch) -> Future[tuple[bytes, float]]:
            # Inside a list, the job is not fetched again by a worker that has it already.
            reference = task.remote(_source_digest(), [job], pickle.dumps(batch))
            unfinished.add(reference)
            future = counted(reference.future())
            future.add_done_callback(lambda _: unfinished.discard(reference))
            return future

        try:
            for result, _ in in_order(submit, batches, cores):
                yield pickle.loads(result)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None)
            if isinstance(cause, UserError):
                raise cause from None
            if "failed to import" in str(error):
                raise UserError("A node cannot import ntuple. Install it on every node.") from error
            if cause is not None:  # a bug, with the traceback from its worker
                raise
            raise OSError(f"Ray could not finish a batch: {error}") from error
        finally:
            for reference in unfinished.copy():
                ray.cancel(reference)


@cache
def _task() -> Any:
    import ray

    return ray.remote(num_cpus=1, max_retries=_RETRIES)(_work)


def _work(drivers_digest: str, job: list[Any], batch: bytes) -> tuple[bytes, float]:
    if drivers_digest != _source_digest():
        raise UserError(
            f"The node {socket.gethostname()} has another version of ntuple, which may play "
            "differently. Install the same one on every node, and resume."
        )
    function, shared = _fetch(job[0])
    return with_time(pickle.dumps(function(shared, pickle.loads(batch))))


@lru_cache(maxsize=1)
def _fetch(job: Any) -> Any:
    import ray

    return pickle.loads(ray.get(job))


@cache
def _source_digest() -> str:
    return checksum(files_in(PACKAGE_FOLDER, ".py"))
