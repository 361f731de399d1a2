"""MLflow's own retries, which go on for four minutes, turned off while we make a call.

It takes these settings only from the environment. They are put back afterwards, for a program that
uses MLflow beside us.
"""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_RETRIES = "MLFLOW_HTTP_REQUEST_MAX_RETRIES"
_TIMEOUT = "MLFLOW_HTTP_REQUEST_TIMEOUT"

_lock = threading.Lock()
_calls = 0  # under way now: a heartbeat has a thread of its own
_users_settings: dict[str, str] = {}


@contextmanager
def one_attempt(seconds: float) -> Iterator[None]:
    """A request fails after so many seconds without an answer, unless the user has set a limit."""
    global _calls, _users_settings
    with _lock:
        if not _calls:
            _users_settings = {
                name: os.environ[name] for name in (_RETRIES, _TIMEOUT) if name in os.environ
            }
        _calls += 1
        os.environ[_RETRIES] = "0"
        os.environ[_TIMEOUT] = _users_settings.get(_TIMEOUT, str(math.ceil(seconds)))
    try:
        yield
    finally:
        with _lock:
            _calls -= 1
            if not _calls:
                del os.environ[_RETRIES], os.environ[_TIMEOUT]
                os.environ.update(_users_settings)
