"""A store on an MLflow server. Artifacts pass through a cache on this machine."""

from __future__ import annotations

import hashlib
import os
import tempfile
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ntuple.errors import UserError
from ntuple.store.backend import MODEL, artifact_folder, ensure_experiment, quiet_mlflow
from ntuple.store.record import Run, Tag
from ntuple.store.writer import ClientWriter, Writer

if TYPE_CHECKING:
    from mlflow import MlflowClient

_PAGE = 1000


class ServerBackend:
    remote = True

    def __init__(self, url: str) -> None:
        self._url = url
        parts = urlsplit(url)
        self.address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        key = hashlib.sha256(self.address.encode()).hexdigest()[:16]
        self.root = cache / "ntuple" / "servers" / key
        self._client: MlflowClient | None = None
        self._experiment = ""

    def client(self) -> MlflowClient:
        if self._client is None:
            quiet_mlflow()
            # MLflow's own number of retries spends minutes on a mistyped address.
            os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
            from mlflow import MlflowClient
            from mlflow.exceptions import MlflowException

            client = MlflowClient(self._url, self._url)
            try:
                self._experiment = ensure_experiment(client, None)
            except MlflowException as error:
                raise UserError(
                    f"Cannot use the MLflow server at {self.address} ({error.error_code}). Check "
                    "that it is up and lets you in, or unset MLFLOW_TRACKING_URI."
                ) from error
            self._client = client
        return self._client

    def experiment(self) -> str:
        self.client()
        return self._experiment

    def writer(self) -> Writer:
        return ClientWriter(self.client(), self.experiment())

    def run_of_alias(self, alias: str) -> str | None:
        client = self.client()
        from mlflow.exceptions import MlflowException

        try:
            return client.get_model_version_by_alias(MODEL, alias).run_id
        except MlflowException as error:
            if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                raise
            return None

    def search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        filters = [f"tags.`{Tag.STAGE}` != ''"]
        if prefix:
            filters.append(f"attributes.run_id LIKE '{prefix}%'")
        if tag:
            filters.append(f"tags.`{tag[0]}` = '{tag[1]}'")
        runs, token = [], None
        while True:
            page = self.client().search_runs(
                [self.experiment()], " AND ".join(filters), max_results=_PAGE, page_token=token
            )
            for found in page:
                info = found.info
                head = (info.run_id, info.run_name, info.status, info.start_time, info.end_time)
                runs.append(Run.from_mlflow(*head, found.data.tags))
            if not (token := page.token):
                return sorted(runs, key=lambda run: run.started_ms)

    def upload(self, run: str, name: str) -> None:
        path = artifact_folder(self, run) / name
        self.client().log_artifact(run, str(path), _folder_of(name))

    def download(self, run: str, name: str) -> None:
        listed = self.client().list_artifacts(run, _folder_of(name))
        if not any(entry.path == name for entry in listed):
            return
        path = artifact_folder(self, run) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.root) as scratch:
            Path(self.client().download_artifacts(run, name, scratch)).replace(path)

    def delete(self, run: str, name: str) -> None:
        from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

        location = self.client().get_run(run).info.artifact_uri
        get_artifact_repository(location, tracking_uri=self._url).delete_artifacts(name)


def _folder_of(name: str) -> str | None:
    return str(PurePosixPath(name).parent) if "/" in name else None
