"""A user's code is decided by its text alone, and stops with one line where it would never end."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ntuple.compiler.jit import jit
from ntuple.compiler.pointers import Slot
from ntuple.compiler.user_code import Role
from ntuple.compiler.user_function import UserFunction
from ntuple.errors import UserError

SLOT = Slot(int, int)
call_slot, users_function = SLOT.call, None


def adapter(number):
    return users_function((number,))


@jit
def call(address, number):
    return call_slot(address, (number,))


ROLE = Role("trial", "ntuple.features", ("number",), int, SLOT, adapter)
RETURNS_K = "\ndef f(number):\n    return K\n"
MUTUAL = """
def f(number):
    return even(number) + 10 * triangle(number)

def even(number):
    return 1 if number == 0 else odd(number - 1)

def odd(number):
    return 0 if number == 0 else even(number - 1)

def triangle(number, step=1):
    if number <= 0:
        return 0
    return number + triangle(number - step, step=step)
"""


def run(source, number=0):
    return call(ROLE.address(UserFunction("mine", "f", source)), number)


def refusal(source, number=0):
    with pytest.raises(UserError) as refused:
        run(source, number)
    (line,) = str(refused.value).splitlines()
    assert "mine:f" in line
    return line


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("K = int(open('k.txt').read())", "reads the file k.txt on line 1"),
        ("def k():\n    return len(open('k.txt', 'rb').read())\nK = k()", "k.txt on line 2"),
        ("K = int(eval('open')('k.txt').read())", "reads the file"),
        ("K = len(__import__('os').environ)", "imports os on line 1"),
        ("K = hash('a') % 7", "calls hash()"),
        ("K = int(input())", "calls input()"),
        ("from constants import K", "imports constants.K on line 1"),
        ("from .math import K", "imports .math.K"),
        ("def unused():\n    import constants\nK = 1", "imports constants on line 2"),
        ("import ntuple.features\nK = len(ntuple.runs().runs)", "no attribute 'runs'"),
    ],
)
def test_a_module_that_reads_what_lies_outside_its_text_is_refused(
    source, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("k.txt").write_text("5")
    Path("constants.py").write_text("K = 5")
    assert cause in refusal(source + RETURNS_K)


def test_constants_may_be_worked_out_and_code_that_never_runs_may_read():
    source = """
import math
import ntuple.features
from ntuple import features

K = sum(math.isqrt(each) for each in range(5))
if __name__ == "__main__":
    print(open("notes.txt").read())

def f(number):
    id = number + features.WHEAT
    return K + id * ntuple.features.ORE
"""
    assert run(source, 1) == 5 + 4 * 4


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def f(n):\n    return 0 if n < 0 else 1 + f(n + 1)", "f is called more than 1,000"),
        (MUTUAL, "even is called more than 1,000|odd is called more than 1,000"),
        ("def f(n):\n    return f(n)", "calls itself without end"),
        ("def f(n):\n    while n:\n        n = 3 - n\n    return n", "the loop on line 2"),
        ("g = lambda n: n and g(n + 1)\ndef f(n):\n    return g(n)", "Define it with def"),
        ("def g(h, n):\n    return h(n)\ndef f(n):\n    return n and g(f, n)", "as a value"),
    ],
)
def test_code_that_would_never_end_is_named(source, cause):
    found = refusal(source, -1 if source == MUTUAL else 1)
    assert any(each in found for each in cause.split("|"))


def test_recursion_and_loops_that_end_give_their_values_in_a_second_process_too():
    numbers = np.array([0, 5, 900])
    known = (numbers + 1) % 2 + 10 * numbers * (numbers + 1) // 2
    assert [run(MUTUAL, number) for number in numbers] == known.tolist()
    halving = "def f(n):\n    f = 0\n    while n:\n        n, f = n // 2, f + 1\n    return f"
    assert run(halving, 1000) == 10

    code = "from test_user_code import *; print(run(MUTUAL, 5))"
    for _ in range(2):
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=Path(__file__).parent, capture_output=True, text=True
        )
        assert done.stdout == "150\n", done.stderr
