"""An installed wheel, used from an empty folder: the pipeline, and the examples in the docs."""

import importlib.util
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parents[2]
EXTRAS = ("catanatron", "gymnasium", "onnx", "onnxruntime", "pettingzoo", "ray", "torch")
PROTOCOL = """
defaults: [/arm@arms: [leader], /lineup@lineups.builders: builders, _self_]
name: tiny
stages: [{name: main, seeds: 0-1}]
adoption: {gain: 0.03, cost: 1.25}
"""


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """The `bin` of an environment with the wheel. The workers of pytest-xdist share it."""
    base = tmp_path_factory.getbasetemp()
    home = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "wheel"
    with FileLock(f"{home}.lock"):
        if not (home / "bin" / "ntuple").exists():
            venv.create(home, symlinks=True)
            call(sys.executable, "-m", "build", "--no-isolation", "--outdir", home / "dist", ROOT)
            pip = (sys.executable, "-m", "pip", "--python", home / "bin" / "python")
            call(*pip, "install", "--no-deps", "--no-index", *home.glob("dist/*.whl"))
            # The libraries are borrowed from this environment. HIDE makes some unimportable.
            (site,) = home.glob("lib/*/site-packages")
            hide = "import os, sys; sys.modules.update(dict.fromkeys(os.environ['HIDE'].split()))"
            (site / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\n{hide}\n")
    return home / "bin"


@pytest.fixture
def run(programs, new_store, tmp_path):
    """Runs a program of that environment in `tmp_path`, which holds only an empty store."""
    new_store(tmp_path / "mlruns")
    inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

    def run(program, *arguments, hide=()):
        environment = inherited | {"HIDE": " ".join(hide)}
        return call(programs / program, *arguments, cwd=tmp_path, env=environment)

    return run


def example(page, folder, blocks=1):
    """Saves the page's blocks that name a file, and returns the lines of its first for a shell."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for block, name in re.findall(
        r"```\w+\n((?:#|//) (\S+\.(?:py|yaml|js))\n.*?)```", text, re.DOTALL
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(block, encoding="utf-8")
    return "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)[:blocks]).splitlines()


def test_the_pipeline_runs_without_the_extras(run, programs, smoke):
    where = run("python", "-c", "import ntuple; print(ntuple.__file__)")
    assert Path(where).is_relative_to(programs.parent)
    result = run("ntuple", "run", "preset=smoke", "format=json", hide=EXTRAS)
    assert json.loads(result)["sha256"] == smoke.sha256


def test_the_example_of_a_feature_and_a_bundle_of_a_study_under_its_net(run, tmp_path):
    pytest.importorskip("torch")
    runs = {}
    for line in example("features.md", tmp_path):
        command, _, name = line.partition("#")
        command = re.sub(r"(?<==)[A-Z]+", lambda found: runs[found[0]], command)
        result = json.loads(run(*shlex.split(command), "format=json"))
        runs[name.strip()] = result["run"]
    assert [row["stage"] for row in result["runs"]] == ["evaluate", "neural", "selfplay"]

    (tmp_path / "ideas" / "protocol").mkdir()
    (tmp_path / "ideas" / "protocol" / "tiny.yaml").write_text(PROTOCOL)
    keys = ("protocol=tiny", f"leaf={runs['NET']}", "depth=1", "trading=false", "format=json")
    study = json.loads(run("ntuple", "study", "--config-dir", "ideas", *keys))
    run("ntuple", "export", f"run={study['run']}", "out=study.zip")
    for path in set(tmp_path.iterdir()) - {tmp_path / "study.zip"}:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    keys = ("bundle=study.zip", "into=again", "trust_code=true", "format=json")
    again = json.loads(run("ntuple", "reproduce", *keys, hide=EXTRAS))
    assert again["identical"]
    played = [each for row in study["rows"] for each in row["runs"]]
    assert played and {row["recorded"] for row in again["stages"]} == {*played, study["run"]}
    assert study["run"] in Path(again["unpacked"], "report", "report.html").read_text("utf-8")
    assert {path.name for path in tmp_path.iterdir()} == {"study.zip", "again"}


@pytest.mark.parametrize(
    ("script", "needs", "more"),
    [
        ("torch_model.py", ["torch", "onnxscript"], []),
        ("boosted_trees.py", ["skl2onnx"], ["train"]),
    ],
)
def test_the_examples_of_models(run, tmp_path, script, needs, more):
    if not all(map(importlib.util.find_spec, ["onnxruntime", *needs])):
        pytest.skip(f"It needs the extra onnx, and {needs}.")
    example("models.md", tmp_path)
    effect, lineage = run("python", script).splitlines()[-2:]
    assert effect.startswith("Interval(mean=")
    stages = ["evaluate", "positions", "register", "selfplay", *more]
    assert sorted(re.findall(r"\w+", lineage)) == stages


def test_the_guide_to_bots(run, tmp_path):
    if not (importlib.util.find_spec("sb3_contrib") and shutil.which("node")):
        pytest.skip("It needs the extra rl, sb3-contrib and node.")
    evaluate, train, ladder = example("guides/bot.md", tmp_path, blocks=3)
    small = ("seeds=0-1", "workers=1", "format=json")

    def result_of(command, *keys):
        return json.loads(run(*shlex.split(re.sub(r" seeds=\S+", "", command)), *small, *keys))

    assert result_of(evaluate)["changed_games"] == 16
    run(*shlex.split(train)[:-1], "1")
    # The slow bot alone, and the others in short games.
    code = "import ntuple; print(*ntuple.new_game(player='worlds', config_dir='bots').play_turn())"
    assert re.match(r"Action\('settlement'.* Action\('road'", run("python", "-c", code))
    short = re.sub("worlds,|,v1", "", ladder)
    rows = result_of(short, "rules.points_to_win=3", "rules.turn_cap=40")["rows"]
    assert {row["name"] for row in rows} == {"random", "mine", "outside", "policy", "fast"}
