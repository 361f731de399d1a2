"""Each test starts real processes on a small package that holds a copy of the compiler."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ntuple.compiler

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
from ntuple.compiler.cache import on_compiling
heard = []
with event.install_recorder("numba:compile") as compiled, on_compiling(lambda: heard.append(1)):
    value = twice(0)
assert bool(heard) == bool(compiled.buffer)
print(json.dumps([value, bool(compiled.buffer)]))
"""
TWINS = """
from ntuple.compiler.jit import jit

@jit
def add(value):
    return value + 1
first = add

@jit
def add(value):
    return value + 20

def adder(step):
    return jit(lambda value: value + step)

def twice(value):
    return adder(4000)(adder(300)(add(first(value))))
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


def test_a_second_process_compiles_nothing_until_code_that_it_reaches_changes(package):
    assert start(package) == (2, True)
    (package / "unrelated.py").write_text("STEP = 3\n")
    reworded = MODULES["callee"].replace("(value):", '(value):\n    """One more."""  # than it got')
    (package / "callee.py").write_text(f'"""A step."""\n\n{reworded}')
    (package / "caller.py").write_text(f"# Two steps.\n\n{MODULES['caller']}")
    assert start(package) == (2, False)
    (package / "constants.py").write_text("STEP = 5\n")
    assert start(package) == (10, True)


def test_a_copy_of_the_package_shares_the_compiled_code(package):
    assert start(package) == (2, True)
    copy = shutil.copytree(package, package.parent / "elsewhere" / "ntuple")
    assert start(copy, cache="../cache") == (2, False)


def test_damaged_files_are_made_again(package):
    assert start(package) == (2, True)
    for file in filter(Path.is_file, (package.parent / "cache").rglob("*")):
        os.truncate(file, file.stat().st_size // 2)
    assert start(package) == (2, True)
    assert start(package) == (2, False)


def test_functions_of_one_name_and_closures_keep_their_own_code(package):
    (package / "caller.py").write_text(TWINS)
    assert start(package) == (4321, True)
    assert start(package) == (4321, False)


def test_code_runs_where_no_cache_can_be_written(package):
    (package.parent / "file").touch()
    assert start(package, cache="file/cache") == (2, True)
    assert not list(package.parent.rglob("twice-*"))
