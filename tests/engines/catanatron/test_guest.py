"""Our player in programs that copy, pickle and trade."""

import copy
import pickle
import random
import subprocess
import sys

import pytest

from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.games import play_game
from ntuple.engines.catanatron.mirror import Mirror
from ntuple.engines.catanatron.player import CatanatronPlayer
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

US = engine.COLOURS[0]
SEARCH = Search(HandLeaf(), SearchSettings(depth=1))
needs_source = pytest.mark.skipif(engine.LEGACY, reason="release 3.2.1 lacks this")


def started(ticks, rival="weighted"):
    """A game that has stopped in the middle of one of our plans."""
    ours = CatanatronPlayer(US, SEARCH)
    kind = engine.bot_class(rival) if isinstance(rival, str) else rival
    game = engine.new_game([ours, *map(kind, engine.COLOURS[1:])], 1)
    for _ in range(ticks):
        engine.advance(game)
    while ticks and not ours._follower._seat._agent["memory"]["planned"]:
        engine.advance(game)
    return ours, game


def finish(game):
    random.seed(5)
    while not engine.is_over(game):
        engine.advance(game)
    return engine.history(game)


def test_playing_a_copy_leaves_the_original_as_it_was():
    alone, game = started(60)
    expected = finish(game)
    ours, game = started(60)
    game.copy().play()
    assert finish(game) == expected
    assert (ours.decisions, ours.fallbacks) == (alone.decisions, 0)


def test_a_deep_copy_plays_the_same_game():
    _, game = started(90)
    assert finish(copy.deepcopy(game)) == finish(game)


def test_a_pickled_game_plays_on_in_another_process():
    script = """
import pickle, random, sys
from ntuple.engines.catanatron import engine
game = pickle.load(sys.stdin.buffer)
random.seed(5)
while game.state.current_color() == engine.COLOURS[0]:
    print(engine.advance(game))
print(game.play().name)
"""
    _, game = started(30)
    told = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(game))
    *turn, winner = told.decode().splitlines()
    random.seed(5)
    assert turn and turn == [str(engine.advance(game)) for _ in turn]
    assert winner == US.name


@pytest.mark.parametrize("players", [2, 3])
def test_smaller_tables_and_other_limits_agree_at_every_turn(players):
    rules = Rules(players=players, points_to_win=12, discard_limit=9)
    games = [play_game(SEARCH, "random", seed, rules) for seed in range(3)]
    assert all(game.won and game.points >= 12 and game.seat < players for game in games)
    assert all(game.mismatches == game.fallbacks == 0 for game in games)


def test_a_difference_that_no_rule_explains_is_counted(monkeypatch):
    def start_with_a_knight(self, game, start=Mirror.__init__):
        start(self, game)
        self.state.knights[0] = 1

    monkeypatch.setattr(Mirror, "__init__", start_with_a_knight)
    assert play_game(Builder(), "weighted", 0).mismatches == 1


def test_a_friendly_robber_is_searched_or_named_as_missing():
    rules = Rules(players=2, points_to_win=15, discard_limit=9, friendly_robber=True)
    if engine.LEGACY:
        with pytest.raises(UserError, match="no friendly robber"):
            play_game(SEARCH, "random", 0, rules)
    else:
        games = [play_game(SEARCH, "random", seed, rules) for seed in range(4)]
        assert all(game.won and game.mismatches == game.fallbacks == 0 for game in games)


def test_hexes_that_only_a_hidden_point_card_would_open_are_not_robbed(monkeypatch):
    """Without its own friendly robber, Catanatron lists what it would if all held point cards."""
    rules = Rules(players=2, trading=False, turn_cap=engine.TURN_LIMIT, friendly_robber=True)
    monkeypatch.setattr(engine, "settings_for", lambda _: {})
    monkeypatch.setattr("ntuple.engines.catanatron.translation.rules_of", lambda _: rules)
    chances = 0
    for seed in range(3):
        ours = CatanatronPlayer(US, SEARCH, seed)
        game = engine.new_game([ours, engine.bot_class("random")(engine.COLOURS[1])], seed)
        rival = game.state.color_to_index[engine.COLOURS[1]]
        while not engine.is_over(game):
            action = engine.advance(game).action
            if action.color == US and action.action_type.name == "MOVE_ROBBER":
                state = ours.follow(game).mirror.state
                if state.points[rival] < 3:
                    chances += 1
                    assert not state.stake[state.robber, rival]
        assert ours.fallbacks == 0
    assert chances > 3


@needs_source
def test_it_takes_a_rivals_good_offers_and_declines_the_rest():
    kinds = engine.catanatron.ActionType

    class Trader(engine.bot_class("weighted")):
        """It offers at random, at times more than it holds or than there is."""

        def decide(self, game, playable_actions):
            listed = {action.action_type: action for action in playable_actions}
            if kinds.END_TURN in listed and random.random() < 0.5:
                terms, (given, taken) = [0] * 10, random.sample(range(5), 2)
                terms[given], terms[5 + taken] = random.choice([1, 2]), random.choice([1, 1, 40])
                return playable_actions[0]._replace(action_type=kinds.OFFER_TRADE, value=(*terms,))
            if kinds.CONFIRM_TRADE in listed:
                seat, terms = game.state.color_to_index[self.color], game.state.current_trade
                names = [f"P{seat}_{name}_IN_HAND" for name in engine.catanatron.RESOURCES]
                held = all(game.state.player_state[n] >= terms[i] for i, n in enumerate(names))
                return random.choice(playable_actions[1:]) if held else listed[kinds.CANCEL_TRADE]
            return super().decide(game, playable_actions)

    ours, game = started(0, Trader)
    made = [step.action for step in finish(game)]
    assert {kinds.ACCEPT_TRADE, kinds.REJECT_TRADE} <= {
        a.action_type for a in made if a.color == US
    }
    assert any(a.action_type == kinds.CONFIRM_TRADE and a.value[-1] == US for a in made)
    assert ours.fallbacks == 0 and not ours.follow(game).mismatched_turns
