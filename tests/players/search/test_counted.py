"""A feature that counts others' cards has the same value in the search as in a real position."""

from dataclasses import replace

import numpy as np
import pytest

import ntuple
from ntuple import Action
from ntuple.arena.play import play_games
from ntuple.compiler.user_function import UserFunction
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.file import SHIPPED, shipped_leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

RULES = {"players": 2}  # so that every resource card is known
COUNTS = (
    "view.cards(view.leader) + 2 * view.cards(view.me) + 3 * view.dev_cards(view.leader)"
    " + view.me * (view.deck + 2 * sum((view.played(0), view.played(3), view.played(4))))"
)


def leaf_reading(body):
    """Any change in the amount changes the score."""
    function = UserFunction("counting", "mine", f"def mine(view):\n    return {body}\n")
    layout = Layout([["mine"]], own=[FunctionFeature("mine", tuple(range(1, 64)), function)])
    weights = np.random.default_rng(0).integers(-UNIT, UNIT, layout.size).astype(np.int16)
    return TablesLeaf(layout, Rules(**RULES), weights)


KEYS = {"leaf": leaf_reading(COUNTS), "depth": 1, "search": {"offers": 0, "card_worth": 0.0}}


@pytest.fixture
def position():
    game = ntuple.new_game(1, RULES, leaf="hand", depth=1)
    while game.turn < 2:
        game.play_turn()
    position = game.position() | {"phase": "main"}
    own, rival = position["seats"]
    own["hand"] = {"wood": 2, "brick": 1, "sheep": 1, "wheat": 3, "ore": 4}
    rival["hand"] = {"sheep": 3}
    own["dev_cards"] = rival["dev_cards"] = {}
    return position


def after(game, actions):
    """The chance of the seat to act, if the turn ends after these actions."""
    line = game.copy()
    for action in actions:
        line.play(action)
    if line.turn == game.turn:
        line.play(Action("end_turn"))
    return line.win_chances()[game.seat]


def test_a_plans_value_is_the_leafs_chance_after_it(position):
    kinds, own = set(), position["seats"][0]
    # With a small hand there are few plans, so those that play the card are among the listed.
    for hand, cards in (
        (own["hand"], {}),
        ({"wood": 1}, {"year_of_plenty": 1}),
        ({"wood": 1}, {"monopoly": 1}),
    ):
        own["hand"], own["dev_cards"] = hand, cards
        game = ntuple.game_from(position, **KEYS)
        for each in game.candidates():
            assert each.value == pytest.approx(after(game, each.actions), abs=1e-6)
            kinds |= {action.kind for action in each.actions}
    assert kinds >= {"monopoly", "year_of_plenty", "buy_dev", "city"}


def best_after(game, actions):
    line = game.copy()
    for action in actions:
        line.play(action)
    return line.candidates()[0].value


def test_a_steal_and_a_trade_change_the_rivals_count(position):
    robbing = ntuple.game_from(position | {"phase": "robber"}, **KEYS)
    steals = [each for each in robbing.candidates() if each.actions[0].seat == 1]
    assert steals[0].value == pytest.approx(best_after(robbing, steals[0].actions), abs=1e-6)

    trading = ntuple.game_from(position, **KEYS)
    trading.play(Action("offer", give=("ore",), take=("sheep",) * 3))
    trading.play(Action("accept"))
    for each in trading.candidates():
        assert each.value == pytest.approx(best_after(trading, each.actions), abs=1e-6)


def test_only_leaves_that_need_it_are_searched_that_way():
    assert not any(shipped_leaf(name).counts_cards for name in SHIPPED)
    assert not leaf_reading("view.cards(view.me) + view.dev_cards(view.me)").counts_cards
    for body in ("view.cards(view.me) - view.cards(0)", "view.dev_cards(1)", "view.deck"):
        assert leaf_reading(body).counts_cards


def test_whole_games_do_not_depend_on_what_was_searched_before():
    rules = Rules(players=3, face_down_discards=True, turn_cap=60)
    leaf = replace(leaf_reading(COUNTS), rules=rules)
    players = [Search(leaf, SearchSettings(depth=2))] * 3
    together = play_games(rules, players, range(3))
    alone = [play_games(rules, players, [seed]).moves for seed in range(3)]
    assert np.array_equal(together.moves, np.concatenate(alone))
