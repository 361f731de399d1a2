"""What `bench` prints to show whether a commit changed play: a hash of some fixed games."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ntuple.arena.play import play_games
from ntuple.compiler.jit import new_record
from ntuple.defaults import shipped_config
from ntuple.game.actions import Kind
from ntuple.game.records import Games
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.game.streams import draw
from ntuple.leaves.evaluator import EVALUATOR, VIEW, win_chances
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.interface import Leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

_GAMES = 4  # at each table
# The released features that the shipped tables do not read. A new one joins when it is in use.
_OTHER_FEATURES = (
    "top_points",
    "trading",
    "dev_pips_coarse",
    "safe_site_1_coarse",
    "sites_2_coarse",
    "road_need",
)


def signature() -> str:
    digest = hashlib.sha256()
    played = [play_games(rules, players, range(_GAMES)) for rules, players in fixed_tables()]
    for games in played:
        games.update_digest(digest)
    # A small change to a leaf's arithmetic may change no move in so few games.
    for leaf in (HandLeaf(), shipped_leaf("v1"), shipped_leaf("v1_neural"), _random_tables()):
        digest.update(_chances(leaf, played[0]).astype("<f8").tobytes())
    return digest.hexdigest()[:12]


def v1_settings(depth: int) -> SearchSettings:
    return SearchSettings(**{**shipped_config("search", "v1"), "depth": depth})


def fixed_tables() -> Iterator[tuple[Rules, list[Player]]]:
    """The rules and the players of each table, with the default search and with that of v1."""
    hand, tables, net = HandLeaf(), shipped_leaf("v1"), shipped_leaf("v1_neural")
    eta, fast = Builder("eta"), Builder("fast")
    for deep in (SearchSettings(depth=2), v1_settings(2)):
        shallow, counting = replace(deep, depth=1), replace(deep, belief="counts")
        published = Search(hand, counting, ("leader", "need", "threat", "block_leader"))
        explorer = Search(_random_tables(), replace(shallow, explore=0.1))
        proposed: list[Player] = [
            Search(HandLeaf(race=True), shallow, ("unpruned", "call", "refuse_leader")),
            Search(HandLeaf(rival_points="public"), shallow, ("own_resources", "embargo")),
            Search(HandLeaf(rival_points="expected"), shallow, ("wary", "heed", "grudge")),
            Search(HandLeaf(aggression=1.5), shallow, ("random_robber",)),
        ]
        yield Rules(), [Search(tables, deep), published, Search(net, shallow), eta]
        yield Rules(), proposed
        yield Rules(trading=False), [Search(net, deep), Search(tables, shallow), explorer, fast]
        yield Rules(players=3, tokens="random"), [Search(hand, deep), fast, RandomPlayer()]
    wide = SearchSettings(scenarios=6, sureness=1.5, opening_choices=6, robber_moves=10, roads=8)
    racing = Search(tables, wide)
    yield Rules(trading=False), [racing, eta, fast, eta]


def _random_tables() -> TablesLeaf:
    layout = Layout([[name] for name in _OTHER_FEATURES], hex_windows=True)
    weights = np.array([draw(0, index) >> 58 for index in range(layout.size)], np.int16)
    return TablesLeaf(layout, Rules(), weights)


def _chances(leaf: Leaf, games: Games) -> np.ndarray:
    """Each seat's, after every turn of the first game."""
    board, evaluator, view = board_of(games, 0), new_record(EVALUATOR), new_record(VIEW)
    _kept_alive = leaf.install(evaluator)
    states = [after for _, move, after in replay(games, 0) if move == Kind.END_TURN]
    chances = np.zeros((len(states), games.rules.players))
    for state, row in zip(states, chances, strict=True):
        win_chances(evaluator, board, state, view, row)
    return chances
