"""A store on an MLflow server. Artifacts pass through a cache on this machine."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import quote, unquote

from filelock import BaseFileLock

from ntuple.errors import UserError
from ntuple.store.backend import (
    EXPERIMENT,
    MODEL,
    RELATIVE_ARTIFACTS,
    artifact_folder,
    ensure_experiment,
    quiet_mlflow,
    store_lock,
)
from ntuple.store.patient_client import MissingRight, PatientClient, Rejected
from ntuple.store.record import Run, Tag
from ntuple.store.writer import ClientWriter, Writer

if TYPE_CHECKING:
    from mlflow import MlflowClient

_PAGE = 1000
_FIRST_ANSWER_SECONDS = 20
_UUID_DIGITS = 32
_ABSENT = ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")


class ServerBackend:
    remote = True

    def __init__(self, url: str, say: Callable[[str], None]) -> None:
        scheme, _, rest = url.partition("://")
        account, _, place = rest.rpartition("@")
        self.tracking_uri = f"{scheme.lower()}://{place}"
        # People paste a password as it is, and a `/` or `#` in it would end the host's name.
        account = ":".join(quote(unquote(part), safe="") for part in account.split(":", 1))
        self._url = f"{scheme.lower()}://{account}@{place}" if account else self.tracking_uri
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        key = hashlib.sha256(self.tracking_uri.encode()).hexdigest()[:16]
        self.root = cache / "ntuple" / "servers" / key
        self._say = say
        self._client: MlflowClient | None = None
        self._experiment_names: dict[str, str] = {}

    @cached_property
    def lock(self) -> BaseFileLock:
        return store_lock(self.root)

    def client(self) -> MlflowClient:
        if self._client is None:
            self._check_address()
            quiet_mlflow()
            from mlflow import MlflowClient

            self._client = cast(MlflowClient, self._patient(MlflowClient(self._url, self._url)))
        return self._client

    def experiment(self, name: str = EXPERIMENT) -> str:
        location = None
        if name != EXPERIMENT:
            with suppress(MissingRight):
                usual = self.client().get_experiment_by_name(EXPERIMENT)
                # If so, the server serves a store in a folder, which must still open as one.
                if usual and usual.artifact_location == RELATIVE_ARTIFACTS:
                    location = RELATIVE_ARTIFACTS
        return ensure_experiment(self.client(), name, location, self.tracking_uri)

    def writer(self) -> Writer:
        return ClientWriter(self.client())

    def aliases(self) -> dict[str, str]:
        try:
            versions = self.client().get_registered_model(MODEL).aliases
        except Rejected as error:
            if error.error_code not in _ABSENT:
                raise
            return {}
        version_of = partial(self.client().get_model_version, MODEL)
        return {alias: str(version_of(version).run_id) for alias, version in versions.items()}

    def search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        client = self.client()
        from mlflow.entities import ViewType

        if len(prefix) == _UUID_DIGITS:
            return self._get(prefix)
        experiments = _pages(partial(client.search_experiments, ViewType.ALL))
        self._experiment_names = {each.experiment_id: each.name for each in experiments}
        filters = [f"tags.`{Tag.STAGE}` != ''"]
        if prefix:
            filters.append(f"attributes.run_id LIKE '{prefix}%'")
        if tag:
            filters.append(f"tags.`{tag[0]}` = '{tag[1]}'")
        where = [*self._experiment_names], " AND ".join(filters), ViewType.ALL
        found = _pages(partial(client.search_runs, *where)) if self._experiment_names else ()
        return sorted(map(self._as_run, found), key=lambda run: run.started_ms)

    def metric(self, run: str, key: str) -> dict[int, float]:
        return {point.step: point.value for point in self.client().get_metric_history(run, key)}

    def sizes(self, run: str) -> dict[str, int]:
        sizes: dict[str, int] = {}
        folders: list[str | None] = [None]
        for folder in folders:
            for entry in self.client().list_artifacts(run, folder):
                if entry.is_dir:
                    folders.append(entry.path)
                else:
                    sizes[entry.path] = entry.file_size or 0
        return sizes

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
        """A user who may only edit cannot delete a file, but can free its room."""
        from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

        location = self.client().get_run(run).info.artifact_uri
        files = self._patient(get_artifact_repository(location, tracking_uri=self._url))
        try:
            files.delete_artifacts(name)
        except MissingRight:
            with tempfile.TemporaryDirectory() as scratch:
                (empty := Path(scratch, PurePosixPath(name).name)).touch()
                files.log_artifact(str(empty), _folder_of(name))

    def _get(self, run: str) -> list[Run]:
        try:
            found = self.client().get_run(run)
        except Rejected as error:
            if error.error_code not in _ABSENT:
                raise
            return []
        return [self._as_run(found)] if Tag.STAGE in found.data.tags else []

    def _as_run(self, found: Any) -> Run:
        info, names = found.info, self._experiment_names
        if info.experiment_id not in names:
            names[info.experiment_id] = self.client().get_experiment(info.experiment_id).name
        head = (info.run_id, info.run_name, info.status, info.start_time, info.end_time)
        place = names[info.experiment_id], info.lifecycle_stage
        return Run.from_mlflow(*head, *place, found.data.tags)

    def _patient(self, client: Any) -> Any:
        return PatientClient(client, self.tracking_uri, self._say)

    def _check_address(self) -> None:
        """The wait for a server that is away would spend minutes on a mistyped address."""
        import requests

        try:
            requests.head(f"{self.tracking_uri.rstrip('/')}/health", timeout=_FIRST_ANSWER_SECONDS)
        except requests.exceptions.SSLError:
            pass  # something answers, and MLflow has settings of its own for certificates
        except (requests.RequestException, ValueError):
            raise UserError(
                f"No MLflow server answers at {self.tracking_uri}. Check that it is up, or choose "
                "another store with store= or MLFLOW_TRACKING_URI."
            ) from None


def _pages(search: Callable[..., Any]) -> Iterator[Any]:
    page = search(max_results=_PAGE)
    yield from page
    while page.token:
        page = search(max_results=_PAGE, page_token=page.token)
        yield from page


def _folder_of(name: str) -> str | None:
    return str(PurePosixPath(name).parent) if "/" in name else None
