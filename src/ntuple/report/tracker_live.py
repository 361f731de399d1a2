"""A tracker's view that updates in place while events arrive."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.live import Live
from rich.text import Text

from ntuple.belief.summary import Summary
from ntuple.report.tracker_view import tracker_view

_REFRESHES_PER_SECOND = 4


@contextmanager
def live_view(latest: Callable[[], Summary | None], console: Console) -> Iterator[threading.Lock]:
    """Another thread calls `latest`, but never while the lock that this yields is held.

    The view is cleared at a normal end, and stays on the screen after an error or Ctrl-C.
    """
    lock = threading.Lock()

    def render() -> RenderableType:
        with lock:
            summary = latest()
        return tracker_view(summary) if summary else Text("Waiting for the start event.")

    with Live(
        console=console,
        get_renderable=render,
        refresh_per_second=_REFRESHES_PER_SECOND,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as live:
        yield lock
        live.transient = True
