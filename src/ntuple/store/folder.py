"""A store in a folder: SQLite, with the artifacts beside it. It holds no path to itself."""

from __future__ import annotations

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from ntuple.errors import UserError
from ntuple.store.atomic import replacing
from ntuple.store.backend import ensure_experiment, quiet_mlflow
from ntuple.store.record import Run, Tag

if TYPE_CHECKING:
    from mlflow import MlflowClient

# MLflow would record an absolute path for any other kind of location.
_RELATIVE_ARTIFACTS = "mlflow-artifacts:/"
_BUSY_SECONDS = 60


class FolderBackend:
    remote = False

    def __init__(self, database: Path) -> None:
        self.database = database
        self.root = database.parent
        self._client: MlflowClient | None = None
        self._experiment = ""

    def client(self) -> MlflowClient:
        if self._client is None:
            try:
                (self.root / "locks").mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UserError(
                    f"Cannot keep a store in {self.root}: {error.strerror}. Choose another store=."
                ) from error
            with FileLock(self.root / "locks" / "store.lock"):
                if not self.database.exists():
                    self._create()
                client = _connect(self.database)
                self._experiment = ensure_experiment(client, _RELATIVE_ARTIFACTS)
            self._client = client
        return self._client

    def experiment(self) -> str:
        self.client()
        return self._experiment

    def search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        # Read directly: MLflow takes seconds to import, and loads every param of every run.
        if not self.database.is_file():
            return []
        query = (
            "SELECT run_uuid, name, status, start_time, key, value"
            " FROM runs JOIN tags USING (run_uuid)"
            " WHERE lifecycle_stage = 'active' AND run_uuid LIKE ?"
        )
        if tag:
            query += " AND run_uuid IN (SELECT run_uuid FROM tags WHERE key = ? AND value = ?)"
        try:
            with closing(sqlite3.connect(self.database, timeout=_BUSY_SECONDS)) as connection:
                rows = connection.execute(query, (f"{prefix}%", *(tag or ()))).fetchall()
        except sqlite3.DatabaseError as error:
            raise UserError(f"Cannot read the store {self.database}: {error}.") from error
        tags: dict[tuple[str, str, str, int], dict[str, str]] = {}
        for row in rows:
            tags.setdefault(row[:4], {})[row[4]] = row[5]
        runs = [Run.from_mlflow(*head, own) for head, own in tags.items() if Tag.STAGE in own]
        return sorted(runs, key=lambda run: run.started_ms)

    def upload(self, run: str, name: str) -> None:
        """Artifacts are written in place."""

    def download(self, run: str, name: str) -> None:
        """Artifacts are read in place."""

    def delete(self, run: str, name: str) -> None:
        """There is no second copy."""

    def _create(self) -> None:
        # MLflow builds its tables in many steps, and a database stopped halfway never opens again.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            fresh = Path(scratch) / "mlflow.db"
            ensure_experiment(_connect(fresh), _RELATIVE_ARTIFACTS)
            with closing(sqlite3.connect(fresh)) as connection, connection:
                # MLflow's own experiment, Default, points into the working folder.
                query = "UPDATE experiments SET artifact_location = ? WHERE experiment_id = 0"
                connection.execute(query, (f"{_RELATIVE_ARTIFACTS}0",))
            with replacing(self.database) as draft:
                shutil.copyfile(fresh, draft)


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
