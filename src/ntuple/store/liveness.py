"""Tell a run that is being worked on from one whose process died. MLflow calls both running.

The worker holds a file lock, which the system frees however the process ends. Other machines
that share a server cannot see that lock, so there the worker also leaves a heartbeat.
"""

import hashlib
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ntuple.errors import UserError
from ntuple.store.backend import Backend
from ntuple.store.record import Run, Tag

_HEARTBEAT_SECONDS = 30
_SILENT_SECONDS = 180
_PROBE_SECONDS = 1  # longer than `is_alive` holds a lock


def is_alive(backend: Backend, run: Run) -> bool:
    if backend.remote and run.tags.get(Tag.HOST) != _host(backend):
        last_sign = float(run.tags.get(Tag.HEARTBEAT, run.started_ms / 1000))
        return time.time() - last_sign < _SILENT_SECONDS
    path = _lock_path(backend, run.id)
    if not path.exists():
        return False
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # a read-only copy of a store, in which nothing can be running
        return False


@contextmanager
def claim(backend: Backend, run: str) -> Iterator[None]:
    """Be the only worker on a run for the length of the block."""
    path = _lock_path(backend, run)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, timeout=_PROBE_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"Run {run} is still running in another process.") from None
    done = threading.Event()
    try:
        if backend.remote:
            backend.writer().set_tag(run, Tag.HOST.value, _host(backend))
            threading.Thread(target=_beat, args=(backend, run, done), daemon=True).start()
        yield
    finally:
        done.set()
        lock.release()


def _beat(backend: Backend, run: str, done: threading.Event) -> None:
    while not done.is_set():
        with suppress(UserError, OSError):  # the work itself reports a server that stays away
            backend.writer().set_tag(run, Tag.HEARTBEAT.value, str(round(time.time())))
        done.wait(_HEARTBEAT_SECONDS)


def _host(backend: Backend) -> str:
    """Two users of one machine have their locks in different folders, so they count as two."""
    return f"{socket.gethostname()} {hashlib.sha256(bytes(backend.root)).hexdigest()[:8]}"


def _lock_path(backend: Backend, run: str) -> Path:
    return backend.root / "locks" / f"{run}.lock"
