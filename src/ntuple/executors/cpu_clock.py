"""The CPU time of this process, and of all that work for it.

The system counts a child's time only once it has ended, and knows nothing of other machines. So a
worker sends its time with each result, and any other program is watched from outside.
"""

import threading
import time
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

_lock = threading.Lock()
_received = 0.0  # from workers
_sent = 0.0  # as a worker
_watches: list["Watch"] = []


def cpu_seconds() -> float:
    """It never goes back."""
    return time.process_time() + _received + sum(watch.read() for watch in _watches)


def with_time(result: Result) -> tuple[Result, float]:
    """In a worker: a result, and the time since the last one or since the worker started."""
    global _sent
    before, _sent = _sent, cpu_seconds()
    return result, _sent - before


def counted(future: Future[tuple[Result, float]]) -> Future[tuple[Result, float]]:
    """The time that it brings counts, even if nobody takes its result."""
    future.add_done_callback(_receive)
    return future


def _receive(future: Future[Any]) -> None:
    global _received
    if not future.cancelled() and future.exception() is None:
        with _lock:
            _received += future.result()[1]


class Watch(AbstractContextManager["Watch"]):
    """Counts a program, and those that it starts. End it before the program is killed."""

    def __init__(self, pid: int) -> None:
        self._pid, self._seconds, self._ended = pid, 0.0, False
        _watches.append(self)

    def read(self) -> float:
        if not self._ended:
            import psutil

            with suppress(psutil.Error):  # one has gone, so the last reading stands
                program = psutil.Process(self._pid)
                times = [each.cpu_times() for each in (program, *program.children(recursive=True))]
                seconds = sum(
                    t.user + t.system + t.children_user + t.children_system for t in times
                )
                self._seconds = max(self._seconds, seconds)
        return self._seconds

    def end(self) -> None:
        self.read()
        self._ended = True

    def __exit__(self, *error: object) -> None:
        self.end()
