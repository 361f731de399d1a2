"""Copies, candidates and reasons."""

import copy
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from nets import random_net

import ntuple
from ntuple import Action
from ntuple.arena.endings import TurnEnder
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.players.search.discards import MOST_EVALUATIONS

HAGGLER = {"leaf": "v1", "depth": 1}


def play_out(game):
    played = []
    while not game.over:
        played.append(game.play())
    return played


def at_the_robber(seed=3, **keys):
    """The mover can rob a rival who holds several kinds of card."""
    game = ntuple.new_game(seed, {"trading": False}, player="v1", depth=1, **keys)
    while not (
        (move := game.suggest()).kind == "robber"
        and move.seat is not None
        and sum(map(bool, game.hands[move.seat].values())) > 2
        and game.position()["this_turn"]["rolled"]
    ):
        game.play()
    return game


def test_a_copy_made_at_any_move_plays_on_as_its_original_and_leaves_it_alone():
    whole = play_out(ntuple.new_game(3, **HAGGLER))
    assert {"offer", "counter", "confirm", "discard"} <= {action.kind for action in whole}
    game, ways = ntuple.new_game(3, **HAGGLER), [ntuple.Game.copy, copy.copy, copy.deepcopy]
    for number, action in enumerate(whole):
        if number % 7 == 0:
            if number % 2:
                game.suggest()
            twin, stray = ways[number % 3](game), game.copy()
            assert [twin.play() for _ in whole[number : number + 30]] == whole[number : number + 30]
            stray.play(stray.legal_actions()[-1])
        assert game.play() == action


def test_a_pickle_plays_on_in_another_process(tmp_path):
    game = ntuple.new_game(3, **HAGGLER)
    while game.turn < 30 or game.play().kind != "offer":
        game.play()
    (tmp_path / "game").write_bytes(pickle.dumps(game))
    code = "import pickle; g = pickle.load(open('game', 'rb'))\nwhile not g.over: print(g.play())"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [repr(action) for action in play_out(game)], done.stderr


@pytest.mark.parametrize("keys", [{"leaf": "v1", "depth": 2}, {"player": "v1", "depth": 1}])
def test_candidates_start_with_the_suggestion_and_asking_changes_nothing(keys):
    game, unasked, several = ntuple.new_game(5, **keys), ntuple.new_game(5, **keys), set()
    phases = {"setup_settlement", "main", "robber", "discard", "answer", "choose_partner"}
    while not several >= phases:
        if game.over:
            seed = game.position()["seed"] + 1
            game, unasked = ntuple.new_game(seed, **keys), ntuple.new_game(seed, **keys)
            assert seed < 10
        found = game.candidates()
        assert found[0].actions[0] == game.suggest()
        values = [each.value for each in found]
        assert values == sorted(values, reverse=True) and 0 <= values[-1] <= values[0] <= 1
        assert len({each.actions for each in found}) == len(found)
        if found[1:] and (phase := game.position()["phase"]) not in several:
            several.add(phase)
            assert values[0] > values[-1]
            for each in found:
                trial = game.copy()
                assert [trial.play(action) for action in each.actions] == list(each.actions)
        assert game.play() == unasked.play()


def test_at_depth_1_a_plans_value_is_the_leafs_chance_after_it():
    """Between two players every card is known, until one buys a development card."""
    rules, checked = {"players": 2, "trading": False}, 0
    for seed in range(5):
        game = ntuple.new_game(seed, rules, player="v1", leaf="hand", depth=1)
        while not any(sum(seat["dev_cards"].values()) for seat in game.position()["seats"]):
            for each in game.candidates():
                if each.actions[-1].kind == "end_turn":
                    trial = game.copy()
                    for action in each.actions:
                        trial.play(action)
                    assert each.value == pytest.approx(trial.win_chances()[game.seat], abs=1e-6)
                    checked += 1
            game.play()
    assert checked > 20


def test_candidates_do_not_depend_on_cards_that_the_seat_cannot_see():
    position = at_the_robber().position()
    position["phase"], position["this_turn"] = "main", {}
    own, one, other = ((position["mover"] + places) % 4 for places in range(3))
    position["seats"][own]["hand"] = {"wood": 2, "brick": 2, "wheat": 1}
    found = []
    for hands in ([{"ore": 3}, {"sheep": 3}], [{"sheep": 3}, {"ore": 3}]):
        position["seats"][one]["hand"], position["seats"][other]["hand"] = hands
        game = ntuple.game_from(position, leaf="v1")
        found.append(game.candidates())
        game.play(Action("end_turn"))
    assert found[0] == found[1] and len(found[0]) > 2


@pytest.mark.parametrize("leaf", ["v1", "hand", "net"])
def test_the_reasons_add_up_to_the_difference_in_value(leaf):
    game = at_the_robber()
    judge = random_net(Rules()) if leaf == "net" else ntuple.load_leaf(leaf)
    first, *_, last = game.candidates()
    why = game.why(first, last, judge)
    assert why.values[0] != why.values[1]
    difference = why.values[0] - why.values[1]
    assert sum(each.gain for each in why.reasons) == pytest.approx(difference, abs=1e-6)
    if leaf != "hand":
        unexplained = sum(abs(each.gain) for each in why.reasons if not each.feature)
        assert unexplained < 0.05 * sum(abs(each.gain) for each in why.reasons)
        assert not [each.words for each in why.reasons if "_" in each.words]
    assert why.reasons[0].words in str(why)
    assert game.why(first, first, judge).values[0] == why.values[0]


def test_the_reason_is_the_one_feature_that_a_leaf_cares_for():
    layout = Layout([["blocked_pips"], ["cards", "knights"]])
    weights = np.zeros(layout.size, np.int16)
    weights[: layout.shapes[0][0]] = -UNIT // 8 * np.arange(layout.shapes[0][0])
    game = at_the_robber()
    idle = next(move for move in game.legal_actions() if move.seat is None)
    why = game.why(game.suggest(), idle, TablesLeaf(layout, Rules(), weights))
    assert {each.words for each in why.reasons if abs(each.gain) > 1e-6} == {
        "pips blocked by the robber"
    }
    victim = next(each for each in why.reasons if each.seat == game.suggest().seat)
    assert victim.gain > 0 and float(victim.first) > float(victim.second) == 0


def test_a_steal_is_valued_as_the_mean_over_the_victims_cards():
    """Against playing it out under many seeds. With builders, only the card varies."""
    position = at_the_robber().position()
    game = ntuple.game_from(position, player="eta")
    leaf, mover, move = ntuple.load_leaf("v1"), game.seat, at_the_robber().suggest()
    position["seats"][mover]["hand"] = {}
    hand, values = game.hands[move.seat], {}
    for seed in range(40):
        trial = ntuple.game_from(position | {"seed": seed}, player="eta")
        trial.play(move)
        (card,) = (name for name, held in trial.hands[mover].items() if held)
        trial.play_turn()
        values[card] = trial.win_chances(leaf)[mover]
        if len(values) == sum(map(bool, hand.values())):
            break
    mean = sum(hand[card] * value for card, value in values.items()) / sum(hand.values())
    why = ntuple.game_from(position, player="eta").why(move, move, leaf)
    assert len(set(values.values())) > 1
    assert why.values[0] == pytest.approx(mean)


def test_a_candidate_that_wins_stops_at_the_win_and_can_be_explained():
    longest = 0
    for seed in range(4):
        game = ntuple.new_game(seed, {"trading": False, "points_to_win": 5}, leaf="hand", depth=1)
        while not game.over:
            if (options := game.candidates())[0].value == 1:
                line = game.copy()
                for action in options[0].actions:
                    line.play(action)
                if line.winner == game.seat:
                    assert game.why(options[0], options[-1]).values[0] == 1
                    longest = max(longest, len(options))
            game.play()
    assert longest > 1


def with_large_hands(own, others, to_discard):
    """The mover must discard, and then has its turn."""
    position = at_the_robber().position()
    for seat in position["seats"]:
        seat["hand"] = dict.fromkeys(seat["hand"], others)
    mover = position["seats"][position["mover"]]
    mover["hand"], mover["to_discard"] = dict.fromkeys(mover["hand"], own), to_discard
    return ntuple.game_from(position | {"phase": "discard"}, rules={"trading": True}, **HAGGLER)


def test_the_discards_of_a_huge_hand_take_bounded_work():
    game = with_large_hands(18, 0, 30)
    game.suggest()
    assert MOST_EVALUATIONS < game._table.agents["leaf"]["evaluations"].sum() < 2 * MOST_EVALUATIONS
    best, *others = game.candidates()
    assert others and best.actions[0] == game.suggest()
    assert len([game.play(action) for action in best.actions]) == 30


def test_why_leaves_out_offers_only_where_they_would_take_too_long(monkeypatch):
    offers, end_turn = [], TurnEnder.__call__

    def noting_offers(ender, actions):
        offers.append(int(ender._table.agents["settings"]["offers"][0]))
        return end_turn(ender, actions)

    monkeypatch.setattr(TurnEnder, "__call__", noting_offers)
    for game in (with_large_hands(2, 1, 2), with_large_hands(7, 4, 2)):
        first, *_, last = game.candidates()
        why = game.why(first, last)
        gains = sum(each.gain for each in why.reasons)
        assert gains == pytest.approx(why.values[0] - why.values[1], abs=1e-6)
    assert offers[0] == offers[1] > 0 == offers[2] == offers[3]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Action("offer", give={"wood": 2}), "give has a name for each card"),
        (lambda: Action("monopoly", take="ore"), "take has a name for each card"),
        (lambda: Action("road", ends=(1, 2, 3)), "two vertices"),
        (lambda: Action("city", vertex=[3]), "vertex is a whole number"),
        (lambda: Action(["roll"]), "kind is a name"),
        (lambda: ntuple.new_game(leaf="hand").play("roll"), "not an action"),
        (lambda: ntuple.new_game(seed="3"), "seed is '3'; it must be a whole number"),
        (lambda: ntuple.new_game(seed=1.5), "must be a whole number"),
        (lambda: ntuple.new_game(seed=10**5000), "seed is too large"),
        (lambda: ntuple.new_game(rules="friendly"), "must be a dictionary"),
        (lambda: ntuple.load_game("games.parquet", game="1"), "game is '1'"),
        (lambda: ntuple.load_game("games.parquet", turn="1"), "turn is '1'"),
        (lambda: ntuple.load_leaf(3), "leaf takes a name or a path"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(mistake, cause):
    with pytest.raises(ntuple.UserError, match=cause):
        mistake()


def test_lists_and_numpys_integers_are_taken():
    assert Action("road", ends=[np.int64(1), 2]) == Action("road", ends=(1, 2))
    assert Action("offer", give=["ore"], take=["wood"]).give == ("ore",)
    assert ntuple.new_game(np.int64(3), leaf="hand").position()["seed"] == 3


def test_mistakes_are_refused_and_change_nothing():
    game = at_the_robber()
    before, move = game.position(), game.suggest()
    for mistake, cause in [
        (lambda: game.why(move, Action("roll")), "not legal"),
        (lambda: game.why(move, [move, Action("end_turn")]), "comes too late"),
        (lambda: game.why(move, "robber"), "not a candidate"),
        (lambda: game.why(move, move, "v1"), "not a leaf"),
        (ntuple.new_game(player="eta").candidates, "does not search"),
    ]:
        with pytest.raises(ntuple.UserError, match=cause):
            mistake()
    assert game.position() == before


def test_a_notebook_gets_a_picture_of_the_position():
    game = ntuple.new_game(3, **HAGGLER)
    empty = game._repr_svg_()
    game.play_turn()
    drawn = game._repr_svg_()
    assert ElementTree.fromstring(drawn).tag.endswith("svg")
    assert "blue to act" in drawn and "0 red: 1 points" in drawn
    assert (empty.count("fill: #d62728"), drawn.count("fill: #d62728")) == (0, 2)
