"""Notices and progress, on standard error."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import rich.progress

from ntuple.report.terminal import inert, plain_console

_SECONDS_BETWEEN_LINES = 10
_PATIENT_SECONDS = 4
_PACE_SECONDS = 3600  # over which the pace is taken; one block of slow games can take minutes


class Progress:
    """A bar on a terminal; elsewhere, such as in a log file, a line now and then."""

    def __init__(self, quiet: bool = False) -> None:
        self._console = plain_console(width=None, stderr=True, quiet=quiet, soft_wrap=True)

    def say(self, message: str) -> None:
        self._console.print(message)

    @contextmanager
    def if_slow(self, message: str) -> Iterator[None]:
        """Say `message` only if the block keeps the user waiting."""
        timer = threading.Timer(_PATIENT_SECONDS, self.say, [message])
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    @contextmanager
    def task(
        self, label: str, total: int, unit: str, done: int = 0
    ) -> Iterator[Callable[[int], None]]:
        """Yields a function to call with each amount of work done."""
        bar = rich.progress.Progress(
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.completed:,}/{task.total:,} " + unit, markup=False),
            rich.progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            speed_estimate_period=_PACE_SECONDS,
            redirect_stdout=False,
        )
        task = bar.add_task(inert(label), total=total, completed=done)
        if self._console.is_terminal:
            with bar:
                yield lambda amount: bar.advance(task, amount)
            return
        last_line = time.monotonic()

        def advance(amount: int) -> None:
            nonlocal last_line
            bar.advance(task, amount)
            state = bar.tasks[0]
            if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES and not state.finished:
                last_line = time.monotonic()
                left = f", {duration(state.time_remaining)} left" if state.time_remaining else ""
                self.say(f"{label}: {state.completed:,}/{total:,} {unit}{left}")

        yield advance


def duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.1f} s"
