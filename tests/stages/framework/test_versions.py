import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import ntuple
from ntuple import source_state
from ntuple.arena import play_version
from ntuple.arena.luck.planned import PlannedLuck
from ntuple.defaults import CONFIG_FOLDER
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.net.compiled import CompiledNet
from ntuple.stages.evaluation import evaluate as stage
from ntuple.stages.framework import versions
from ntuple.stages.framework.versions import Version, version_of
from ntuple.statistics import estimates
from ntuple.statistics.intervals import Mean
from ntuple.store.store import Store

PAIR = {"arm": "need", "depth": 1, "workers": 1}


def restart(monkeypatch):
    """As if the patched code stood in the sources of a new process."""
    monkeypatch.setattr(versions, "KNOWN", {})
    monkeypatch.setattr(versions, "_state", lambda: None)


def change_an_interval(monkeypatch):
    monkeypatch.setattr(Mean, "interval", lambda mean: mean._within(1.96))


def halve_the_luck(monkeypatch):
    luck = PlannedLuck.luck
    monkeypatch.setattr(PlannedLuck, "luck", lambda *arguments: luck(*arguments) / 2)


def change_net_inference(monkeypatch):
    """The same weights are read as if the tables' share were a little larger."""
    compile_net = CompiledNet.__init__

    def misread(compiled, net, sources):
        compile_net(compiled, replace(net, tables_share=net.tables_share * 1.01), sources)

    monkeypatch.setattr(CompiledNet, "__init__", misread)
    # A copy, since a leaf keeps its compiled form.
    monkeypatch.setattr(play_version, "shipped_leaf", lambda name: replace(shipped_leaf(name)))


@pytest.mark.parametrize(
    ("change", "version"),
    [
        (change_an_interval, "measurement"),
        (halve_the_luck, "measurement"),
        (change_net_inference, "play"),
    ],
)
def test_after_a_change_an_evaluation_is_not_reused_resumed_or_pooled(
    change, version, store, monkeypatch
):
    before = ntuple.evaluate(seeds="0", store=store, **PAIR).run
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(stage, "estimate", lambda *_: 1 / 0)
        ntuple.evaluate(seeds="1", store=store, **PAIR)
    (stopped,) = ntuple.runs(store=store, status="failed").runs

    change(monkeypatch)
    restart(monkeypatch)
    assert not ntuple.evaluate(seeds="0", store=store, **PAIR).reused
    with pytest.raises(ntuple.UserError, match=f"began under the {version} version"):
        ntuple.resume(stopped.run, store=store)
    after = ntuple.evaluate(seeds="1", store=store, **PAIR).run
    with pytest.raises(ntuple.UserError, match=f"their {version} versions differ"):
        ntuple.compare([before, after], pool=True, store=store)


def test_games_outlive_a_change_to_measurement(store, monkeypatch):
    lender = ntuple.evaluate(seeds="0", store=store, **PAIR).run
    ntuple.selfplay(games=2, store=store)
    monkeypatch.setitem(versions.KNOWN, Version.MEASUREMENT, "another")
    assert ntuple.selfplay(games=2, store=store).reused
    assert ntuple.evaluate(seeds="0", baseline=lender, store=store, **PAIR).games == 8
    monkeypatch.setitem(versions.KNOWN, Version.PLAY, "another")
    with pytest.raises(ntuple.UserError, match="cannot lend"):
        ntuple.evaluate(seeds="0", baseline=lender, store=store, **PAIR)


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.setattr(Mean, "anytime_interval", lambda mean: mean._within(3)),
        lambda patch: patch.setattr(estimates, "_unseen", lambda *_: 0.25),
        lambda patch: patch.setattr(estimates, "_unseen", lambda *_: 0.0),
    ],
    ids=["the anytime interval", "always widened", "never widened"],
)
def test_the_measurement_version_sees_each_kind_of_interval(change, monkeypatch):
    before = version_of(Version.MEASUREMENT)
    change(monkeypatch)
    restart(monkeypatch)
    assert version_of(Version.MEASUREMENT) != before


def test_an_unused_feature_changes_no_version(monkeypatch):
    both = (Version.PLAY, Version.MEASUREMENT)
    before = [*map(version_of, both)]
    monkeypatch.setitem(FEATURES, "unused", replace(FEATURES["points"], name="unused"))
    restart(monkeypatch)
    assert [*map(version_of, both)] == before


SCRIPT = """
import json, sys
from ntuple.stages.framework.versions import Version, version_of
found = version_of(Version.MEASUREMENT)
print(json.dumps([found, "ntuple.arena.measurement_version" in sys.modules]))
"""


def test_a_version_is_worked_out_once_for_each_state_of_the_sources(tmp_path):
    today, package = version_of(Version.MEASUREMENT), tmp_path / "src" / "ntuple"
    shutil.copytree(source_state.PACKAGE_FOLDER, package)
    shutil.copytree(CONFIG_FOLDER, tmp_path / "conf")

    def start_after(name="", line=""):
        """The version, and whether it was worked out."""
        if name:
            (package / name).write_text(f"{(package / name).read_text()}\n{line}\n")
        environment = {**os.environ, "PYTHONPATH": str(package.parent)}
        return json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment))

    assert start_after("arena/luck/planned.py", f"# {os.urandom(8).hex()}") == [today, True]
    assert start_after() == [today, False]
    assert start_after("statistics/intervals.py", "CONFIDENCE = 0.9")[0] != today


def test_nothing_is_kept_for_sources_that_were_edited_under_a_running_process(monkeypatch):
    assert versions._state()
    monkeypatch.setattr(source_state, "_IMPORTED_AT", 0)
    assert versions._state() is None


def test_runs_of_the_first_release_pool_only_with_each_other(store):
    """They have a play version and no other."""
    opened = Store(str(store))
    runs = [ntuple.evaluate(seeds=seed, store=store, **PAIR).run for seed in "012"]
    for run in runs[:2]:
        opened.backend.client().delete_tag(run, "ntuple.versions.measurement")
    assert ntuple.compare(runs[:2], pool=True, store=store).pooled[0].games == 16
    with pytest.raises(ntuple.UserError, match="measurement versions differ"):
        ntuple.compare(runs[1:], pool=True, store=store)
