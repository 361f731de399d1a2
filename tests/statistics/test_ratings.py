from itertools import combinations

import choix
import numpy as np
import pytest

from ntuple.arena.duels import seatings
from ntuple.statistics.ratings import ELO, counted_wins, linked_groups, rate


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


@pytest.mark.parametrize("seeds", [2, 12, 64])
def test_seeds_that_all_split_their_games_leave_room_for_a_lead_that_they_could_hide(seeds):
    """A share of seeds may go wholly to one side, and still be missed 5 times in 100."""
    share = 1 - 0.05 ** (1 / seeds)
    lead = rate(np.tile(1 - np.eye(2), (seeds, 1, 1))).intervals(anchor=0)[1]
    assert lead.high > 0.9 * ELO * np.log((1 + share) / (1 - share))


def test_seeds_without_a_winner_narrow_nothing():
    assert not counted_wins(np.full((5, 2), -1), seatings(4)).any()
    wins = np.zeros((64, 2, 2))
    wins[0] = 1 - np.eye(2)
    assert rate(wins).intervals(anchor=0)[1].high > 1000


def test_groups_are_linked_by_chains_of_wins():
    wins = np.zeros((6, 6))
    for winner, loser in [(1, 2), (2, 4), (4, 1), (4, 0), (0, 5), (5, 0)]:
        wins[winner, loser] = 1
    assert linked_groups(wins) == [[1, 2, 4], [0, 5], [3]]
