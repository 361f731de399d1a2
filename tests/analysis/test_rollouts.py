"""`Game.rollout` is fair to the seat, and its intervals hold."""

import copy

import numpy as np
import pytest

import ntuple
from ntuple import Action, UserError
from ntuple.arena.loop import RESULT, finish_game, move_room
from ntuple.statistics.intervals import Mean

QUICK = {"player": "v1", "depth": 1}
NO_TRADES = {"trading": False}


def at_the_robber(seed, turn, rules=NO_TRADES, **keys):
    game = ntuple.new_game(seed, rules, **QUICK | keys)
    while game.turn < turn or game.suggest().kind != "robber":
        game.play()
    return game


def hidden_otherwise(position, seat):
    """Two rivals swap a card, a rival's development cards become knights, and the dice change."""
    other = copy.deepcopy(position) | {"seed": position["seed"] + 1}
    rivals = [each for number, each in enumerate(other["seats"]) if number != seat]
    one, two = sorted((rival["hand"] for rival in rivals), key=lambda h: -sum(h.values()))[:2]
    given, taken = next((a, b) for a in one for b in two if a != b and one[a] and two[b])
    one[given], one[taken] = one[given] - 1, one[taken] + 1
    two[given], two[taken] = two[given] + 1, two[taken] - 1
    holder = max(rivals, key=lambda rival: rival["dev_cards"]["point"])
    holder["dev_cards"] = {"knight": sum(holder["dev_cards"].values())}
    return other


@pytest.mark.parametrize(
    ("rules", "keys"),
    [({}, {}), (NO_TRADES, {"search": {"belief": "counts"}}), ({"face_down_discards": True}, {})],
)
def test_two_worlds_that_the_seat_cannot_tell_apart_give_the_same_values(rules, keys):
    game = at_the_robber(5, 45, rules)
    positions = game.position(), hidden_otherwise(game.position(), game.seat)
    one, other = (ntuple.game_from(position, **QUICK | keys) for position in positions)
    choices = one.candidates()[:3]
    assert one.rollout(choices, n=8) == other.rollout(choices, n=8)
    assert one.rollout(choices, n=8) != one.rollout(choices, n=8, seed=1)
    open_one, open_other = (each.rollout(choices, n=8, open_cards=True) for each in (one, other))
    assert open_one != open_other


def test_an_unseen_steal_does_not_reach_the_rollouts_through_the_rivals_memories():
    game = ntuple.new_game(3, NO_TRADES, **QUICK)
    compared = 0
    while not game.over:
        move, thief = game.suggest(), game.seat
        if move.kind == "robber" and move.seat is not None and game.position()["phase"] == "robber":
            twins = [game.copy(), game.copy()]
            twins[1]._seed += 1
            for twin in twins:
                twin.play(move)
            if twins[0].hands != twins[1].hands and Action("end_turn") in twins[0].legal_actions():
                for twin in twins:
                    twin.play(Action("end_turn"))
                if twins[0].seat not in (thief, move.seat):
                    first, second = (twin.rollout([Action("roll")], n=8) for twin in twins)
                    assert first == second
                    compared += 1
        game.play()
    assert compared


def plain_wins(game, choice, seeds):
    """By the ordinary game loop, from the true cards, with nothing subtracted."""
    wins, moves = [], np.empty(move_room(game._board), np.int64)
    for seed in seeds:
        line, result = game.copy(), np.zeros(1, RESULT)
        line._seed = seed
        for action in choice.actions:
            line.play(action)
        finish_game(line._table, line._board, moves, 0, result[0])
        wins.append(float(result["winner"][0] == game.seat))
    return np.array(wins)


def test_its_intervals_cover_what_plain_games_give():
    game = at_the_robber(2, 50)
    choices = [game.candidates()[0], game.candidates()[-1]]
    first, second = (plain_wins(game, choice, range(1500)) for choice in choices)
    value, behind = Mean.of(second), Mean.of(first - second)
    assert 0.1 < value.value < 0.9
    tries = [game.rollout(choices, 64, None, open_cards=True, seed=seed)[1] for seed in range(40)]
    for plain, intervals in (
        (value, [each.interval for each in tries]),
        (behind, [each.behind for each in tries]),
    ):
        rolled = Mean.of([interval.mean for interval in intervals])
        assert abs(rolled.value - plain.value) < 3 * np.hypot(rolled.error, plain.error)
        assert sum(each.low <= plain.value <= each.high for each in intervals) >= 34
    plain_spread = second.std() / 8
    assert np.std([each.value for each in tries]) < 0.9 * plain_spread, "Luck is subtracted."


def test_a_choice_that_is_clearly_behind_is_dropped_and_the_game_is_left_alone():
    game = ntuple.new_game(1, NO_TRADES, **QUICK)
    best, second = game.candidates()[:2]
    coast, untouched = game.legal_actions()[0], game.copy()
    rolled = game.rollout([best, best, second, coast], n=128)
    assert [each.rollouts for each in (rolled[0], rolled[3])] == [128, 32]
    assert rolled[1].value == rolled[0].value and rolled[1].behind.high == 0
    assert rolled[3].behind.low > 0.02
    assert rolled[3].value == pytest.approx(rolled[0].value - rolled[3].behind.mean)
    assert game.rollout([best, coast], n=64, drop=False)[1].rollouts == 64
    assert [game.play() for _ in range(99)] == [untouched.play() for _ in range(99)]


@pytest.mark.parametrize("keys", [{"player": "fast"}, {"player": "random"}, QUICK])
def test_any_player_rolls_out_in_every_phase(keys):
    rules = {"face_down_discards": True}
    game, phases = ntuple.new_game(4, rules, **QUICK), set()
    while not game.over:
        position = game.position()
        if position["phase"] not in phases:
            phases.add(position["phase"])
            other = game if keys is QUICK else ntuple.game_from(position, **keys)
            for trading in (True, False):
                rolled = other.rollout([[], game.suggest()], n=4, horizon=3, trading=trading)
                assert all(0 <= each.value <= 1 for each in rolled)
        game.play()
    assert {"setup_road", "discard", "robber", "answer", "choose_partner"} <= phases


def test_without_trades_only_the_turn_at_hand_has_them():
    game = ntuple.new_game(4, **QUICK)
    while game.turn < 20 or game.suggest().kind != "offer":
        game.play()
    offer = [game.suggest()]
    assert game.rollout(offer, 8, 1) == game.rollout(offer, 8, 1, trading=False)
    assert game.rollout(offer, 8, 9) != game.rollout(offer, 8, 9, trading=False)


@pytest.mark.parametrize(
    ("choices", "keys", "words"),
    [
        ([], {}, "number of choices is 0"),
        (Action("roll"), {}, "must be a list"),
        ([Action("end_turn")], {}, "not legal"),
        ([[Action("roll"), Action("end_turn")]], {}, "comes too late"),
        ([[]], {"n": 10**9}, "n is 1000000000"),
        ([[]], {"n": 2.5}, "whole number"),
        ([[]], {"horizon": 0}, "horizon is 0"),
        ([[]], {"open_cards": "no"}, "True or False"),
        ([[]], {"depth": 3}, "depth is 3"),
    ],
)
def test_mistakes_are_refused(choices, keys, words):
    game = ntuple.new_game(0, NO_TRADES, **QUICK)
    while game.turn < 1:
        game.play()
    with pytest.raises(UserError, match=words):
        game.rollout(choices, **keys)
