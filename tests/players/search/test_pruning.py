"""The short cuts of the search, against the search without them."""

import pytest

import ntuple
from ntuple.arena.cost import decision_cost
from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

IN_FULL = {"plans_robber_once": False, "prunes_plans": False, "prunes_trades": False}


def search(**settings):
    return Search(ntuple.load_leaf("v2"), SearchSettings(depth=1, **IN_FULL | settings))


@pytest.mark.parametrize("setting", IN_FULL)
def test_each_short_cut_scores_fewer_hands_for_the_same_decisions(setting):
    games = play_games(Rules(trading=setting == "prunes_trades"), [search()] * 4, range(4))
    full, cut = (decision_cost(each, games, 0) for each in (search(), search(**{setting: True})))
    assert cut.evaluations < 0.9 * full.evaluations


@pytest.fixture(scope="module")
def turns():
    """The best choices with and without pruning, at the start of each turn of some games."""
    keys, found = {"leaf": "v2", "depth": 1, "rules": {"trading": False}}, []
    for seed in range(8):
        game, last = ntuple.new_game(seed=seed, **keys, search=IN_FULL), -1
        while not game.over:
            position = game.position()
            if position["phase"] == "main" and game.turn != last:
                last = game.turn
                full, pruned = (
                    ntuple.game_from(position, **keys, search=IN_FULL | {"prunes_plans": each})
                    for each in (False, True)
                )
                found.append((full.candidates(), pruned.candidates()[0]))
            game.play()
    return found


def test_pruning_misses_no_win(turns):
    wins = [pruned.value for full, pruned in turns if full[0].value == 1]
    assert len(wins) >= 4
    assert set(wins) == {1}


def test_pruning_nearly_always_chooses_what_the_full_search_holds_best(turns):
    close = [
        pruned.actions in [each.actions for each in full if each.value > full[0].value - 0.002]
        for full, pruned in turns
    ]
    assert 0.93 < sum(close) / len(close) < 1


@pytest.mark.parametrize(
    ("seed", "hand"),
    [
        (6, {"wood": 17, "sheep": 4, "wheat": 4, "ore": 4}),
        (22, {"wood": 4, "brick": 4, "sheep": 17, "ore": 2}),
    ],
)
def test_a_long_list_of_roads_does_not_hide_the_win_in_a_large_hand(seed, hand):
    game = ntuple.new_game(seed=seed, rules={"trading": False}, player="fast")
    while game.turn < 50 or game.position()["phase"] != "main":
        game.play()
    position, seat, turn = game.position(), game.seat, game.turn
    for number, each in enumerate(position["seats"]):
        each["hand"] = hand if number == seat else {}
    game = ntuple.game_from(position, leaf="v2_neural", depth=1, search={"roads": 8})
    while game.winner is None and game.turn == turn:
        game.play()
    assert game.winner == seat
