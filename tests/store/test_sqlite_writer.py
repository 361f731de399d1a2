"""The direct writer against MLflow's own client."""

import math
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ntuple.errors import UserError
from ntuple.store import folder
from ntuple.store.record import Status
from ntuple.store.sqlite_writer import SqliteWriter
from ntuple.store.store import Store
from ntuple.store.writer import ClientWriter, Point


def write_runs(writer, experiment):
    first = writer.create_run(experiment, "it's first", 1000, {"ntuple.stage": "note"})
    writer.log_params(first, {"size.n": "1", "empty": "", "é": "'); --"})
    writer.log_metrics(first, [Point("loss", 0.5, 10, 3), Point("loss", 0.75, 11, 2)])
    writer.log_metrics(first, [Point("loss", 0.5, 10, 3), Point("loss", 0.25, 12, 3)])
    odd = {"nan": math.nan, "up": math.inf, "down": -math.inf}
    writer.log_metrics(first, [Point(key, value, 13, 0) for key, value in odd.items()])
    writer.set_tag(first, "ntuple.stage", "changed")
    writer.set_status(first, "FINISHED")
    for role, statuses in (("data", []), ("init", ["KILLED", "RUNNING"])):
        later = writer.create_run(experiment, role, 2000, {})
        writer.log_inputs(later, {})
        writer.log_inputs(later, {first: role})
        for status in statuses:
            writer.set_status(later, status)


def every_row(store):
    """Without what differs between any two stores: UUIDs, and the time of day."""
    with closing(sqlite3.connect(store / "mlflow.db")) as database:
        dump = "\n".join(database.iterdump())
    return sorted(re.sub(r"[0-9a-f]{32}|run [0-9a-f]{8}|\b1\d{12}\b", "*", dump).splitlines())


def test_it_leaves_the_rows_that_mlflow_would(new_store):
    ours, theirs = new_store(), new_store()
    direct, backend = Store(str(ours)).backend.writer(), Store(str(theirs)).backend
    assert isinstance(direct, SqliteWriter), "MLflow has a new schema: check it, and name it"
    write_runs(direct, backend.experiment())
    write_runs(ClientWriter(backend.client()), backend.experiment())
    assert every_row(ours) == every_row(theirs)


def test_mlflow_reads_the_inputs_that_it_wrote(store, make_run):
    opened = Store(str(store))
    first = make_run(opened)
    for run in (make_run(opened, inputs=[first]), make_run(opened, inputs=[first])):
        (read,) = opened.backend.client().get_run(run.id).inputs.dataset_inputs
        assert (read.dataset.digest, read.tags[0].value) == (first.id, "data")


def test_any_other_schema_is_left_to_mlflow(store, make_run, monkeypatch):
    monkeypatch.setattr(folder, "SCHEMA", "another")
    opened = Store(str(store))
    assert isinstance(opened.backend.writer(), ClientWriter)
    assert make_run(opened).status is Status.FINISHED


def test_a_run_that_is_deleted_at_work_says_so(store):
    opened = Store(str(store))
    with pytest.raises(UserError, match="was deleted"), opened.start("a", "a", {}, {}, {}) as run:
        opened.backend.client().delete_run(run.id)
        run.finish({})


@pytest.mark.usefixtures("store")  # so that the cache has an empty database
def test_a_new_store_and_its_first_run_need_no_import_of_mlflow(tmp_path):
    script = f"""
import sys
from ntuple.store.store import Store
with Store({str(tmp_path)!r}).start("note", "note", {{}}, {{}}, {{}}) as active:
    active.finish({{}})
sys.exit("mlflow" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    backend = Store(str(tmp_path)).backend
    (run,) = backend.client().search_runs([backend.experiment()])
    assert run.info.status == "FINISHED"
