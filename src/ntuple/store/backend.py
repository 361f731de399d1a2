"""What a store needs from the place where it lives: a folder, or a server."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from filelock import BaseFileLock, FileLock

from ntuple.errors import UserError
from ntuple.store.failures import mlflow_command
from ntuple.store.patient_client import Rejected
from ntuple.store.record import Run
from ntuple.store.writer import Writer

if TYPE_CHECKING:
    from mlflow import MlflowClient

EXPERIMENT = "ntuple"
MODEL = "ntuple"  # the registered model whose aliases name runs
# MLflow would record an absolute path for any other kind of location.
RELATIVE_ARTIFACTS = "mlflow-artifacts:/"


class Backend(Protocol):
    root: Path  # holds artifacts/ and locks/; for a server, this machine's cache of them
    remote: bool
    tracking_uri: str  # without a password

    @property
    def lock(self) -> BaseFileLock:
        """Held while a run or an alias is made, and while `gc` decides what nothing needs."""

    def client(self) -> MlflowClient:
        """Connect, creating the store if need be."""

    def experiment(self, name: str = EXPERIMENT) -> str:
        """Its id. It is created if need be."""

    def writer(self) -> Writer:
        """This too creates the store if need be."""

    def aliases(self) -> dict[str, str]:
        """The run of each."""

    def search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        """Our runs in every experiment, oldest first, with the deleted ones.

        Arguments are never a user's raw text.
        """

    def metric(self, run: str, key: str) -> dict[int, float]: ...

    def sizes(self, run: str) -> dict[str, int]:
        """Of each of a run's files, in bytes, whether or not its manifest lists it."""

    def upload(self, run: str, name: str) -> None: ...

    def download(self, run: str, name: str) -> None:
        """Bring an artifact into its folder on this machine, if the store has it."""

    def delete(self, run: str, name: str) -> None: ...


def artifact_folder(backend: Backend, run: str) -> Path:
    return backend.root / "artifacts" / run / "artifacts"


def store_lock(root: Path) -> BaseFileLock:
    try:
        (root / "locks").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(
            f"Cannot keep a store in {root}: {error.strerror}. Choose another store=."
        ) from error
    return FileLock(root / "locks" / "store.lock")


def quiet_mlflow() -> None:
    """Call before importing MLflow, which reads these once."""
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "WARNING")
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    # These lines would go to standard output, where format=json allows only the result.
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")


def ensure_experiment(
    client: MlflowClient, name: str, artifact_location: str | None, tracking_uri: str
) -> str:
    from mlflow.exceptions import MlflowException

    experiment = client.get_experiment_by_name(name)
    if experiment is None:
        # The tag makes the UI open on runs and curves, not on traces.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        try:
            return client.create_experiment(name, artifact_location, kind)
        except (MlflowException, Rejected):
            # Another process may have created it since we looked.
            if (experiment := client.get_experiment_by_name(name)) is None:
                raise
    if experiment.lifecycle_stage != "active":
        restore = ("experiments", "restore", "-x", str(experiment.experiment_id))
        raise UserError(
            f"The MLflow experiment '{name}' was deleted. Choose another experiment=, or restore "
            f"it: {mlflow_command(tracking_uri, *restore)}"
        )
    return str(experiment.experiment_id)
