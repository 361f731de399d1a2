from itertools import permutations

import pytest

from ntuple import UserError
from ntuple.configs.outline import options
from ntuple.configs.schema import parse
from ntuple.defaults import shipped_config
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.sources.arms import Arm, armed

PLAIN = Search(HandLeaf())
ARMS = {name: parse(Arm, shipped_config("arm", name)[name]) for name in options("arm")}


def with_arms(*names, player=PLAIN):
    return armed(player, {name: ARMS[name] for name in names})


def test_every_arm_but_the_baseline_changes_the_player():
    assert [name for name in ARMS if with_arms(name) == PLAIN] == ["baseline"]


def test_arms_combine():
    player = with_arms("need", "block_leader", "counts_only")
    assert (player.switches, player.settings.belief) == (("need", "block_leader"), "counts")


def test_two_arms_make_one_player_in_either_order_or_are_refused_in_both():
    def outcome(names):
        try:
            return with_arms(*names).identity()
        except UserError:
            return None

    outcomes = {names: outcome(names) for names in permutations(ARMS, 2)}
    assert all(outcomes[first, second] == outcomes[second, first] for first, second in outcomes)
    assert outcomes["threat", "leader"]
    for names in [("need", "own_resources"), ("random_robber", "leader")]:
        with pytest.raises(UserError, match="no effect"):
            with_arms(*names)


def test_only_a_search_takes_an_arm():
    assert with_arms("baseline", player=Builder()) == Builder()
    with pytest.raises(UserError, match="only a search"):
        with_arms("need", player=Builder())
