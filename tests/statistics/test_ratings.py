from itertools import combinations

import choix
import numpy as np
import pytest

from ntuple.arena.duels import seatings
from ntuple.statistics.ratings import ELO, counted_wins, rate


def simulate(random, points, seeds, seats):
    """Games by Luce's model. All those of a seed share half their luck, as they share dice."""
    strength, seating = np.exp(np.array(points) / ELO), seatings(seats)
    wins, games = np.zeros((seeds, len(points), len(points))), []
    shared = random.random((seeds, 1))
    for pair in combinations(range(len(points)), 2):
        seated = np.array(pair)[seating]
        ends = (strength[seated] / strength[seated].sum(axis=1, keepdims=True)).cumsum(axis=1)
        luck = np.where(random.random((seeds, 2)) < 0.5, shared, random.random((seeds, 2)))
        winners = (luck[..., None] > ends).sum(axis=2)
        wins[:, pair[0], pair[1]], wins[:, pair[1], pair[0]] = counted_wins(winners, seating).T
        for table, column in zip(seated, winners.T, strict=True):
            games += [(table, seat) for seat in column]
    return wins, games


@pytest.mark.parametrize(
    ("points", "seeds", "seats"),
    [([0, 20, 60, 200], 100, 4), ([0, 40, -300], 60, 3), ([0, 50], 30, 2), ([0, 30, 90], 12, 4)],
)
def test_intervals_cover_known_ratings(points, seeds, seats):
    random, true, anchored, centred = np.random.default_rng(0), np.array(points), [], []
    for _ in range(300):
        ratings = rate(simulate(random, points, seeds, seats)[0])
        pairs = zip(ratings.intervals(anchor=0)[1:], true[1:], strict=True)
        anchored += [each.low < value < each.high for each, value in pairs]
        pairs = zip(ratings.intervals(), true - ratings.centre @ true, strict=True)
        centred += [each.low < value < each.high for each, value in pairs]
    assert 0.925 < np.mean(anchored) < 0.985
    assert 0.925 < np.mean(centred) < 0.985


def test_equal_entrants_are_seldom_put_in_any_order():
    random = np.random.default_rng(1)
    ordered = [rate(simulate(random, [0] * 5, 40, 4)[0]).established().any() for _ in range(200)]
    assert np.mean(ordered) < 0.08


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_ratings_agree_with_luces_model_fitted_to_whole_tables(seats):
    wins, games = simulate(np.random.default_rng(2), [0, 100, 250], 400, seats)
    fitted = choix.ilsr_top1(3, [(table[seat], np.delete(table, seat)) for table, seat in games])
    ours = [each.mean for each in rate(wins).intervals(anchor=0)]
    assert ours == pytest.approx(ELO * (fitted - fitted[0]), abs=5)


def test_a_seed_that_is_played_twice_narrows_nothing():
    wins = simulate(np.random.default_rng(3), [0, 50, 100], 200, 4)[0]
    once, twice = (rate(each).intervals(anchor=0)[2] for each in (wins, 2 * wins))
    assert twice.high - twice.low == pytest.approx(once.high - once.low, rel=0.02)


def test_an_entrant_that_never_wins_is_last_and_leaves_the_others_sharp():
    wins = simulate(np.random.default_rng(4), [0, 100, -5000], 200, 4)[0]
    ratings = rate(wins)
    first, second, loser = ratings.intervals()
    alone = rate(wins[:, :2, :2]).intervals()[0]
    assert -np.inf < loser.low < loser.high < first.low < second.low
    assert first.high - first.low < 1.1 * (alone.high - alone.low)
    assert ratings.established()[2, :2].all()


def test_games_without_a_winner_establish_nothing():
    counted = counted_wins(np.full((5, 2), -1), seatings(4))
    assert not counted.any()
    ratings = rate(np.zeros((5, 2, 2)))
    assert not ratings.established().any()
    assert ratings.intervals()[0].low < -200
