"""Writing a run straight into MLflow's tables, since importing MLflow takes seconds.

It serves only the schema that it is tested on, where its rows equal those of MLflow's client.
"""

import math
import sqlite3
import sys
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ntuple.store.backend import RELATIVE_ARTIFACTS
from ntuple.store.failures import DeletedRun, explained
from ntuple.store.writer import ROLE_TAG, Point, as_dataset

SCHEMA = "f4a9b2c7d1e6"  # the Alembic revision of MLflow 3.18
BUSY_SECONDS = 60

_NEW_RUN = """
    INSERT INTO runs (run_uuid, name, start_time, experiment_id, artifact_uri, status,
        lifecycle_stage, source_type, source_name, source_version, entry_point_name, user_id)
    VALUES (?, ?, ?, ?, ?, 'RUNNING', 'active', 'UNKNOWN', '', '', '', 'unknown')"""
_TAG = "INSERT OR REPLACE INTO tags (run_uuid, key, value) VALUES (?, ?, ?)"
_METRIC = "(run_uuid, key, value, is_nan, timestamp, step) VALUES (?, ?, ?, ?, ?, ?)"
_LATEST_METRIC = f"""
    INSERT INTO latest_metrics {_METRIC} ON CONFLICT (key, run_uuid) DO UPDATE
    SET (value, is_nan, timestamp, step)
        = (excluded.value, excluded.is_nan, excluded.timestamp, excluded.step)
    WHERE (excluded.step, excluded.timestamp, excluded.value) > (step, timestamp, value)"""
_DATASET = """
    INSERT OR IGNORE INTO datasets
        (dataset_uuid, experiment_id, name, digest, dataset_source_type, dataset_source)
    VALUES (?, ?, ?, ?, ?, ?)"""
_INPUT = """
    INSERT OR IGNORE INTO inputs
        (input_uuid, destination_id, destination_type, source_id, source_type)
    SELECT ?, ?, 'RUN', dataset_uuid, 'DATASET' FROM datasets
    WHERE (experiment_id, name, digest) = (?, ?, ?)"""


class SqliteWriter:
    def __init__(self, database: Path, tracking_uri: str) -> None:
        self._database, self._tracking_uri = database, tracking_uri

    def create_run(
        self, experiment: str, name: str, started_ms: int, tags: Mapping[str, str]
    ) -> str:
        run = uuid.uuid4().hex
        artifacts = f"{RELATIVE_ARTIFACTS}{run}/artifacts"
        with self._transaction() as database:
            database.execute(_NEW_RUN, (run, name, started_ms, experiment, artifacts))
            named = {**tags, "mlflow.runName": name}
            database.executemany(_TAG, [(run, *pair) for pair in named.items()])
        return run

    def log_params(self, run: str, params: Mapping[str, str]) -> None:
        with self._changing(run) as database:
            query = "INSERT INTO params (run_uuid, key, value) VALUES (?, ?, ?)"
            database.executemany(query, [(run, *pair) for pair in params.items()])

    def log_metrics(self, run: str, points: Sequence[Point]) -> None:
        rows = [(run, key, *_storable(value), at, step) for key, value, at, step in points]
        with self._changing(run) as database:
            database.executemany(f"INSERT OR IGNORE INTO metrics {_METRIC}", rows)
            database.executemany(_LATEST_METRIC, rows)

    def log_inputs(self, run: str, roles: Mapping[str, str]) -> None:
        with self._changing(run) as database:
            query = "SELECT experiment_id FROM runs WHERE run_uuid = ?"
            (experiment,) = database.execute(query, (run,)).fetchone()
            for source, role in roles.items():
                link, dataset = uuid.uuid4().hex, (experiment, *as_dataset(source))
                database.execute(_DATASET, (uuid.uuid4().hex, *dataset))
                if database.execute(_INPUT, (link, run, *dataset[:3])).rowcount:
                    query = "INSERT INTO input_tags (input_uuid, name, value) VALUES (?, ?, ?)"
                    database.execute(query, (link, ROLE_TAG, role))

    def set_tag(self, run: str, key: str, value: str) -> None:
        with self._changing(run) as database:
            database.execute(_TAG, (run, key, value))

    def set_status(self, run: str, status: str) -> None:
        ended_ms = None if status == "RUNNING" else round(time.time() * 1000)
        with self._changing(run) as database:
            query = "UPDATE runs SET status = ?, end_time = ifnull(?, end_time) WHERE run_uuid = ?"
            database.execute(query, (status, ended_ms, run))

    def delete_run(self, run: str) -> None:
        with self._transaction() as database:
            query = (
                "UPDATE runs SET lifecycle_stage = 'deleted', deleted_time = ? WHERE run_uuid = ?"
            )
            database.execute(query, (round(time.time() * 1000), run))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with (
            explained(self._tracking_uri),
            closing(sqlite3.connect(self._database, BUSY_SECONDS)) as database,
            database,
        ):
            database.execute("BEGIN IMMEDIATE")
            yield database

    @contextmanager
    def _changing(self, run: str) -> Iterator[sqlite3.Connection]:
        with self._transaction() as database:
            query = "SELECT 1 FROM runs WHERE run_uuid = ? AND lifecycle_stage = 'active'"
            if not database.execute(query, (run,)).fetchone():
                raise DeletedRun(run, self._tracking_uri)
            yield database


def _storable(value: float) -> tuple[float, bool]:
    """A finite value, and whether it stands for NaN."""
    largest = sys.float_info.max
    return (0.0, True) if math.isnan(value) else (min(max(value, -largest), largest), False)
