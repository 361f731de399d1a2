"""Branching gives the games that playing from the start gives, move for move."""

import numpy as np
import pytest
from yardstick import v1_tables

from ntuple.arena.branching import branch_games
from ntuple.arena.lineups import Lineup
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder
from ntuple.players.interface import Scope
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.players.switches.catalogue import SWITCHES_BY_NAME

RULES = Rules()


def changed_games(arm, control, others, seeds, seat=1, rules=RULES):
    players = [control, control, *others]
    baseline = play_games(rules, players, seeds)
    players[seat] = arm
    branched, whole = (
        branch_games(baseline, players, seat, control),
        play_games(rules, players, seeds),
    )
    for column in ("winner", "turns", "length", "moves", "tiles"):
        assert np.array_equal(getattr(branched, column), getattr(whole, column)), column
    games = range(len(seeds))
    return sum(not np.array_equal(whole.moves_of(each), baseline.moves_of(each)) for each in games)


@pytest.mark.parametrize("switch", sorted(set(SWITCHES_BY_NAME) - {"heed"}))
def test_each_switch_among_rivals_who_react(switch):
    control = Search(v1_tables(), SearchSettings(depth=1, usual_turns=40, robber_moves=4))
    arm = Search(control.leaf, control.settings, (switch,))
    others = Lineup("retaliators", ("retaliator",) * 2).fill(control, 4)
    assert changed_games(arm, control, others, range(24)) > 0


@pytest.mark.parametrize("switches", [("leader",), ("need", "threat"), ("block_leader",)])
def test_the_published_switches_at_depth_2(switches):
    control, arm = Search(v1_tables()), Search(v1_tables(), switches=switches)
    assert changed_games(arm, control, [Builder("eta"), Builder("fast")], range(24), seat=0) > 0


@pytest.mark.parametrize(
    "arm",
    [
        Search(HandLeaf(race=True), SearchSettings(depth=1)),
        Search(HandLeaf(rival_points="expected"), SearchSettings(depth=1)),
        Search(HandLeaf(), SearchSettings(depth=1, belief="counts")),
        Builder("eta"),
    ],
)
def test_other_leaves_settings_and_players(arm):
    control = Search(HandLeaf(), SearchSettings(depth=1))
    assert changed_games(arm, control, [Builder("eta"), Builder("fast")], range(12)) > 0


@pytest.mark.parametrize("variant", ["friendly_robber", "face_down_discards"])
@pytest.mark.parametrize(("switch", "depth"), [("leader", 2), ("block_leader", 1), ("wary", 1)])
def test_the_variants_of_the_rules(variant, switch, depth):
    control = Search(v1_tables(), SearchSettings(depth=depth, robber_moves=4))
    arm, others = Search(control.leaf, control.settings, (switch,)), [Builder("eta"), Builder()]
    assert changed_games(arm, control, others, range(10), rules=Rules(**{variant: True})) > 0


def test_a_robber_switch_is_asked_only_about_the_robber():
    control = Search(HandLeaf())
    assert Search(HandLeaf(), switches=("need",)).scope_against(control) == (Scope.ROBBER, 0)
    assert Search(HandLeaf()).scope_against(control)[0] == Scope.NONE
