"""Each test starts real processes on a small package that holds a copy of the compiler."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ntuple.compiler
from ntuple.compiler.cache import reachable_sources

MODULES = {
    "__init__": "",
    "constants": "STEP = 1\n",
    "unrelated": "",
    "callee": """
from ntuple.compiler.jit import jit
from ntuple.constants import (
    STEP,
)

@jit
def step(value):
    return value + STEP
""",
    "caller": """
from ntuple import callee
from ntuple.compiler.jit import jit

@jit
def twice(value):
    return callee.step(callee.step(value))
""",
}
SCRIPT = """
import json
from numba.core import event
from ntuple.caller import twice
with event.install_recorder("numba:compile") as compiled:
    value = twice(0)
print(json.dumps([value, bool(compiled.buffer)]))
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "ntuple"
    shutil.copytree(Path(ntuple.compiler.__file__).parent, folder / "compiler")
    for name, source in MODULES.items():
        (folder / f"{name}.py").write_text(source)
    return folder


def start(package, cache="cache"):
    """What a new process computes, and whether it compiled anything."""
    settings = {"NTUPLE_CACHE_DIR": str(package.parent / cache), "PYTHONDONTWRITEBYTECODE": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT], cwd=package.parent, env={**os.environ, **settings}
    )
    return tuple(json.loads(printed))


def test_a_second_process_compiles_nothing_until_a_file_that_it_reaches_changes(package):
    assert start(package) == (2, True)
    (package / "unrelated.py").write_text("STEP = 3\n")
    assert start(package) == (2, False)
    (package / "constants.py").write_text("STEP = 5\n")
    assert start(package) == (10, True)


def test_a_copy_of_the_package_shares_the_compiled_code(package):
    assert start(package) == (2, True)
    copy = shutil.copytree(package, package.parent / "elsewhere" / "ntuple")
    assert start(copy, cache="../cache") == (2, False)


def test_code_runs_where_no_cache_can_be_written(package):
    (package.parent / "file").touch()
    assert start(package, cache="file/cache") == (2, True)
    assert not list(package.parent.rglob("*.nbi"))


def test_the_key_of_the_rules_reaches_what_they_call_and_no_more():
    game = Path(ntuple.compiler.__file__).parents[1] / "game"
    reached = {file.name for file in reachable_sources(game / "moves.py")}
    assert reached >= {"moves.py", "pieces.py", "roads.py", "geometry.py", "intrinsics.py"}
    assert "records.py" not in reached
