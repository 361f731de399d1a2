import pandas as pd
import pytest

from ntuple.arena.pairs import Pairing, estimate, per_seed, play_cohort
from ntuple.arena.play import play_games
from ntuple.arena.statistics import Interval
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.settings import SearchSettings
from ntuple.players.spec import Builder, RandomPlayer, Search

FAST, ETA = Builder("fast"), Builder("eta")


def search(depth=1, switches=()):
    return Search(HandLeaf(), SearchSettings(depth=depth), switches)


def cohort(arm, control, seeds, rules=None):
    rules = rules or Rules()
    return play_cohort(Pairing(rules, arm, control, (ETA, FAST)[: rules.players - 2]), seeds)


def test_the_estimates_of_a_worked_example():
    winners = {"A": [0, 0, 0, 1], "B": [1, 0, 2, -1], "baseline": [0, 2, 3, 3]}
    rows = [(5, half, *game) for half, slots in winners.items() for game in enumerate(slots)]
    games = pd.DataFrame(rows, columns=["seed", "half", "rotation", "winner_slot"])
    # dA = (3 - 1) / 4 and dB = (1 - 1) / 4; the arm wins 4 of 8, where its slots had won 1.
    assert per_seed(games).loc[5].to_dict() == {"effect": 0.25, "own_gain": 0.375, "seating": 0.25}


@pytest.mark.parametrize(("depth", "players", "seeds"), [(1, 4, 8), (2, 4, 2), (1, 3, 4)])
def test_an_arm_equal_to_its_control_scores_exactly_zero(depth, players, seeds):
    games = cohort(search(depth), search(depth), range(seeds), Rules(players=players))
    assert len(games) == seeds * players * 3
    assert (per_seed(games)[["effect", "own_gain"]] == 0).all(axis=None)
    assert estimate(games).effect == Interval(0, 0, 0)


def test_exchanging_arm_and_control_negates_each_seed():
    arm, control = search(), FAST
    forward, backward = (
        per_seed(cohort(*pair, range(6))) for pair in [(arm, control), (control, arm)]
    )
    assert forward["effect"].any()
    assert (forward["effect"] == -backward["effect"]).all()
    assert (forward["seating"] == backward["seating"]).all()


def test_a_weaker_player_scores_below_zero():
    found = estimate(cohort(RandomPlayer(), search(), range(12)))
    assert found.effect.high < 0
    assert found.own_gain.high < 0


def test_a_row_names_the_slot_of_the_seat_that_won():
    arm = search()
    games = cohort(arm, FAST, range(6)).query("half == 'B' and rotation == 1")
    winners = play_games(Rules(), [FAST, FAST, arm, ETA], range(6)).winner
    assert games["winner_slot"].tolist() == [[3, 0, 1, 2][seat] for seat in winners]


def test_a_capped_game_has_no_winner():
    games = cohort(FAST, ETA, range(2), Rules(turn_cap=4))
    assert set(games["winner_slot"]) == {-1}
