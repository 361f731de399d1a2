"""A store that is held, damaged or changed by another program."""

import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest

from ntuple.errors import UserError
from ntuple.store.record import Status
from ntuple.store.store import AlreadyFinished, Store


def test_a_second_resume_leaves_a_run_that_the_first_has_finished(store):
    opened = Store(str(store))
    with pytest.raises(KeyboardInterrupt), opened.start("note", "note", {}, {}, {}) as active:
        raise KeyboardInterrupt
    looked_up = opened.find(active.id)
    with opened.reopen(looked_up) as first:
        first.finish({})
    with pytest.raises(AlreadyFinished), opened.reopen(looked_up):
        pass
    assert opened.find(active.id).status is Status.FINISHED


@pytest.mark.parametrize("name", ["databricks", "databricks-uc", "databricks://lab"])
def test_a_name_that_means_more_to_mlflow_makes_no_folder(cli, tmp_path, monkeypatch, name):
    assert "databricks" in cli.refused("selfplay", "games=2", f"store={name}")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", name)
    assert "databricks" in cli.refused("selfplay", "games=2")
    assert list(tmp_path.iterdir()) == []


def test_a_stage_waits_for_a_reader_of_the_database_but_not_for_ever(cli, store, monkeypatch):
    with closing(sqlite3.connect(store / "mlflow.db", check_same_thread=False)) as reader:
        reader.execute("BEGIN EXCLUSIVE")
        with monkeypatch.context() as patch:
            for module in ("folder", "sqlite_writer"):
                patch.setattr(f"ntuple.store.{module}.BUSY_SECONDS", 0.1)
            done = cli("selfplay", "games=2", f"store={store}")
        assert done.status != 0
        assert "another program" in done.err.splitlines()[-1]
        leaves = threading.Timer(2, reader.rollback)
        leaves.start()
        assert cli.json("selfplay", "games=2", f"store={store}")["games"] == 2
        leaves.join()


@pytest.mark.parametrize("content", [b"", b"SQLite format 3\0" + b"?" * 5000])
def test_an_alias_on_a_damaged_database_acts_as_a_uuid_does(cli, tmp_path, content):
    (tmp_path / "mlflow.db").write_bytes(content)
    uuid = "a" * 32
    by_alias, by_uuid = (cli.refused("lineage", f"run={run}", "store=.") for run in ("best", uuid))
    assert by_alias.partition("table")[0] == by_uuid.partition("table")[0]
    assert (tmp_path / "mlflow.db").read_bytes() == content


def test_a_report_says_that_a_child_was_deleted(cli, smoke):
    Store(str(smoke.store)).backend.client().delete_run(smoke.comparisons[0])
    message = cli.refused("report", f"run={smoke.run}", f"store={smoke.store}")
    assert f"{smoke.comparisons[0]} was deleted" in message


def test_the_advice_after_a_deleted_experiment_works_as_printed(store, make_run, tmp_path):
    opened = Store(str(store))
    run, client = make_run(opened), opened.backend.client()
    client.delete_experiment(client.get_run(run.id).info.experiment_id)
    with pytest.raises(UserError, match="deleted") as refusal:
        make_run(Store(str(store)))
    advice = str(refusal.value)
    line = advice[advice.index("MLFLOW_TRACKING_URI") :]
    subprocess.run(line, shell=True, cwd=tmp_path, check=True, capture_output=True)
    assert make_run(Store(str(store))).status is Status.FINISHED
    assert list(tmp_path.iterdir()) == []
