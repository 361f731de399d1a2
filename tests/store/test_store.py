import errno
import shutil
import sqlite3
import uuid
from contextlib import closing

import pytest

from ntuple.errors import UserError
from ntuple.store.lineage import Lineage
from ntuple.store.record import STORE_FORMAT, Status, Tag
from ntuple.store.store import Store


@pytest.fixture
def opened(store):
    return Store(str(store))


def test_a_run_keeps_its_config_result_and_metrics(opened, make_run):
    run = make_run(opened)
    assert run.status is Status.FINISHED
    assert opened.config(run) == {"size": {"n": 1}}
    assert opened.result(run) == {"answer": 42}
    logged = opened.backend.client().get_run(run.id).data
    assert (logged.params, logged.metrics) == ({"size.n": "1"}, {"loss": 0.5})
    assert logged.tags["ntuple.version"]


def test_a_run_is_found_by_any_spelling(opened, make_run):
    run = make_run(opened)
    opened.set_alias("best", run)
    for reference in (run.id.upper(), str(uuid.UUID(run.id)), run.id[:6], "best"):
        assert opened.find(reference).id == run.id


def test_an_alias_moves(opened, make_run):
    first, second = make_run(opened), make_run(opened)
    for run in (first, second, first):
        opened.set_alias("best", run)
        assert opened.find("best").id == run.id


@pytest.mark.parametrize("alias", ["hand", "beef", "v2", "two words", "it's"])
def test_an_alias_that_could_mislead_is_refused(opened, make_run, alias):
    with pytest.raises(UserError, match=alias):
        opened.set_alias(alias, make_run(opened))


@pytest.mark.parametrize("reference", ["nobody", "%", "_", "a' OR '1'='1", "0" * 32, "-"])
def test_an_unknown_run_is_refused_and_never_read_as_a_filter(opened, make_run, reference):
    make_run(opened)
    with pytest.raises(UserError, match="No run"):
        opened.find(reference)


def test_a_shared_prefix_is_refused(opened):
    ids = []
    while len({id[0] for id in ids}) == len(ids):
        created = opened.backend.client().create_run(
            opened.backend.experiment(), tags={"ntuple.stage": "note"}
        )
        ids.append(created.info.run_id)
    with pytest.raises(UserError, match="starts 2 runs"):
        opened.find(ids[-1][0])


def test_reading_creates_no_store(tmp_path):
    absent = Store(str(tmp_path / "absent"))
    assert absent.runs() == []
    with pytest.raises(UserError, match="No run"):
        absent.find("best")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (KeyboardInterrupt(), Status.KILLED),
        (UserError("bad"), Status.FAILED),
        (ValueError("bug"), Status.FAILED),
        (OSError(errno.ENOSPC, "No space left on device"), Status.INTERRUPTED),
    ],
)
def test_a_run_that_stops_is_never_finished(opened, error, status):
    with pytest.raises(type(error)), opened.start("note", "note", {}, {}, {}) as active:
        assert opened.find(active.id).status is Status.RUNNING
        raise error
    assert opened.find(active.id).status is status
    with pytest.raises(UserError, match=f"is {status}"):
        opened.finished(active.id)


def test_a_full_database_leaves_the_run_interrupted(opened):
    with (
        pytest.raises(OSError, match="Is the disk full"),
        opened.start("note", "note", {}, {}, {}) as active,
    ):
        raise sqlite3.OperationalError("database or disk is full")
    assert opened.find(active.id).status is Status.INTERRUPTED


def test_a_run_has_one_worker_at_a_time(opened):
    with (
        opened.start("note", "note", {}, {}, {}) as active,
        pytest.raises(UserError, match="still running"),
        opened.reopen(opened.find(active.id)),
    ):
        pass


@pytest.mark.parametrize("name", ["mes données", "50% of it? #1"])
def test_a_moved_store_works_and_leaves_nothing_behind(store, tmp_path, make_run, name):
    first = make_run(Store(str(store)))
    moved = Store(str(shutil.move(store, tmp_path / name)))
    assert moved.artifacts(moved.find(first.id)).read_text("notes/a.txt") == "text"
    second = make_run(moved, inputs=[first])
    assert Lineage(moved.runs()).ancestors(second) == [first]
    assert not store.exists()
    assert [path.name for path in tmp_path.iterdir()] == [name]
    with closing(sqlite3.connect(tmp_path / name / "mlflow.db")) as database:
        assert str(store) not in "".join(database.iterdump())


def test_lineage_lists_each_relative_once_and_shows_a_deleted_one(opened, make_run):
    root = make_run(opened)
    left, right = make_run(opened, inputs=[root]), make_run(opened, inputs=[root])
    last = make_run(opened, inputs=[left, right])
    graph = Lineage(opened.runs())
    assert sorted(run.id for run in graph.ancestors(last)) == sorted([left.id, right.id, root.id])
    assert graph.descendants(root) == [left, right, last]
    opened.backend.client().delete_run(root.id)
    assert Lineage(opened.runs()).ancestors(left)[0].status is Status.MISSING


def test_a_run_from_a_newer_version_is_refused(opened, make_run):
    run = make_run(opened)
    opened.backend.client().set_tag(run.id, Tag.FORMAT.value, str(STORE_FORMAT + 1))
    with pytest.raises(UserError, match="newer version"):
        opened.find(run.id)


def test_what_is_no_store_is_refused(tmp_path):
    (tmp_path / "mlflow.db").write_text("not a database, whatever its name says")
    with pytest.raises(UserError, match="Cannot read the store"):
        Store(str(tmp_path)).runs()
    with pytest.raises(UserError, match="is a file"):
        Store(str(tmp_path / "mlflow.db")).runs()
