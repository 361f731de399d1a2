import random

import pytest
from positions import fields_of

from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.games import play_game
from ntuple.engines.catanatron.player import CatanatronPlayer
from ntuple.engines.catanatron.translation import Translator
from ntuple.game.actions import Kind
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.search.player import Search
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings

US = engine.COLOURS[0]
RESOURCES = engine.catanatron.RESOURCES
SEARCH = Search(HandLeaf(), SearchSettings(depth=2))


@pytest.mark.parametrize("player", [Builder("fast"), SEARCH])
def test_our_players_beat_random_bots_from_shuffled_seats(player):
    games = [play_game(player, "random", seed) for seed in range(6)]
    assert sum(game.won for game in games) >= 5
    assert len({game.seat for game in games}) > 1
    assert all(game.fallbacks == 0 and game.decisions > 20 for game in games)


def test_it_plays_in_catanatrons_own_loop_game_after_game():
    ours = CatanatronPlayer(US, Builder("eta"))
    for seed in (1, 2):
        game = engine.new_game([ours, engine.bot_class("random")(engine.COLOURS[1])], seed)
        assert game.play() == US


def test_actions_that_catanatron_lacks_are_never_chosen():
    assert play_game(RandomPlayer(), "weighted", 1).fallbacks == 0
    game = engine.new_game(map(engine.bot_class("random"), engine.COLOURS), 0)
    ours = CatanatronPlayer(game.state.current_color(), SEARCH)
    favourite = ours.decide(game, engine.playable(game))
    others = [action for action in engine.playable(game) if action != favourite]
    assert ours.decide(game, others) in others
    assert (ours.decisions, ours.restricted, ours.fallbacks) == (1, 1, 0)


def test_a_player_that_insists_on_an_illegal_action_falls_back(monkeypatch):
    monkeypatch.setattr(SeatedPlayer, "decide", lambda *_: int(Kind.WITHDRAW))
    game = play_game(Builder("fast"), "weighted", 0)
    assert game.fallbacks == game.decisions > 0


def public(game):
    """What every seat sees."""
    fields = Translator(game).fields(game)
    for name in ("hand", "dev"):
        fields[name] = [sum(bundle.to_bytes(5)) for bundle in fields[name]]
    return {**fields, "deck": len(game.state.development_listdeck)}


def with_other_secrets(game, generator):
    """The game replayed with another card in rivals' unplayed draws and their latest robbery."""
    steps, other = engine.history(game), engine.restarted(game)
    kinds = [step.action.action_type.name for step in steps]
    for index, (step, kind) in enumerate(zip(steps, kinds, strict=True)):
        action, later = step.action, steps[index + 1 :]
        if action.color != US and kind == "BUY_DEVELOPMENT_CARD":
            plays = [s for s in later if s.action.action_type.name.startswith("PLAY_")]
            if action.color not in {s.action.color for s in plays}:
                drawn_later = [
                    s.result for s in later if s.action.action_type == action.action_type
                ]
                deck = other.state.development_listdeck
                spare = [card for card in deck if deck.count(card) > drawn_later.count(card)]
                step = step._replace(result=generator.choice(spare))
        robbery = (
            kind == "MOVE_ROBBER" and step.result and US not in (action.color, action.value[1])
        )
        if robbery and set(kinds[index + 1 :]) <= {"ROLL", "END_TURN"}:
            victim = other.state.color_to_index[action.value[1]]
            held = [r for r in RESOURCES if other.state.player_state[f"P{victim}_{r}_IN_HAND"]]
            step = step._replace(result=generator.choice(held))
        engine.repeat(other, step)
    generator.shuffle(other.state.development_listdeck)
    return other


@pytest.fixture(scope="module")
def twins():
    """Pairs of games at one of our decisions, which differ only in what our seat cannot see."""
    generator, pairs = random.Random(0), {"hand": [], "dev": []}
    for seed in range(100):
        game = engine.new_game(map(engine.bot_class("weighted"), engine.COLOURS), seed)
        while not engine.is_over(game) and game.state.num_turns < 80:
            engine.advance(game)
            if game.state.current_color() != US or len(engine.playable(game)) < 4:
                continue
            recent = [step.action for step in engine.history(game, -8) if step.action.color != US]
            if any(action.action_type.name == "MOVE_ROBBER" for action in recent):
                other = with_other_secrets(game, generator)
                assert public(other) == public(game)
                true, changed = (Translator(game).fields(each) for each in (game, other))
                for name, found in pairs.items():
                    if true[name] != changed[name] and len(found) < 6:
                        found.append((game.copy(), other))
        if all(len(found) == 6 for found in pairs.values()):
            return [*pairs["hand"], *pairs["dev"]]
    raise AssertionError("too few positions with a secret to change")


def first_move(game, seed):
    return CatanatronPlayer(US, SEARCH, seed).decide(game, engine.playable(game))


def test_what_the_seat_cannot_see_never_changes_its_move(twins):
    for seed, (game, other) in enumerate(twins):
        assert first_move(game, seed) == first_move(other, seed)


def test_a_player_that_peeks_would_fail_that_test(twins, monkeypatch):
    def peek(self, state, forbidden=()):
        secrets = fields_of(state)
        legal = sorted(map(Translator(game).action, engine.playable(game)))
        return random.Random(str([secrets["hand"], secrets["dev"]])).choice(legal)

    monkeypatch.setattr(SeatedPlayer, "decide", peek)
    differing = 0
    for game, other in twins:
        differing += first_move(game, 0) != first_move(other, 0)
    assert differing > len(twins) / 2
