"""On a first start, this script fills the compile cache while the command compiles the search.

Numba compiles on one core, and the search alone is about half of the work.
"""

import os
import sys
import threading

from ntuple.arena.luck.planned import PlannedLuck
from ntuple.arena.play import play_games
from ntuple.arena.tallies import tally_game
from ntuple.belief.interface import BELIEF
from ntuple.compiler.jit import new_record
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import EVALUATOR
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.tables.layout import Layout
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.search.planner import PLANNER, run_planner
from ntuple.players.search.player import BELIEFS
from ntuple.training.tables.settings import TDSettings
from ntuple.training.tables.td import Trainer


def compile_the_rest() -> None:
    """First what shares least with the search."""
    BELIEFS["tracker"].install(new_record(BELIEF), 0)
    tables, rules = shipped_leaf("v1"), Rules()
    for leaf in (HandLeaf(), tables):
        leaf.install(new_record(EVALUATOR))
    PLANNER.address(run_planner)
    games = play_games(rules, [Builder("eta"), Builder("fast"), Builder(), RandomPlayer()], [0])
    tally_game(games, 0)
    Trainer(Layout([["points"], ["cards"]]), rules).learn(games, TDSettings(), 0)
    PlannedLuck(tables).luck(games, 0)


def _end_with_the_parent() -> None:
    """However that ends, its pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    compile_the_rest()
