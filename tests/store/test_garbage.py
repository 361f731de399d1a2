import os
import subprocess
import sys
import time

import pytest

import ntuple
from ntuple.compiler.disk import save
from ntuple.store.folder import FolderBackend
from ntuple.store.store import Store


@pytest.fixture(autouse=True)
def caches(tmp_path, monkeypatch):
    """So that no test removes the compiled code of this machine."""
    (tmp_path / "caches").mkdir()
    monkeypatch.setattr("ntuple.store.old_caches.cache_root", lambda: tmp_path / "caches")
    return tmp_path / "caches"


def stopped(store, inputs=()):
    roles = {run.id: "data" for run in inputs}
    with pytest.raises(KeyboardInterrupt), store.start("note", "stopped", {}, roles, {}) as active:
        active.artifacts.write_text("part.txt", "x" * 1000)
        raise KeyboardInterrupt
    return store.find(active.id)


def files(folder):
    return {path for path in (folder / "artifacts").rglob("*") if path.is_file()}


def listed(result):
    return {row["run"]: row["reason"] for row in result["runs"]}


def test_it_lists_with_sizes_and_removes_only_when_told(cli, smoke, make_run):
    store, where = Store(str(smoke.store)), f"store={smoke.store}"
    kept = files(smoke.store)
    dead, deleted = stopped(store), make_run(store)
    store.backend.client().delete_run(deleted.id)
    before = files(smoke.store)

    result = cli.json("gc", where)
    assert listed(result) == {dead.id: "dead", deleted.id: "deleted"}
    assert result["bytes"] == sum(path.stat().st_size for path in before - kept)
    assert files(smoke.store) == before

    assert cli.json("gc", where, "delete=true") == result | {"deleted": True}
    assert files(smoke.store) == kept
    assert all(map(store.is_whole, store.runs()))
    assert cli.json("lineage", f"run={smoke.comparisons[0]}", where)["runs"]
    assert cli.json("report", f"run={smoke.run}", where)["path"]
    assert "Nothing can go" in cli("gc", where).out


def test_what_a_result_an_alias_or_a_running_stage_needs_stays(cli, smoke, make_run):
    store, client = Store(str(smoke.store)), Store(str(smoke.store)).backend.client()
    ntuple.promote(smoke.leaf, "best", store=smoke.store)
    for run in store.runs():
        client.delete_run(run.id)
    under_a_result, under_a_stage = make_run(store), make_run(store)
    make_run(store, inputs=[under_a_result])
    with store.start("note", "at work", {}, {under_a_stage.id: "data"}, {}) as active:
        active.artifacts.write_text("part.txt", "x")
        client.delete_run(under_a_result.id)
        client.delete_run(under_a_stage.id)
        gone = listed(cli.json("gc", f"store={smoke.store}", "delete=true"))
        active.finish({})
    assert set(smoke.comparisons) <= gone.keys()
    for id in (smoke.leaf, *smoke.data, under_a_result.id, under_a_stage.id, active.id):
        assert id not in gone
        assert store.is_whole(store.find(id, deleted_too=True))


def test_a_rejected_candidate_loses_its_weights_and_keeps_its_record(cli, store):
    gate, where = {"seeds": 2, "trading": False}, f"store={store}"
    result = ntuple.improve("v1", rounds=2, games=10, gate=gate, final_seeds=2, store=store)
    first, second = (each.candidate for each in result.rounds)
    ntuple.promote(second, "keepsake", store=store)
    assert listed(cli.json("gc", where, "delete=true")) == {first: "rejected"}
    opened = Store(str(store))
    assert opened.find(first).pruned
    assert not list((store / "artifacts" / first).rglob("*.safetensors"))
    assert "pruned" in cli("lineage", f"run={result.run}", where).out
    assert "pruned" in cli.refused("evaluate", f"leaf={first}", where)
    assert cli.json("report", f"run={result.run}", where)["path"]
    assert ntuple.load_leaf("keepsake", store)


@pytest.mark.parametrize("files_gone", [0, 1, 2])
def test_the_next_removal_finishes_one_that_was_killed(
    cli, store, make_run, monkeypatch, files_gone
):
    begun = []

    def killed(backend, run, name):
        if len(begun) == files_gone:
            raise KeyboardInterrupt
        begun.append(name)

    opened = Store(str(store))
    result = make_run(opened)
    kept = files(store)
    stopped(opened, [result])
    with monkeypatch.context() as patch:
        patch.setattr(FolderBackend, "delete", killed)
        with pytest.raises(KeyboardInterrupt):
            cli("gc", f"store={store}", "delete=true")
    assert files(store) > kept
    cli.json("gc", f"store={store}", "delete=true")
    assert files(store) == kept
    assert opened.is_whole(result)


def test_what_a_run_did_not_write_stays(cli, store, tmp_path):
    opened = Store(str(store))
    annotated, linked, plain = (store / "artifacts" / stopped(opened).id for _ in range(3))
    (annotated / "artifacts" / "my_notes.txt").write_text("mine")
    (annotated / "artifacts" / ".draft-7-part.txt").write_text("half")
    linked.symlink_to(linked.replace(tmp_path / "another store's"))
    cli.json("gc", f"store={store}", "delete=true")
    assert [path.name for path in (annotated / "artifacts").iterdir()] == ["my_notes.txt"]
    assert (linked / "artifacts" / "part.txt").is_file()
    assert not plain.exists()
    assert cli.json("gc", f"store={store}")["runs"] == []


def test_it_frees_a_disk_that_is_full(store, tmp_path, caches):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*own_mounts, "true"], capture_output=True).returncode:
        pytest.skip("It needs a small disk, which unshare cannot make here.")
    with pytest.raises(KeyboardInterrupt), Store(str(store)).start("note", "", {}, {}, {}) as dead:
        dead.artifacts.write_text("part.txt", "x" * 500_000)
        raise KeyboardInterrupt
    script = f"""
        mkdir disk && mount -t tmpfs -o size=4m tmpfs disk && cp -r {store}/. disk || exit
        rm -r disk/locks
        cat /dev/zero > disk/filler
        {sys.executable} -m ntuple gc store=disk delete=true && cp -r disk after
    """
    environment = {**os.environ, "NTUPLE_CACHE_DIR": str(caches)}
    done = subprocess.run(
        [*own_mounts, "sh", "-c", script], cwd=tmp_path, env=environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert files(tmp_path / "after") == set()
    assert Store(str(tmp_path / "after")).find(dead.id, deleted_too=True).deleted


def make_old(path, days, ours=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    if ours:
        save(path, b"12345")
    else:
        path.write_text("precious")
    os.utime(path, (time.time() - days * 86_400,) * 2)
    return path


def test_old_compiled_code_goes_but_never_the_last_of_its_kind(cli, caches):
    days = {f"loop-{'a' * 16}": 40, f"loop-{'b' * 16}": 30, "notes": 40}
    days |= {f"td-{'a' * 16}": 2, f"td-{'b' * 16}": 1}
    oldest, *_ = [make_old(caches / name / "code", age) for name, age in days.items()]
    size = oldest.stat().st_size
    assert cli.json("gc")["bytes"] == size
    assert cli.json("gc", "delete=true")["bytes"] == size
    assert {path.name for path in caches.iterdir()} == days.keys() - {oldest.parent.name}


def test_a_cache_folder_may_hold_other_things(cli, caches):
    a, b, c = ("a" * 16, "b" * 16, "c" * 16)
    theirs = ["stores/exp-1/mlflow.db", "stores/exp-2/mlflow.db", "versions/v-1", "versions/v-2"]
    theirs += [f"job-{a}/log", f"job-{b}/log", f"loop-{a}/notes", f"stores/3.18-{a}.cpython-311"]
    kept = {make_old(caches / name, 50, ours=False) for name in theirs}
    kept |= {make_old(caches / name, 1) for name in (f"loop-{b}/code", f"stores/3.18-{b}.pypy-311")}
    for name in (f"loop-{a}/code", f"stores/3.18-{c}.cpython-311"):
        make_old(caches / name, 50)
    assert len(cli.json("gc", "delete=true")["caches"]) == 2
    assert {path for path in caches.rglob("*") if path.is_file()} == kept
