"""Games in worker processes, since Catanatron holds the GIL and draws from the global `random`.

`concurrent.futures` would not do: one dead process breaks its whole pool, and work that has begun
cannot be stopped.
"""

import multiprocessing
import os
import signal
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Crash:
    reason: str


def play_seeds(
    play: Callable[[int], Result], seeds: Iterable[int], workers: int
) -> Generator[tuple[int, Result | Crash], None, None]:
    """Yield each seed with `play(seed)` as it ends. `play` is pickled once for each process."""
    waiting = deque(seeds)
    busy: dict[Any, _Worker] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                worker = _Worker(play)
                busy[worker.pipe] = worker
                worker.begin(waiting.popleft())
            for pipe in wait(list(busy)):
                worker = busy[pipe]
                seed, result = worker.seed, worker.result()
                # A crash may have left the process in any state.
                if waiting and not isinstance(result, Crash):
                    worker.begin(waiting.popleft())
                else:
                    busy.pop(pipe).stop()
                yield seed, result
    finally:
        for worker in busy.values():
            worker.stop()


class _Worker:
    def __init__(self, play: Callable[[int], Any]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        # Python reads the variable as it starts, and `spawn` takes no environment.
        outside = os.environ.get("PYTHONHASHSEED")
        os.environ["PYTHONHASHSEED"] = "0"
        try:
            self._process.start()
        finally:
            del os.environ["PYTHONHASHSEED"]
            if outside is not None:
                os.environ["PYTHONHASHSEED"] = outside
        far_end.close()
        self._send(play)

    def begin(self, seed: int) -> None:
        self.seed = seed
        self._send(seed)

    def result(self) -> Any:
        try:
            return self.pipe.recv()
        except (EOFError, ConnectionError):
            self._process.join()
            return Crash(f"The worker process died with exit code {self._process.exitcode}.")

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _send(self, message: Any) -> None:
        with suppress(ConnectionError):  # `result` reports the death
            self.pipe.send(message)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    with suppress(EOFError, ConnectionError):  # the parent is gone
        play = pipe.recv()
        while True:
            seed = pipe.recv()
            try:
                result = play(seed)
            except Exception:
                result = Crash(traceback.format_exc())
            pipe.send(result)
