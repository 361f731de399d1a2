"""On a first start, a second process fills the compile cache while the first compiles the search.

Numba compiles on one core, and the search alone is about half of the work.
"""

import os
import subprocess
import sys
import threading
from functools import cache

from ntuple.compiler.cache import cache_folder
from ntuple.source_state import PACKAGE_FOLDER


@cache
def compile_ahead() -> subprocess.Popen[bytes] | None:
    """Start that process, if the search is not in the cache. It ends with this one."""
    folder = cache_folder(PACKAGE_FOLDER / "players" / "search" / "decide.py")
    if folder is None or any(folder.glob("decide_search-*")):
        return None
    # Whatever goes wrong there is met again here, with its message.
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere)


def _end_with_the_parent() -> None:
    """However that ends, its pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def compile_the_rest() -> None:
    """First what shares least with the search. Only the second process needs these imports."""
    from ntuple.arena.luck.planned import PlannedLuck
    from ntuple.arena.play import play_games
    from ntuple.arena.review import review
    from ntuple.belief.interface import BELIEF
    from ntuple.compiler.jit import new_record
    from ntuple.game.rules import Rules
    from ntuple.leaves.evaluator import EVALUATOR
    from ntuple.leaves.file import shipped_leaf
    from ntuple.leaves.hand import HandLeaf
    from ntuple.players.builders import Builder, RandomPlayer
    from ntuple.players.search.planner import PLANNER, run_planner
    from ntuple.players.search.player import BELIEFS
    from ntuple.training.version import tables_digest

    for method in BELIEFS.values():
        method.install(new_record(BELIEF), 0)
    tables, rules = shipped_leaf("v1"), Rules()
    for leaf in (HandLeaf(), tables, shipped_leaf("v1_neural")):
        leaf.install(new_record(EVALUATOR))
    PLANNER.address(run_planner)
    games = play_games(rules, [Builder("eta"), Builder("fast"), Builder(), RandomPlayer()], [0])
    review(games, 0)
    tables_digest()
    PlannedLuck(tables).luck(games, 0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    compile_the_rest()
