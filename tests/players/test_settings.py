"""A setting is called idle only if games bear that out."""

import hashlib
from dataclasses import fields, replace
from functools import cache

import pytest

from ntuple.arena.play import play_games
from ntuple.defaults import shipped_config
from ntuple.game.rules import Rules
from ntuple.leaves.file import shipped_leaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

NAMES = [field.name for field in fields(SearchSettings)]
# Every setting has its say here, and each has another value that is far from this one.
BUSY = SearchSettings(
    **shipped_config("search", "v2") | {"scenarios": 4, "offers": 2, "explore": 0.1}, depth=2
)
OTHER = {
    **{"depth": 1, "belief": "counts", "worlds": 2, "scenarios": 1, "choices": 6, "margin": 0.9},
    **{"blend": 1.0, "sureness": 0.1, "opening_choices": 8, "robber_moves": 1, "roads": 1},
    "plans_robber_once": True,
    "prunes_plans": True,
    "finishes_setup": True,
    "prunes_trades": True,
    **{"opening_sites": 2, "offers": 1, "haggles": False, "trade_cards": 1, "trade_margin": 0.5},
    **{"card_worth": 0.5, "guards": False, "outbids": False, "accepts": False, "counters": False},
    **{"partner_model": False, "collectors": 0.9, "usual_turns": 0, "explore": 0.6},
    **{"explore_noise": 3.0, "rollout_turns": 100, "horizon": 1},
    **{"holds_out": True, "last_margin": 1.0},
}
SAMPLES = {"scenarios", "blend", "sureness"}
DEPTH_2 = SAMPLES | {"choices", "margin", "opening_choices", "rollout_turns"}
TRADES = {"offers", "haggles", "trade_cards", "guards", "accepts", "counters", "trade_margin"}
TRADES |= {"outbids", "card_worth", "partner_model", "collectors", "prunes_trades", "last_margin"}
QUICK = {"depth": 1, "haggles": False}
SILENT = {"accepts": False, "counters": False}


def search(settings, rules, *switches):
    return Search(shipped_leaf("v2", rules), settings, switches)


@cache
def games_of(player, rules, games):
    """Two seats of it, beside a builder and a search that counters its offers."""
    rival = search(replace(BUSY, depth=1), rules)
    players = [player, rival, player, Builder("eta")][: rules.players]
    digest = hashlib.sha256()
    play_games(rules, players, range(games)).update_digest(digest)
    return digest.hexdigest()


def matters(name, player, rules, games):
    assert getattr(player.settings, name) != OTHER[name]
    other = replace(player, settings=replace(player.settings, **{name: OTHER[name]}))
    return games_of(player, rules, games) != games_of(other, rules, games)


@pytest.mark.parametrize(
    ("changes", "rules", "idle"),
    [
        ({"depth": 1}, {}, DEPTH_2),
        ({"explore": 1.0}, {}, DEPTH_2 - {"rollout_turns"} | {"depth"}),
        ({"choices": 1}, {}, SAMPLES | {"margin", "depth"}),
        ({"choices": 1, "opening_choices": 3}, {}, SAMPLES | {"margin"}),
        ({"opening_sites": 1}, {}, {"opening_choices"}),
        ({"blend": 0.0}, {}, {"scenarios", "sureness"}),
        ({"scenarios": 3}, {}, {"sureness"}),
        ({"explore": 0.0}, {}, {"explore_noise"}),
        ({"explore_noise": 0.0}, {}, set()),
        ({"depth": 1, "explore_noise": 0.0}, {}, DEPTH_2 | {"explore"}),
        ({}, {"trading": False}, TRADES),
        ({"depth": 1}, {"trading": False}, DEPTH_2 | TRADES | {"finishes_setup"}),
        ({}, {"players": 2}, {"outbids"}),
        ({"depth": 1, "offers": 0}, {}, DEPTH_2 | {"haggles", "guards"}),
        ({"depth": 1, **SILENT}, {}, DEPTH_2 | {"outbids", "last_margin"}),
        (
            {"depth": 1, "offers": 0, **SILENT},
            {},
            DEPTH_2 | TRADES - {"offers", "accepts", "counters", "prunes_trades"},
        ),
        ({**QUICK, "counters": False}, {}, DEPTH_2 | {"trade_cards", "collectors"}),
        ({**QUICK, "partner_model": False}, {}, DEPTH_2 | {"collectors"}),
        (
            {**QUICK, **SILENT},
            {},
            DEPTH_2 | {"trade_cards", "collectors", "outbids", "partner_model", "last_margin"},
        ),
    ],
)
def test_an_idle_setting_changes_no_move(changes, rules, idle):
    rules = Rules(**rules)
    player = search(replace(BUSY, **changes), rules)
    idle = idle | {"holds_out"}  # with two offers
    idle = idle | ({"horizon", "finishes_setup"} if player.depth == 2 else {"horizon"})
    assert {name for name in NAMES if player.settings.idle(name, rules)} == idle
    assert [name for name in idle if matters(name, player, rules, games=3)] == []


@pytest.mark.parametrize("name", NAMES)
def test_a_setting_that_is_not_idle_changes_moves(name):
    depth = 1 if name == "finishes_setup" else 2
    settings = replace(BUSY, depth=depth, rollout_turns=50 * (name == "horizon"))
    settings = replace(settings, offers=3) if name == "holds_out" else settings
    player = search(settings, Rules(), "block_leader")
    assert player.idle(name, Rules()) is None
    assert any(matters(name, player, Rules(), games) for games in (3, 40))


def test_the_usual_length_of_a_game_is_idle_without_its_switch():
    player = search(BUSY, Rules(), "leader")
    assert "block_leader" in player.idle("usual_turns", Rules())
    assert not matters("usual_turns", player, Rules(), games=3)
