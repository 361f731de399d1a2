"""MLflow's web UI for a store in a folder."""

import os
import socket
import sys
from typing import NoReturn

from ntuple.errors import UserError
from ntuple.store.backend import quiet_mlflow
from ntuple.store.folder import FolderBackend
from ntuple.store.store import Store

HOST = "127.0.0.1"


def ui_command(store: Store, port: int) -> list[str]:
    backend = store.backend
    if not isinstance(backend, FolderBackend):
        raise UserError(f"The store is a server, with a UI of its own: open {store}.")
    if not backend.database.is_file():
        raise UserError(f"There is no store in {store}. Make a run first, or set store=.")
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError as error:
            raise UserError(f"Cannot use port {port}: {error.strerror}. Set port=.") from error
    return [
        *(sys.executable, "-m", "mlflow", "server"),
        *("--backend-store-uri", backend.tracking_uri),
        *("--artifacts-destination", (backend.root / "artifacts").as_uri()),
        *("--host", HOST, "--port", str(port), "--workers", "1"),
    ]


def ui_link(store: Store, port: int) -> str:
    """To the runs of the experiment that has the newest. The UI's first page is about traces."""
    experiment = store.backend.experiment(*(run.experiment for run in store.runs()[-1:]))
    return f"http://{HOST}:{port}/#/experiments/{experiment}/runs?workflowType=machine_learning"


def become_ui(command: list[str]) -> NoReturn:
    """Replace this process with the server, so that a signal reaches it directly."""
    quiet_mlflow()
    # Background jobs serve features that we do not use, at the cost of several processes.
    os.environ.setdefault("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    os.execv(command[0], command)
