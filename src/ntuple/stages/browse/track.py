"""Count cards through an event log."""

import io
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, cast

from pydantic import Field
from rich.console import Console
from rich.constrain import Constrain

from ntuple.belief.events import Event
from ntuple.belief.log import LogError, read_events
from ntuple.belief.summary import Summary, summarise
from ntuple.belief.tracker import Tracker, advance
from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.report.tracker_live import live_view
from ntuple.report.tracker_view import tracker_view
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session

STANDARD_STREAM = "-"
_MOST_WORLDS = 1_000_000


class TrackConfig(Config):
    log: Reference
    max_worlds: Annotated[int, Field(ge=0, le=_MOST_WORLDS)]


def track(config: TrackConfig, session: Session) -> Summary:
    follower = _Follower(config.max_worlds)
    screen = Console(stderr=True, markup=False, emoji=False, highlight=False)
    live = config.log == STANDARD_STREAM and screen.is_terminal
    with (
        _open_log(config.log) as source,
        live_view(follower.summary, screen) if live else nullcontext(threading.Lock()) as lock,
    ):
        for line, event in read_events(source):
            with lock:
                follower.take(line, event)
    summary = follower.summary()
    if summary is None:
        raise LogError(1, "the log is empty; its first event must be start")
    return summary


class _Follower:
    def __init__(self, max_worlds: int) -> None:
        self._max_worlds = max_worlds
        self._tracker: Tracker | None = None
        self._summary: Summary | None = None

    def take(self, line: int, event: Event) -> None:
        # An event that fails leaves the tracker in pieces, which must not be summarised.
        tracker, self._tracker = self._tracker, None
        self._tracker = advance(tracker, line, event, self._max_worlds)

    def summary(self) -> Summary | None:
        if self._tracker and not (self._summary and self._summary.events == self._tracker.events):
            self._summary = summarise(self._tracker)
        return self._summary


@contextmanager
def _open_log(log: str) -> Iterator[io.BufferedReader]:
    if log == STANDARD_STREAM:
        if sys.stdin is None:
            raise UserError("log=- reads standard input, which is closed.")
        yield cast(io.BufferedReader, sys.stdin.buffer)
        return
    try:
        source = Path(log).expanduser().open("rb")
    except OSError as error:
        raise UserError(f"Cannot read the log {log}: {error.strerror}.") from error
    with source:
        yield source


def _show(summary: Summary, console: Console) -> None:
    width = shutil.get_terminal_size().columns if console.is_terminal else None
    console.print(Constrain(tracker_view(summary), width))


COMMAND = Command(TrackConfig, track, _show)
