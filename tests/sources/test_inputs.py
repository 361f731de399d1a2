"""A run stands for the file that it read, whatever becomes of that file."""

import shutil

import pytest

import ntuple
from ntuple.leaves.file import SHIPPED
from ntuple.store.active import ActiveRun
from ntuple.store.aliases import set_alias
from ntuple.store.store import Store

FAST = {"depth": 1, "trading": False}


@pytest.fixture
def leaf_file(tmp_path):
    return shutil.copyfile(SHIPPED["v1"], tmp_path / "leaf.safetensors")


def test_a_run_its_alias_and_its_view_keep_their_leaf(leaf_file, store, new_store, tmp_path):
    keys = {"rounds": 1, "games": 2, "gate": {"seeds": 2}, "trading": False, "alias": "kept"}
    improved = ntuple.improve(leaf_file, store=store, **keys)
    games = ntuple.selfplay(games=1, leaf=leaf_file, store=store, **FAST).run
    before = ntuple.view(games, tmp_path / "before.html", store=store, workers=1).page

    shutil.copyfile(SHIPPED["v2"], leaf_file)
    assert not improved.improved
    for name in ("kept", improved.run, ntuple.resume(improved.run, store=store).leaf):
        assert ntuple.load_leaf(name, store).sha256 == improved.sha256
    after = ntuple.view(games, tmp_path / "after.html", store=store).page
    assert after.read_bytes() == before.read_bytes()
    assert not ntuple.selfplay(games=1, leaf=leaf_file, store=store, **FAST).reused
    leaf_file.unlink()
    assert ntuple.reproduce(games, store=store, into=new_store()).identical


def test_a_run_without_its_copy_refuses_the_changed_file(leaf_file, store, new_store, tmp_path):
    """As a run of format 1 is."""
    games = ntuple.selfplay(games=1, leaf=leaf_file, store=store, **FAST).run
    shutil.rmtree(store / "artifacts" / games / "artifacts" / "inputs")
    shutil.copyfile(SHIPPED["v2"], leaf_file)
    with pytest.raises(ntuple.UserError, match="has changed or gone since"):
        ntuple.view(games, tmp_path / "a.html", store=store)


def test_a_stopped_run_goes_on_with_the_leaf_that_it_began_with(leaf_file, store, monkeypatch):
    data = ntuple.selfplay(games=5, store=store).run
    keys = {"curve": {"games": 0}, "store": store}
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(ActiveRun, "log_metrics", lambda *_: 1 / 0)
        ntuple.train(data, init=leaf_file, **keys)
    shutil.copyfile(SHIPPED["v2"], leaf_file)
    resumed = ntuple.resume(ntuple.runs(store=store).runs[-1].run, store=store)
    assert resumed.sha256 == ntuple.train(data, init="v1", **keys).sha256


def test_a_file_that_changes_during_a_run_is_not_read_again(leaf_file, store, monkeypatch):
    finish = ActiveRun.finish

    def finish_and_overwrite(*arguments):
        finish(*arguments)
        shutil.copyfile(SHIPPED["v2"], leaf_file)

    monkeypatch.setattr(ActiveRun, "finish", finish_and_overwrite)
    keys = {"rounds": 1, "games": 2, "gate": {"seeds": 2}, "trading": False}
    result = ntuple.improve(leaf_file, store=store, **keys)
    gate = ntuple.resume(result.rounds[0].gate, store=store)
    assert gate.setup["control leaf"] == result.sha256 == ntuple.load_leaf("v1").sha256


def test_a_name_with_two_meanings_is_refused(cli, smoke, leaf_file):
    store = f"store={smoke.store}"
    ntuple.promote(smoke.leaf, "best", store=smoke.store)
    for name in ("best", "v2"):
        shutil.copyfile(leaf_file, name)
        assert f"(./{name})" in cli.refused("selfplay", f"leaf={name}", store)
    assert "names both" in cli.refused("view", "data=best", store)
    assert ntuple.load_leaf("./best").sha256 == ntuple.load_leaf("v1").sha256

    assert "reserved" in cli.refused("promote", f"run={smoke.leaf}", "alias=v1_neural", store)
    set_alias(Store(str(smoke.store)).backend, "v1_neural", smoke.leaf)  # as format 1 allowed
    assert f"an alias ({smoke.leaf})" in cli.refused("selfplay", "leaf=v1_neural", store)


def test_an_evaluations_table_is_not_taken_for_games(cli, smoke):
    table = ntuple.resume(smoke.comparisons[0], store=smoke.store).games_file
    assert "table of results" in cli.refused("view", f"data={table}")
