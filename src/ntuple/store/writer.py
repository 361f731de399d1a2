"""The few writes that make up a run, and how MLflow's client does them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from mlflow import MlflowClient

ROLE_TAG = "mlflow.data.context"


class Point(NamedTuple):
    key: str
    value: float
    time_ms: int
    step: int


class Writer(Protocol):
    def create_run(
        self, experiment: str, name: str, started_ms: int, tags: Mapping[str, str]
    ) -> str:
        """The UUID of a new run in the experiment with that id."""

    def log_params(self, run: str, params: Mapping[str, str]) -> None: ...

    def log_metrics(self, run: str, points: Sequence[Point]) -> None: ...

    def log_inputs(self, run: str, roles: Mapping[str, str]) -> None:
        """List other runs as its datasets, which is where MLflow's UI shows inputs."""

    def set_tag(self, run: str, key: str, value: str) -> None: ...

    def set_status(self, run: str, status: str) -> None:
        """One of MLflow's. Any but RUNNING also records when the run ended."""

    def delete_run(self, run: str) -> None:
        """As MLflow does: its record is hidden, and can be restored."""


def as_dataset(run: str) -> tuple[str, str, str, str]:
    """Its name, digest, type of source and source."""
    return f"run {run[:8]}", run, "run", json.dumps({"uri": f"runs:/{run}"})


class ClientWriter:
    def __init__(self, client: MlflowClient) -> None:
        self._client = client

    def create_run(
        self, experiment: str, name: str, started_ms: int, tags: Mapping[str, str]
    ) -> str:
        created = self._client.create_run(experiment, started_ms, dict(tags), name)
        return str(created.info.run_id)

    def log_params(self, run: str, params: Mapping[str, str]) -> None:
        from mlflow.entities import Param

        self._client.log_batch(run, params=[Param(*pair) for pair in params.items()])

    def log_metrics(self, run: str, points: Sequence[Point]) -> None:
        from mlflow.entities import Metric

        self._client.log_batch(run, metrics=[Metric(*point) for point in points])

    def log_inputs(self, run: str, roles: Mapping[str, str]) -> None:
        from mlflow.entities import Dataset, DatasetInput, InputTag

        datasets = [
            DatasetInput(Dataset(*as_dataset(source)), [InputTag(ROLE_TAG, role)])
            for source, role in roles.items()
        ]
        if datasets:
            self._client.log_inputs(run, datasets)

    def set_tag(self, run: str, key: str, value: str) -> None:
        self._client.set_tag(run, key, value)

    def set_status(self, run: str, status: str) -> None:
        if status == "RUNNING":
            self._client.update_run(run, status)
        else:
            self._client.set_terminated(run, status)

    def delete_run(self, run: str) -> None:
        self._client.delete_run(run)
