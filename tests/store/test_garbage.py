import os
import time

import pytest

import ntuple
from ntuple.store import garbage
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


def test_the_next_removal_finishes_one_that_was_killed(cli, store, make_run, monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    opened = Store(str(store))
    result = make_run(opened)
    kept = files(store)
    stopped(opened, [result])
    with monkeypatch.context() as patch:
        patch.setattr(garbage, "_remove_files", killed)
        with pytest.raises(KeyboardInterrupt):
            cli("gc", f"store={store}", "delete=true")
    assert files(store) > kept
    cli.json("gc", f"store={store}", "delete=true")
    assert files(store) == kept
    assert opened.is_whole(result)


def test_old_compiled_code_goes_but_never_the_last_of_its_kind(cli, caches):
    days = {f"loop-{'a' * 16}": 40, f"loop-{'b' * 16}": 30, "notes": 40}
    days |= {f"td-{'a' * 16}": 2, f"td-{'b' * 16}": 1}
    for name, age in days.items():
        (caches / name).mkdir(parents=True)
        (caches / name / "code").write_text("12345")
        os.utime(caches / name / "code", (time.time() - age * 86_400,) * 2)
    assert cli.json("gc", "delete=true")["bytes"] == 5
    assert {path.name for path in caches.iterdir()} == days.keys() - {f"loop-{'a' * 16}"}
