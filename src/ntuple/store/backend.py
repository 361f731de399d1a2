"""What a store needs from the place where it lives: a folder, or a server."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ntuple.errors import UserError
from ntuple.store.record import Run
from ntuple.store.writer import Writer

if TYPE_CHECKING:
    from mlflow import MlflowClient

EXPERIMENT = "ntuple"
MODEL = "ntuple"  # the registered model whose aliases name runs


class Backend(Protocol):
    root: Path  # holds artifacts/ and locks/; for a server, this machine's cache of them
    remote: bool

    def client(self) -> MlflowClient:
        """Connect, creating the store if need be."""

    def experiment(self) -> str:
        """The id of the experiment that holds our runs."""

    def writer(self) -> Writer:
        """This too creates the store if need be."""

    def run_of_alias(self, alias: str) -> str | None: ...

    def search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        """Our runs, oldest first, without the deleted. Arguments are never a user's raw text."""

    def upload(self, run: str, name: str) -> None: ...

    def download(self, run: str, name: str) -> None:
        """Bring an artifact into its folder on this machine, if the store has it."""

    def delete(self, run: str, name: str) -> None: ...


def artifact_folder(backend: Backend, run: str) -> Path:
    return backend.root / "artifacts" / run / "artifacts"


def quiet_mlflow() -> None:
    """Call before importing MLflow, which reads these once."""
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "WARNING")
    os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
    # These lines would go to standard output, where format=json allows only the result.
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")


def ensure_experiment(client: MlflowClient, artifact_location: str | None) -> str:
    from mlflow.exceptions import MlflowException

    experiment = client.get_experiment_by_name(EXPERIMENT)
    if experiment is None:
        # The tag makes the UI open on runs and curves, not on traces.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        try:
            return client.create_experiment(EXPERIMENT, artifact_location, kind)
        except MlflowException:
            # Another process may have created it since we looked.
            if (experiment := client.get_experiment_by_name(EXPERIMENT)) is None:
                raise
    if experiment.lifecycle_stage != "active":
        raise UserError(
            f"The MLflow experiment '{EXPERIMENT}' was deleted. Restore it with `mlflow "
            f"experiments restore -x {experiment.experiment_id}`, or use another store."
        )
    return str(experiment.experiment_id)
