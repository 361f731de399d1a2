"""A store in a folder: SQLite, with the artifacts beside it. It holds no path to itself."""

from __future__ import annotations

import sqlite3
import tempfile
import time
from contextlib import closing
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from ntuple.compiler.disk import remembered
from ntuple.errors import UserError
from ntuple.source_state import checksum, files_in
from ntuple.store.atomic import replacing
from ntuple.store.backend import EXPERIMENT, MODEL, ensure_experiment, quiet_mlflow
from ntuple.store.record import Run, Tag
from ntuple.store.sqlite_writer import BUSY_SECONDS, SCHEMA, SqliteWriter
from ntuple.store.writer import ClientWriter, Writer

if TYPE_CHECKING:
    from mlflow import MlflowClient

# MLflow would record an absolute path for any other kind of location.
_RELATIVE_ARTIFACTS = "mlflow-artifacts:/"


class FolderBackend:
    remote = False

    def __init__(self, database: Path) -> None:
        self.database = database
        self.root = database.parent
        self._client: MlflowClient | None = None
        self._experiment = ""

    def client(self) -> MlflowClient:
        if self._client is None:
            with self._lock():
                self._create_if_absent()
                client = _connect(self.database)
                self._experiment = ensure_experiment(client, _RELATIVE_ARTIFACTS)
            self._client = client
        return self._client

    def experiment(self) -> str:
        self.client()
        return self._experiment

    def writer(self) -> Writer:
        with self._lock():
            self._create_if_absent()
        known = self._read(
            "SELECT experiment_id, artifact_location FROM experiments, alembic_version"
            " WHERE name = ? AND lifecycle_stage = 'active' AND version_num = ?",
            EXPERIMENT,
            SCHEMA,
        )
        if len(known) == 1:
            return SqliteWriter(self.database, *known[0])
        return ClientWriter(self.client(), self.experiment())

    def run_of_alias(self, alias: str) -> str | None:
        query = (
            "SELECT run_id FROM registered_model_aliases JOIN model_versions USING (name, version)"
            " WHERE name = ? AND alias = ?"
        )
        return next((run for (run,) in self._read(query, MODEL, alias)), None)

    def search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        query = (
            "SELECT run_uuid, name, status, start_time, end_time, key, value"
            " FROM runs JOIN tags USING (run_uuid)"
            " WHERE lifecycle_stage = 'active' AND run_uuid LIKE ?"
        )
        if tag:
            query += " AND run_uuid IN (SELECT run_uuid FROM tags WHERE key = ? AND value = ?)"
        tags: dict[tuple[str, str, str, int, int], dict[str, str]] = {}
        for row in self._read(query, f"{prefix}%", *(tag or ())):
            tags.setdefault(row[:5], {})[row[5]] = row[6]
        runs = [Run.from_mlflow(*head, own) for head, own in tags.items() if Tag.STAGE in own]
        return sorted(runs, key=lambda run: run.started_ms)

    def upload(self, run: str, name: str) -> None:
        """Artifacts are written in place."""

    def download(self, run: str, name: str) -> None:
        """Artifacts are read in place."""

    def delete(self, run: str, name: str) -> None:
        """There is no second copy."""

    def _read(self, query: str, *values: str) -> list[Any]:
        """Directly: MLflow takes seconds to import, and loads every param of every run."""
        if not self.database.is_file():
            return []
        try:
            with closing(sqlite3.connect(self.database, BUSY_SECONDS)) as connection:
                return connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise UserError(f"Cannot read the store {self.database}: {error}.") from error

    def _lock(self) -> FileLock:
        try:
            (self.root / "locks").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(
                f"Cannot keep a store in {self.root}: {error.strerror}. Choose another store=."
            ) from error
        return FileLock(self.root / "locks" / "store.lock")

    def _create_if_absent(self) -> None:
        """MLflow takes seconds to build its tables, so the cache keeps an empty database."""
        if self.database.exists():
            return
        key = f"{metadata.version('mlflow')}-{checksum(files_in(Path(__file__).parent, '.py'))}"
        with closing(sqlite3.connect(":memory:")) as fresh:
            fresh.executescript(remembered("stores", key, _empty_database))
            with fresh:
                query = "UPDATE experiments SET creation_time = ?1, last_update_time = ?1"
                fresh.execute(query, (round(time.time() * 1000),))
            with replacing(self.database) as draft:
                draft.write_bytes(fresh.serialize())


def _empty_database() -> str:
    """As an SQL script."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        fresh = Path(scratch) / "mlflow.db"
        ensure_experiment(_connect(fresh), _RELATIVE_ARTIFACTS)
        with closing(sqlite3.connect(fresh)) as connection:
            # MLflow's own experiment, Default, points into the working folder.
            query = "UPDATE experiments SET artifact_location = ? WHERE experiment_id = 0"
            connection.execute(query, (f"{_RELATIVE_ARTIFACTS}0",))
            return "\n".join(connection.iterdump())


def sqlite_uri(database: Path) -> str:
    # Only these characters mean something in the path of an SQLAlchemy URL.
    return "sqlite:///" + str(database).replace("%", "%25").replace("?", "%3F")


def _connect(database: Path) -> MlflowClient:
    quiet_mlflow()
    from mlflow import MlflowClient
    from mlflow.exceptions import MlflowException

    uri = sqlite_uri(database)
    try:
        return MlflowClient(uri, uri)
    except MlflowException as error:
        if "out-of-date database schema" not in str(error):
            raise
        raise UserError(
            f"The store {database} was written by another version of MLflow. "
            f"Back it up, then run: mlflow db upgrade '{uri}'"
        ) from error
