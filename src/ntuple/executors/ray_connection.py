"""Joining a Ray cluster, or starting one that stays on this machine."""

import importlib.util
import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from ntuple.errors import UserError

_ANSWER_SECONDS = 10
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}

_joined: tuple[str | None, int] | None = None  # the arguments of the connection that we made


def check_ray(address: str | None) -> None:
    """Refuse what cannot work. Ray itself would try a wrong address for minutes."""
    if importlib.util.find_spec("ray") is None:
        raise UserError("Ray is not installed. Install ntuple's extra `ray`, or: pip install ray")
    if address in (None, "auto"):
        return
    host, _, port = str(address).rpartition(":")
    if not (host and port.isdecimal() and int(port) < 1 << 16) or "/" in host:
        raise UserError(f"Cannot read the Ray address '{address}'. Write HOST:PORT, or auto.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _ANSWER_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise UserError(f"No Ray answers at {address}: {error}. Is its head up?") from error


def connect(address: str | None, cores: int) -> None:
    """Without an address, start a Ray of so many cores, which ends with this process.

    A connection that the caller's own code has made is used as it is.
    """
    global _joined
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    if _joined not in (None, (address, cores)):
        disconnect()
    if ray.is_initialized():
        return
    try:
        with _keeping_sigterm():
            if address:
                ray.init(address, **_QUIET)
            else:
                _start_on_loopback(cores)
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        cause = " ".join(str(error).split())
        raise OSError(f"Cannot use Ray at {address or 'this machine'}: {cause}") from error
    _joined = (address, cores)


def disconnect() -> None:
    """End our connection, and any Ray that we started. If that is only orphaned, a process of it
    that is still starting may never notice."""
    global _joined
    if _joined:
        import ray

        ray.shutdown()
        _joined = None


def _start_on_loopback(cores: int) -> None:
    """Ray has no settings for this. Should it rename what is patched, the start fails."""
    import ray

    with (
        # Even without a dashboard and usage reports, this server asks the clouds' metadata hosts.
        patch("ray._private.node.Node.start_api_server"),
        # Listen on loopback only: whoever can reach Ray can run code.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
    ):
        # Left to itself, Ray would describe any TPU that it finds by asking a metadata host.
        ray.init("local", num_cpus=cores, num_gpus=0, resources={"TPU": 0}, **_QUIET)


@contextmanager
def _keeping_sigterm() -> Iterator[None]:
    """Ray installs a handler that exits at once, which would leave a run without its status."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        with patch("ray._private.utils.set_sigterm_handler"):
            yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)
