"""Games in worker processes, since Catanatron holds the GIL and draws from the global `random`."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any, TypeVar

from pebble import ProcessExpired

from ntuple.executors.cpu_clock import counted, with_time
from ntuple.executors.processes import new_pool, received

Result = TypeVar("Result")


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
    pool = new_pool(min(workers, len(seeds)), play)
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                seed = waiting.popleft()
                running[counted(pool.schedule(_play_seed, [seed]))] = seed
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
        return future.result()[0]
    except BrokenProcessPool:
        raise  # no game's fault: the workers cannot start
    except ProcessExpired as death:
        return Crash(f"The worker process died with exit code {death.exitcode}.")
    except Exception as error:
        return Crash(getattr(error, "traceback", repr(error)))


def _play_seed(seed: int) -> Any:
    return with_time(received()(seed))
