"""A store in a folder: SQLite, with the artifacts beside it. It holds no path to itself."""

from __future__ import annotations

import json
import os
import shlex
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from filelock import BaseFileLock

from ntuple.compiler.disk import remembered
from ntuple.errors import UserError
from ntuple.source_state import checksum
from ntuple.store.atomic import replacing
from ntuple.store.backend import (
    EXPERIMENT,
    MODEL,
    RELATIVE_ARTIFACTS,
    artifact_folder,
    ensure_experiment,
    quiet_mlflow,
    store_lock,
)
from ntuple.store.failures import explained
from ntuple.store.record import Run, Tag
from ntuple.store.sqlite_writer import BUSY_SECONDS, SCHEMA, SqliteWriter
from ntuple.store.writer import ClientWriter, Writer

if TYPE_CHECKING:
    from mlflow import MlflowClient

DATABASE = "mlflow.db"
_RUNS = """
    SELECT run_uuid, runs.name, status, start_time, end_time, experiments.name,
        runs.lifecycle_stage,
        (SELECT json_group_object(key, ifnull(value, '')) FROM tags WHERE run_uuid = runs.run_uuid)
    FROM runs JOIN experiments USING (experiment_id)"""


class FolderBackend:
    remote = False

    def __init__(self, database: Path) -> None:
        self.database = database
        self.root = database.parent
        self.tracking_uri = _sqlite_uri(database)
        self._client: MlflowClient | None = None

    @cached_property
    def lock(self) -> BaseFileLock:
        return store_lock(self.root)

    def client(self) -> MlflowClient:
        if self._client is None:
            self._create_if_absent()
            self._schema()  # MLflow would build a new store in an empty file
            with self.lock, explained(self.tracking_uri):
                self._client = _connect(self.database)
        return self._client

    def experiment(self, name: str = EXPERIMENT) -> str:
        self._create_if_absent()
        query = (
            "SELECT experiment_id FROM experiments WHERE name = ? AND lifecycle_stage = 'active'"
        )
        if known := self._read(query, name):
            return str(known[0][0])
        with self.lock, explained(self.tracking_uri):
            return ensure_experiment(self.client(), name, RELATIVE_ARTIFACTS, self.tracking_uri)

    def writer(self) -> Writer:
        self._create_if_absent()
        if self._schema() == [(SCHEMA,)]:
            return SqliteWriter(self.database, self.tracking_uri)
        return ClientWriter(self.client())

    def aliases(self) -> dict[str, str]:
        query = (
            "SELECT alias, run_id FROM registered_model_aliases"
            " JOIN model_versions USING (name, version) WHERE name = ?"
        )
        return dict(self._read(query, MODEL))

    def search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        # Unlike LIKE, a range uses the index.
        where = " WHERE run_uuid BETWEEN ? AND ?" if prefix else " WHERE 1"
        if tag:
            where += " AND run_uuid IN (SELECT run_uuid FROM tags WHERE key = ? AND value = ?)"
        values = (*((prefix, f"{prefix}g") if prefix else ()), *(tag or ()))
        rows = self._read(f"{_RUNS}{where} ORDER BY start_time, runs.rowid", *values)
        runs = (Run.from_mlflow(*row[:-1], tags=json.loads(row[-1])) for row in rows)  # type: ignore[misc]
        return [run for run in runs if Tag.STAGE in run.tags]

    def metric(self, run: str, key: str) -> dict[int, float]:
        query = (
            "SELECT step, value FROM metrics WHERE run_uuid = ? AND key = ? AND NOT is_nan"
            " ORDER BY timestamp"
        )
        return dict(self._read(query, run, key))

    def sizes(self, run: str) -> dict[str, int]:
        folder = artifact_folder(self, run)
        # What a link leads to may belong to another store.
        is_linked = folder.is_symlink() or folder.parent.is_symlink()
        return {} if is_linked else file_sizes(folder)

    def keeps_files_of(self, run: str) -> bool:
        """Whether they are beside the database: true of a store that we made, and of our runs."""
        query = (
            "SELECT 1 FROM experiments WHERE experiment_id = 0 AND artifact_location = ?"
            " UNION ALL SELECT 1 FROM runs JOIN experiments USING (experiment_id)"
            " WHERE run_uuid = ? AND (experiments.name = ?"
            " OR EXISTS (SELECT 1 FROM tags WHERE run_uuid = runs.run_uuid AND key = ?))"
        )
        return bool(self._read(query, RELATIVE_ARTIFACTS, run, EXPERIMENT, Tag.STAGE))

    def upload(self, run: str, name: str) -> None:
        """Artifacts are written in place."""

    def download(self, run: str, name: str) -> None:
        """Artifacts are read in place."""

    def delete(self, run: str, name: str) -> None:
        """There is no second copy."""

    def _schema(self) -> list[tuple[str]]:
        return self._read("SELECT version_num FROM alembic_version")

    def _read(self, query: str, *values: str) -> list[Any]:
        """Directly: MLflow takes seconds to import, and loads every param of every run."""
        if not self.database.is_file():
            return []
        try:
            with (
                explained(self.tracking_uri),
                closing(sqlite3.connect(self.database, BUSY_SECONDS)) as connection,
            ):
                return connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise UserError(f"Cannot read the store {self.database}: {error}.") from error

    def _create_if_absent(self) -> None:
        """MLflow takes seconds to build its tables, so the cache keeps an empty database."""
        if self.database.exists():
            return
        sources = [Path(__file__), Path(__file__).with_name("backend.py")]
        key = f"{metadata.version('mlflow')}-{checksum(sources)}"
        with self.lock, closing(sqlite3.connect(":memory:")) as fresh:
            if self.database.exists():
                return
            fresh.executescript(remembered("stores", key, _empty_database))
            with fresh:
                query = "UPDATE experiments SET creation_time = ?1, last_update_time = ?1"
                fresh.execute(query, (round(time.time() * 1000),))
            with replacing(self.database) as draft:
                draft.write_bytes(fresh.serialize())


def file_sizes(folder: Path) -> dict[str, int]:
    """Of all the files under it, by their paths from there. A link is not followed."""
    sizes, start = {}, len(str(folder)) + 1
    for parent, _, names in os.walk(folder):
        for name in names:
            path = os.path.join(parent, name)
            try:
                sizes[path[start:]] = os.lstat(path).st_size
            except FileNotFoundError:  # a draft that has been renamed since
                continue
    return sizes


def database_of(uri: str) -> Path | None:
    """None for any URI but SQLite's."""
    scheme, slashes, path = uri.partition(":///")
    if not slashes or scheme.partition("+")[0] != "sqlite":
        return None
    return Path(unquote(path.partition("?")[0])).resolve()


def _sqlite_uri(database: Path) -> str:
    # Only these characters mean something in the path of an SQLAlchemy URL.
    return "sqlite:///" + str(database).replace("%", "%25").replace("?", "%3F")


def _empty_database() -> str:
    """As an SQL script."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        fresh = Path(scratch) / DATABASE
        ensure_experiment(_connect(fresh), EXPERIMENT, RELATIVE_ARTIFACTS, _sqlite_uri(fresh))
        with closing(sqlite3.connect(fresh)) as connection:
            # MLflow's own experiment, Default, points into the working folder.
            query = "UPDATE experiments SET artifact_location = ? WHERE experiment_id = 0"
            connection.execute(query, (RELATIVE_ARTIFACTS,))
            return "\n".join(connection.iterdump())


def _connect(database: Path) -> MlflowClient:
    quiet_mlflow()
    from mlflow import MlflowClient
    from mlflow.exceptions import MlflowException

    uri = _sqlite_uri(database)
    try:
        return MlflowClient(uri, uri)
    except MlflowException as error:
        if "out-of-date database schema" not in str(error):
            raise
        upgrade = shlex.join([sys.executable, "-m", "mlflow", "db", "upgrade", uri])
        raise UserError(
            f"The store {database} was written by another version of MLflow. "
            f"Back it up, then run: {upgrade}"
        ) from error
