"""Every stage resumes to the files of an unbroken run, wherever it was killed.

A killed process leaves whatever was on disk. So an unbroken run copies its store at each write,
with the draft not yet renamed, and some of those copies are resumed.
"""

import hashlib
import os
import re
import shutil

import pytest

import ntuple
from ntuple.leaves.file import load_leaf
from ntuple.store.active import ActiveRun
from ntuple.store.record import Tag
from ntuple.store.store import Store

KILLS = 4  # for each stage, beside the one just before its run is marked finished
FAST = {"depth": 1, "rules": {"trading": False}}
PROTOCOL = """
defaults: [/arm@arms: [leader, need], /lineup@lineups.builders: builders, _self_]
name: tiny
stages: [{name: main, seeds: 0-2, confirms: true}]
adoption: {gain: 0.03, cost: 1.25}
"""
# Runs' names differ between two stores, and so do timings.
UNREPEATABLE = re.compile(rb'\b[0-9a-f]{32}\b|\b[0-9a-f]{8}\b|"time_ratio": [^,\n]*')


def selfplay(store):
    return lambda: ntuple.selfplay(games=90, store=store)


def train(store):
    data = ntuple.selfplay(games=75, store=store).run
    keys = {"layout": "small", "steps": [0.002, 0.001], "td": {"coherence": True}, "average": 0.8}
    return lambda: ntuple.train(data, curve={"games": 4}, store=store, **keys)


def positions(store):
    data = ntuple.selfplay(games=75, store=store).run
    return lambda: ntuple.positions(data, keep=0.05, store=store)


def evaluate(store):
    return lambda: ntuple.evaluate(arm="leader", seeds=range(5), store=store, **FAST)


def study(store):
    (store / "protocol").mkdir()
    (store / "protocol" / "tiny.yaml").write_text(PROTOCOL)
    return lambda: ntuple.study("tiny", config_dir=store, store=store, **FAST)


def pipeline(store):
    keys = {"builders": {"games": 50}, "generations": [{"games": 10}], "hand_seeds": None}
    return lambda: ntuple.run(preset="smoke", arms=["need"], store=store, **keys)


def improve(store):
    data = ntuple.selfplay(games=10, rules={"players": 2, "points_to_win": 5}, store=store).run
    weak = ntuple.train(data, layout="small", curve={"games": 0}, store=store).run
    keys = {"games": 50, "gate": {"seeds": 4}, "final_seeds": 2, **FAST}
    return lambda: ntuple.improve(weak, rounds=2, store=store, **keys)


def report(store):
    run = evaluate(store)().run
    return lambda: ntuple.write_report(run, store=store)


def explain(store):
    run = evaluate(store)().run
    return lambda: ntuple.explain(run, shown=3, store=store)


def review(store):
    data = ntuple.selfplay(games=3, rules={"points_to_win": 4}, store=store).run
    return lambda: ntuple.review(data, rollouts=2, checks=2, horizon=1, seat=0, store=store)


def checksums(folder):
    """Of every file of every finished run."""
    store, found = Store(str(folder)), []
    for run in (run for run in store.runs() if run.status == "finished"):
        artifacts = store.artifacts(run)
        on_disk = {str(p.relative_to(artifacts.folder)) for p in artifacts.folder.rglob("*.*")}
        assert on_disk == {*artifacts.names(), "manifest.json"}
        found += [(run.stage, name, checksum(artifacts.path(name))) for name in artifacts.names()]
    return found


def checksum(path):
    if path.suffix == ".safetensors":  # its header names its run
        return load_leaf(path).sha256
    content = path.read_bytes()
    if path.suffix != ".parquet":
        content = b" ".join(UNREPEATABLE.sub(b"", content).split())
    return hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize(
    "stage",
    [selfplay, train, positions, evaluate, study, pipeline, improve, report, explain, review],
)
def test_a_killed_stage_resumes_to_the_same_bytes(stage, store, small_steps, tmp_path):
    start, copies = stage(store), []
    sync, set_tag = os.fsync, ActiveRun.set_tag

    def copy():
        copies.append(shutil.copytree(store, tmp_path / str(len(copies))))

    def set_tag_and_copy(active, tag, value):
        set_tag(active, tag, value)
        if tag is Tag.MANIFEST:
            copy()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda descriptor: (sync(descriptor), copy()))
        patch.setattr(ActiveRun, "set_tag", set_tag_and_copy)
        run = start().run
    unbroken = checksums(store)

    # The first two writes are the config and its manifest, without which there is no run to resume.
    with pytest.raises(ntuple.UserError, match="Start it anew"):
        ntuple.resume(run, store=copies[1])
    stride = (len(copies) - 3) // KILLS | 1  # odd, to meet both files and manifests
    for killed in (*copies[2:-1:stride], copies[-1]):
        assert ntuple.runs(run=run, store=killed).runs[0].status == "interrupted"
        resumed = ntuple.resume(run, store=killed, workers=1)
        assert (resumed.run, resumed.reused) == (run, False)
        assert checksums(killed) == unbroken, f"killed at write {killed.name}"
