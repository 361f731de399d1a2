"""Games in worker processes, since Catanatron holds the GIL and draws from the global `random`.

The pool is Pebble's. That of `concurrent.futures` breaks when one process dies, and cannot stop
work that has begun.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

Result = TypeVar("Result")

_play: Callable[[int], Any]  # in a worker


@dataclass(frozen=True)
class Crash:
    reason: str


def play_seeds(
    play: Callable[[int], Result], seeds: Sequence[int], workers: int
) -> Generator[tuple[int, Result | Crash], None, None]:
    """Yield each seed with `play(seed)` as it ends. `play` is sent once to each process.

    A seed that crashes is played once more, in case chance was the cause, as when memory ran out.
    """
    waiting, retried = deque(seeds), set()
    running: dict[Future, int] = {}
    # As bytes, or each process would import all that `play` needs before the next could start.
    pool = ProcessPool(min(workers, len(seeds)), 0, _receive, [pickle.dumps(play)], _Context())
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                seed = waiting.popleft()
                running[pool.schedule(_play_seed, [seed])] = seed
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                seed, result = running.pop(future), _result(future)
                if isinstance(result, Crash) and seed not in retried:
                    retried.add(seed)
                    waiting.appendleft(seed)
                else:
                    yield seed, result
    finally:
        pool.stop()
        pool.join()


def _result(future: Future) -> Any:
    try:
        return future.result()
    except BrokenProcessPool:
        raise  # no game's fault: the workers cannot start
    except ProcessExpired as death:
        return Crash(f"The worker process died with exit code {death.exitcode}.")
    except Exception as error:
        return Crash(getattr(error, "traceback", repr(error)))


class _Process(SpawnProcess):
    def start(self) -> None:
        # Python reads the variable as it starts, and `spawn` takes no environment.
        outside = os.environ.get("PYTHONHASHSEED")
        os.environ["PYTHONHASHSEED"] = "0"
        try:
            super().start()
        finally:
            del os.environ["PYTHONHASHSEED"]
            if outside is not None:
                os.environ["PYTHONHASHSEED"] = outside


class _Context(SpawnContext):
    Process = _Process


def _receive(play: bytes) -> None:
    sys.stdout = sys.stderr  # whatever a user's function prints is no result
    global _play
    _play = pickle.loads(play)


def _play_seed(seed: int) -> Any:
    return _play(seed)
