"""A user's shortlist score: from the text of its module to a function for the RESCORE slot."""

import ast
import hashlib
import inspect
import linecache
import math
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any, Literal, get_args

from ntuple.compiler.jit import Record, jit
from ntuple.compiler.opaque import opaque
from ntuple.errors import UserError
from ntuple.game.actions import NO_VICTIM, Action, first_of, second_of
from ntuple.game.board import BOARD, Board
from ntuple.game.geometry import ROW, VERTEX_SLOTS
from ntuple.game.roads import network
from ntuple.game.state import NOBODY, STATE, State
from ntuple.players.agent import RESCORE, TERMS
from ntuple.players.score_view import RobberView, View

Shortlist = Literal["robber", "road"]
SHORTLISTS: tuple[Shortlist, ...] = get_args(Shortlist)
# With no other import, the module's text is all that decides the score.
_IMPORTABLE = ("ntuple.scores", "math", "typing", "__future__")
_ARGUMENTS = {"robber": "view, tile, victim, usual", "road": "view, near, far, usual"}
_OBSCURE = {
    "function isnan": "it does not always return a number.",
    "Resolution failure": "a method is called with the wrong arguments.",
}
_view, _robber_view = (opaque(view, BOARD, STATE, TERMS) for view in (View, RobberView))
_compiling = threading.Lock()


@dataclass(frozen=True)
class OwnScore:
    """It carries its source, so it reaches other machines and outlives its file."""

    shortlist: Shortlist
    module: str
    function: str
    source: str

    def __str__(self) -> str:
        return f"{self.module}:{self.function}"

    def address(self) -> int:
        """Compiled once in each process. A score that cannot be is the user's error."""
        with _compiling:
            return _compile(self)


@cache
def _compile(score: OwnScore) -> int:
    # No file has this name, so `jit` keeps nothing on disk that could go stale.
    file = f"<{score.module} {hashlib.sha256(score.source.encode()).hexdigest()[:8]}>"
    linecache.cache[file] = (len(score.source), None, score.source.splitlines(True), file)
    names = vars(_load(score, file))
    function = names.get(score.function)
    if not inspect.isfunction(function):
        raise UserError(f"The module {score.module} has no function {score.function}.")
    if function.__code__.co_argcount != len(_ARGUMENTS[score.shortlist].split()):
        raise UserError(
            f"A {score.shortlist} score takes ({_ARGUMENTS[score.shortlist]}); {score} does not."
        )
    for name, value in names.items():
        if inspect.isfunction(value):
            names[name] = jit(value)
    adapter = _ADAPTERS[score.shortlist](names[score.function])
    adapter.__code__ = adapter.__code__.replace(co_filename=f"<{score}>")
    try:
        return RESCORE.address(jit(adapter))
    except Exception as error:  # Numba's own classes cover only some of its refusals
        raise UserError(_explain(score, file, str(error))) from error


def _load(score: OwnScore, file: str) -> ModuleType:
    module = ModuleType(file)
    try:
        tree = ast.parse(score.source, file)
        _check_imports(score, tree)
        exec(compile(tree, file, "exec"), vars(module))
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"Cannot load {score}: {type(error).__name__}: {error}") from error
    return module


def _check_imports(score: OwnScore, tree: ast.Module) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in (package + alias.name for alias in node.names):
                if not f"{name}.".startswith(tuple(f"{known}." for known in _IMPORTABLE)):
                    raise UserError(
                        f"The module {score.module} imports {name} on line {node.lineno}. A score "
                        "may import only ntuple.scores and math, so that its text tells all of it."
                    )


def _explain(score: OwnScore, file: str, report: str) -> str:
    """Numba's report runs to pages: keep its first cause, and the line of the user's module."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", report)
    lines = (line.strip() for line in report.splitlines())
    cause = next((line for line in lines if line and not line.startswith("Failed in")), "")
    cause = next((plain for sign, plain in _OBSCURE.items() if sign in cause), cause)
    place = re.search(rf'{re.escape(file)}(?:", line | \()(\d+)', report)
    return (
        f"Cannot compile {score}{f', line {place[1]}' if place else ''}: {cause}\n"
        "A score returns a number, and uses numbers, tuples, loops, math and its view."
    )


def _adapt_robber(score: Callable[..., float]) -> Any:
    def rescore(board: Board, state: State, terms: Record, move: Action, usual: float) -> float:
        victim = NOBODY if second_of(move) == NO_VICTIM else second_of(move)
        return _checked(score(_robber_view((board, state, terms)), first_of(move), victim, usual))

    return rescore


def _adapt_road(score: Callable[..., float]) -> Any:
    def rescore(board: Board, state: State, terms: Record, road: Action, usual: float) -> float:
        near = first_of(road) % VERTEX_SLOTS
        far = near + (1 if first_of(road) < VERTEX_SLOTS else ROW)
        if not network(state, terms.seat) >> near & 1:
            near, far = far, near
        return _checked(score(_view((board, state, terms)), near, far, usual))

    return rescore


_ADAPTERS = {"robber": _adapt_robber, "road": _adapt_road}


@jit
def _checked(score: float) -> float:
    if math.isnan(score):
        raise UserError("A score returned NaN. Does it divide zero by zero?")
    return float(score)
