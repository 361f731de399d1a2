"""After a change to the code, no stage answers with a run that the old code made."""

import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

import ntuple
from ntuple import source_state
from ntuple.compiler.reach import _libraries, _version, reach
from ntuple.configs.commands import STAGES, load_command
from ntuple.configs.composition import compose
from ntuple.defaults import CONFIG_FOLDER
from ntuple.source_state import PACKAGE_FOLDER
from ntuple.stages.evaluation import evaluate
from ntuple.stages.framework.checkpoints import Checkpoints
from ntuple.stages.framework.lifecycle import stage_digest
from ntuple.store.record import Tag
from ntuple.store.store import Store

pytest.importorskip("torch")
pytest.importorskip("catanatron")

FAST = "depth=1 trading=false"
COMMANDS = {
    "selfplay": f"games=50 leaf=v1 {FAST}",
    "train": "data={selfplay} layout=small curve.games=2 average=0.5",
    "neural": "data={selfplay} curve.games=0 passes=1 device=cpu",
    "positions": "data={selfplay} keep=0.01",
    "propose": "data={selfplay} extends=small tuples=1",
    "evaluate": f"arm=need seeds=0 {FAST}",
    "explain": "run={evaluate} shown=1",
    "review": "data={selfplay} games=1 seat=0 rollouts=2 checks=2 horizon=1",
    "grade": "review={review} leaves=[hand]",
    "ladder": "entrants=[fast,eta] seeds=0-1",
    "tune": f"leaf=hand settings.roads=[1,9] games=2 fresh_seeds=2 {FAST}",
    "study": f"protocol=hidden_points protocol.stages.0.seeds=0-1 {FAST}",
    "run": "preset=smoke builders.games=9 generations=[] arms=[] hand_seeds=null curve.games=0",
    "improve": "init=v1 rounds=1 games=2 gate.seeds=2 trading=false",
    "match": "player=fast seeds=0",
}
EVERY = set(COMMANDS)
PLAYING = {"selfplay", "evaluate"}
MEASURING = {"evaluate", "explain", "tune", "study", "run", "improve"}
# For each layer: a file, a change to what it does, and the stages that must not be reused then.
CHANGES = [
    ("compiler/intrinsics.py", "assign = print", EVERY),
    ("statistics/intervals.py", "CONFIDENCE = 0.9", MEASURING | {"ladder", "match", "train"}),
    ("game/board.py", "TOKENS = TOKENS[::-1]", EVERY),
    ("belief/engine.py", "TRACKER = None", EVERY),
    ("leaves/features/shipped.py", "def root(*_):\n    return 0", EVERY),
    ("leaves/net/weights.py", "LARGEST_WEIGHT = 1e5", EVERY),
    ("players/builders.py", "Builder.calls = True", EVERY),
    ("arena/duels.py", "seatings = print", {"ladder", "tune"}),
    ("executors/interface.py", "in_order = print", EVERY),
    ("training/net/model.py", "_RIDGE = 0.2", {"neural", "run", "improve"}),
    ("training/averaging.py", "Averaged.leaf = print", {"train", "neural", "run", "improve"}),
    ("engines/catanatron/translation.py", "COLORS = None", {"match"}),
    ("store/tables.py", "TableFormat.write = print", MEASURING),
    ("report/templates/viewer/board.js", "throw 1;", {"explain", "review"}),
    ("configs/schema.py", "Share = float", EVERY),
    ("analysis/departures/situations.py", "_LATE = 0.9", {"explain", "review"}),
    ("arena/rollouts/sample.py", "_HIDDEN_CARDS = -2", {"review"}),
    ("analysis/review/grading.py", "_TIE = 0.1", {"grade"}),
    ("sources/arms.py", "_in_order = tuple", MEASURING | {"match"}),
    ("stages/study/verdicts.py", "judge = print", {"study"}),
    ("../../conf/search/default.yaml", "unknown: 1", EVERY),
]
# It imports the libraries once. Each state of the sources then gets a process of its own, in which
# a stage stops as soon as it would start a run, so that nothing is compiled.
PROBE = """
import json, multiprocessing, sys
from pathlib import Path
import catanatron, hydra, matplotlib.figure, numba, pandas, pyarrow.parquet, scipy.stats, torch

def reused(commands):
    from ntuple.configs.commands import load_command
    from ntuple.store.store import Store

    def start(*_):
        raise InterruptedError

    Store.start, found = start, []
    for name, values in commands.items():
        try:
            found += [name] * load_command(name).run(values, quiet=True).reused
        except InterruptedError:
            pass
    return found

package, commands, changes = json.loads(sys.argv[1])
for edits, stages in changes:
    texts = {Path(package, name): Path(package, name).read_text() for name in edits}
    for (file, text), line in zip(texts.items(), edits.values()):
        file.write_text(f"{text}\\n{line}\\n")
    tried = {name: commands[name] for name in stages}
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(json.dumps(pool.apply(reused, [tried])), flush=True)
    for file, text in texts.items():
        file.write_text(text)
"""


@contextmanager
def noting_calls(files):
    def note(frame, event, _):
        if event == "call" and frame.f_code.co_name != "<module>":
            files.add(frame.f_code.co_filename)

    threading.setprofile(note)
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)
        threading.setprofile(None)


@pytest.fixture(scope="module")
def made(new_store):
    """The config of a finished run of each stage, and the files whose functions it called."""
    store, runs, configs, called = new_store(), {}, {}, {}
    for name, keys in COMMANDS.items():
        configs[name] = compose(name, [*keys.format_map(runs).split(), f"store={store}"])
        command = load_command(name)
        with noting_calls(called.setdefault(name, set())):
            runs[name] = command.run(configs[name], quiet=True).run
    return configs, called


@pytest.fixture
def package(tmp_path):
    """A copy of the sources."""
    shutil.copytree(CONFIG_FOLDER, tmp_path / "conf")
    return shutil.copytree(PACKAGE_FOLDER, tmp_path / "src" / "ntuple")


def python(package, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(package.parent)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def append(file, line):
    file.write_text(f"{file.read_text()}\n{line}\n")


@pytest.mark.parametrize("stage", COMMANDS)
def test_a_digest_covers_every_function_that_its_stage_calls(made, stage):
    module = PACKAGE_FOLDER / "stages" / f"{STAGES[stage].replace('.', '/')}.py"
    called = {Path(file) for file in made[1][stage] if file.startswith(str(PACKAGE_FOLDER))}
    assert module in called
    assert called <= reach(module)


def test_a_change_in_any_layer_stops_reuse_and_a_comment_does_not(made, package):
    comments = {
        name: '# a remark\n"""And a docstring."""' if name.endswith(".py") else "# a remark"
        for name, _, _ in CHANGES
        if name.endswith((".py", ".yaml"))
    }
    edits = [(comments, [*EVERY])]
    edits += [({name: line}, [*stale | PLAYING]) for name, line, stale in CHANGES]
    done = python(package, "-c", PROBE, json.dumps([str(package), made[0], edits]))
    assert done.returncode == 0, done.stderr
    after_comments, *after_changes = map(json.loads, done.stdout.splitlines())
    assert set(after_comments) == EVERY
    for (name, _, stale), reused in zip(CHANGES, after_changes, strict=True):
        assert stale.isdisjoint(reused), name
        if name.startswith(("training", "engines", "analysis", "stages", "report")):
            assert PLAYING.issubset(reused), name


def test_a_broken_feature_is_measured_afresh_and_neither_pooled_nor_resumed(
    cli, store, package, monkeypatch
):
    keys = ("control_leaf=v1", "lineup=mirror", *FAST.split(), f"store={store}", "format=json")
    before = cli.json("evaluate", *keys[:-1], "seeds=0-1")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(evaluate, "estimate", lambda *_: 1 / 0)
        cli("evaluate", *keys, "seeds=4-5")
    (stopped,) = ntuple.runs(store=store, status="failed").runs

    append(package / "leaves/features/shipped.py", "def root(*_):\n    return 0")
    after = json.loads(python(package, "-m", "ntuple", "evaluate", *keys, "seeds=0-1").stdout)
    assert not after["reused"] and after["effect"] != before["effect"]
    refusal = python(package, "-m", "ntuple", "resume", f"run={stopped.run}", f"store={store}")
    assert (refusal.returncode, "now play or are measured otherwise" in refusal.stderr) == (2, True)

    sound = cli.json("evaluate", *keys[:-1], "seeds=2-3")["run"]
    pool = (f"runs=[{sound},{after['run']}]", "pool=true", f"store={store}")
    assert "plays or measures its games otherwise" in cli.refused("compare", *pool)
    assert "cannot lend" in cli.refused("evaluate", *keys, "seeds=0", f"baseline={after['run']}")


def as_if_by_other_code(store):
    opened = Store(str(store))
    for run in opened.runs():
        opened.add_tags(run, {Tag.ENGINE: "other"})


def test_runs_of_other_code_that_plays_alike_pool_and_resume_but_are_not_reused(
    store, small_steps, monkeypatch
):
    keys = {"arm": "need", "depth": 1, "trading": False, "store": store}
    first = ntuple.evaluate(seeds="0-1", **keys).run
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(evaluate, "estimate", lambda *_: 1 / 0)
        ntuple.evaluate(seeds="2-5", **keys)
    as_if_by_other_code(store)

    resumed = ntuple.resume(ntuple.runs(store=store).runs[-1].run, store=store)
    afresh = ntuple.evaluate(seeds="2-5", **keys)
    assert resumed.cpu_seconds_per_seed is None, "it kept its games"
    assert (afresh.reused, afresh.effect) == (False, resumed.effect)
    assert ntuple.compare([first, afresh.run], pool=True, store=store).pooled[0].games == 48


def test_a_training_starts_over_under_other_code(store, small_steps, monkeypatch, capsys):
    data, save = ntuple.selfplay(games=50, store=store).run, Checkpoints.save_if_due
    keys = {"layout": "small", "curve": {"games": 0}, "store": store}

    def spoil_and_stop(checkpoints, done, state):
        save(checkpoints, done, lambda: {name: 0 * each for name, each in state().items()})
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoints, "save_if_due", spoil_and_stop)
        ntuple.train(data, **keys)
    as_if_by_other_code(store)
    resumed = ntuple.resume(ntuple.runs(store=store).runs[-1].run, store=store)
    assert "starts over" in capsys.readouterr().err
    assert resumed.sha256 == ntuple.train(data, **keys).sha256


def test_sources_that_are_edited_under_a_running_process_share_no_digest(monkeypatch):
    before = stage_digest("selfplay")
    monkeypatch.setattr(source_state, "_IMPORTED_AT", 0)
    assert stage_digest("selfplay") == stage_digest("selfplay") != before


def test_every_library_that_counts_has_a_version():
    """One whose import has another name than its distribution needs an entry in `reach.py`."""
    pytest.importorskip("onnxruntime")
    libraries = _libraries(PACKAGE_FOLDER.rglob("*.py"))
    assert "numba" in libraries and [each for each in libraries if not _version(each)] == []
