"""The engine's version and speed."""

import hashlib
import time
from collections.abc import Callable
from functools import cache

import numpy as np

from ntuple.arena.loop import TABLE, play_randomly
from ntuple.arena.play import play_games
from ntuple.compiler.jit import new_record
from ntuple.game.board import blank_board
from ntuple.game.rules import Rules
from ntuple.game.streams import draw
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.players.builders import Builder
from ntuple.players.interface import Player
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

_SIGNATURE_GAMES = 4


@cache
def signature() -> str:
    """A hash of fixed games in which every player, switch and feature takes part.

    It changes whenever play does, and is what "engine version" means.
    """
    layout = Layout([[name] for name in FEATURES], hex_windows=True)
    weights = np.array([draw(0, index) >> 58 for index in range(layout.size)], np.int16)
    rules = Rules()
    shallow, published = SearchSettings(depth=1), ("leader", "need", "threat", "block_leader")
    lineups: list[list[Player]] = [
        [
            Search(HandLeaf()),
            Search(HandLeaf(), SearchSettings(belief="counts"), published),
            Builder("eta"),
            Builder("fast"),
        ],
        [Search(TablesLeaf(layout, rules, weights), SearchSettings(depth=1, explore=0.1))]
        + [Builder("fast")] * 3,
        [
            Search(HandLeaf(race=True), shallow, ("unpruned", "call", "refuse_leader")),
            Search(HandLeaf(rival_points="public"), shallow, ("own_resources", "embargo")),
            Search(HandLeaf(rival_points="expected"), shallow, ("wary", "heed", "grudge")),
            Search(HandLeaf(aggression=1.5), shallow, ("random_robber",)),
        ],
    ]
    digest = hashlib.sha256()
    for players in lineups:
        play_games(rules, players, range(_SIGNATURE_GAMES)).update_digest(digest)
    return digest.hexdigest()[:12]


def random_actions_per_s(seconds: float) -> float:
    """Per CPU-second, without player trades. Every legal action is listed at every step."""
    table, board = new_record(TABLE), blank_board(Rules(trading=False, turn_cap=1000))
    games = 200
    return _rate(lambda batch: play_randomly(table, board, batch * games, games), seconds)


def selfplay_games_per_s(leaf: Leaf, trading: bool, seconds: float) -> float:
    """Per CPU-second, with a depth-1 search in all four seats, and the games recorded."""
    rules, games = Rules(trading=trading), 100
    players = [Search(leaf, SearchSettings(depth=1))] * rules.players

    def play(batch: int) -> int:
        return len(play_games(rules, players, range(batch * games, (batch + 1) * games)))

    return _rate(play, seconds)


def _rate(work: Callable[[int], int], seconds: float) -> float:
    work(0)  # compiles
    start, done, batch = time.process_time(), 0, 0
    while not done or time.process_time() - start < seconds:
        batch += 1
        done += work(batch)
    return done / (time.process_time() - start)
