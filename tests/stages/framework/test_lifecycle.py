import errno
import itertools
from contextlib import contextmanager

import pytest

import ntuple
from ntuple.store.artifacts import Artifacts


@contextmanager
def crash_at(write, error=KeyboardInterrupt):
    """Stop just before the manifest's `write`-th update, when a file is on disk but not listed."""
    writes, update = itertools.count(1), Artifacts._write_manifest

    def update_or_crash(artifacts):
        if next(writes) == write:
            raise error
        update(artifacts)

    with pytest.MonkeyPatch.context() as patch, pytest.raises((KeyboardInterrupt, OSError)) as stop:
        patch.setattr(Artifacts, "_write_manifest", update_or_crash)
        yield stop


def stopped_run(stop):
    (advice,) = stop.value.__notes__
    return advice.partition("run=")[2].split()[0]


def test_a_pipeline_resumes_after_each_of_several_stops(smoke):
    full_disk = OSError(errno.ENOSPC, "No space left on device")
    store = smoke.store
    with crash_at(3, full_disk) as stop:
        ntuple.run(preset="smoke", store=store, reuse=False)
    run = stopped_run(stop)
    assert [row.status for row in ntuple.runs(store=store, run=run).runs] == ["interrupted"] * 2
    for write in (4, 5, 9, 11):
        with crash_at(write) as stop:
            ntuple.resume(run, store=store)
        assert stopped_run(stop) == run
    resumed = ntuple.resume(run, store=store)
    assert (resumed.run, resumed.sha256) == (run, smoke.sha256)
    assert resumed.leaf != smoke.leaf
    for own, unbroken in zip(resumed.comparisons, smoke.comparisons, strict=True):
        assert (
            own.games_file.read_bytes()
            == ntuple.resume(unbroken, store=store).games_file.read_bytes()
        )
    stages = [(row.stage, row.status) for row in ntuple.runs(store=store, run=run).runs]
    assert stages == [
        (row.stage, row.status) for row in ntuple.runs(store=store, run=smoke.run).runs
    ]


def test_a_pipeline_replaces_a_stage_that_stopped_before_it_had_a_config(smoke):
    with crash_at(2) as stop:
        ntuple.run(preset="smoke", store=smoke.store, reuse=False, arms=[], hand_seeds=None)
    assert ntuple.resume(stopped_run(stop), store=smoke.store).sha256 == smoke.sha256


def test_resuming_keeps_what_is_stored_and_replays_what_is_damaged(store, small_steps):
    with crash_at(4) as stop:
        ntuple.selfplay(games=90, store=store)
    kept, damaged, *_ = sorted(store.glob("artifacts/*/artifacts/games/*"))
    file_number = kept.stat().st_ino
    damaged.write_bytes(b"")
    resumed = ntuple.resume(stopped_run(stop), store=store)
    assert kept.stat().st_ino == file_number
    assert resumed.sha256 == ntuple.selfplay(games=90, store=store, reuse=False).sha256


def test_a_finished_stage_is_reused_until_its_config_or_files_change(cli, store):
    keys = ("selfplay", "games=10", f"store={store}")
    first = cli.json(*keys)["run"]
    assert f"reusing finished run {first}" in cli(*keys, "workers=1").err
    assert cli.json("resume", f"run={first}", f"store={store}")["run"] == first
    assert cli.json(*keys, "trading=false")["run"] != first
    (store / "artifacts" / first / "artifacts" / "games" / "00000.parquet").unlink()
    second = cli.json(*keys)["run"]
    assert len({first, second, cli.json(*keys, "reuse=false")["run"]}) == 3
