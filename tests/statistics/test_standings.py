from dataclasses import asdict
from itertools import combinations

import numpy as np
import pytest

from ntuple.arena.duels import seatings
from ntuple.statistics.standings import Rating, add_groups, standings

CAPPED = -1


def ladder(strengths, seeds, anchor=None, random=None):
    """Of two seats. A game of an entrant without a strength reaches the cap."""
    random, winners, values = random or np.random.default_rng(0), {}, list(strengths.values())
    for i, j in combinations(range(len(values)), 2):
        if None in (values[i], values[j]):
            winners[i, j] = np.full((seeds, 2), CAPPED)
        else:
            second_won = random.random((seeds, 2)) < values[j] / (values[i] + values[j])
            winners[i, j] = second_won ^ np.arange(2)
    return standings(list(strengths), winners, seatings(2), anchor)


FIELD = {"weak": 1, "good": 1e12, "best": 3e12, "worst": 0.3}


def test_a_gap_that_no_win_crosses_gets_no_bound_and_each_group_keeps_its_own_ratings():
    rows, _ = ladder(FIELD, 100)
    assert [(row.name, row.group) for row in rows] == [
        ("best", 1),
        ("good", 1),
        ("weak", 2),
        ("worst", 2),
    ]
    assert [row.rating for row in rows[2:]] == [Rating(), Rating()]
    assert rows[0].rating.low < 200 * np.log10(3) < rows[0].rating.high
    assert rows[3].rating_in_group.low < 200 * np.log10(0.3) < rows[3].rating_in_group.high < 0
    assert not any(row.not_separated_from for row in rows)


def test_the_anchors_group_is_the_one_that_is_rated():
    rows, _ = ladder(FIELD, 100, anchor="worst")
    assert [row.rating.mean is not None for row in rows] == [False, False, True, True]
    assert rows[3].rating == Rating(0, 0, 0)


@pytest.mark.parametrize(("seeds", "established"), [(5, False), (6, True)])
def test_winning_every_game_shows_an_order_as_a_run_of_heads_would(seeds, established):
    rows, _ = ladder({"weak": 1, "good": 1e12}, seeds)
    assert [(row.name, row.rating) for row in rows] == [("good", Rating()), ("weak", Rating())]
    assert rows[0].not_separated_from == ([] if established else ["weak"])


def test_an_entrant_without_a_decided_game_has_no_rating_and_no_place():
    rows, duels = ladder({"stuck": None, "one": 1, "other": 1}, 20)
    stuck = rows[-1]
    assert (stuck.name, stuck.rating, stuck.capped, stuck.games) == ("stuck", Rating(), 80, 80)
    assert sorted(stuck.not_separated_from) == ["one", "other"]
    assert [duel.capped for duel in duels] == [0, 40, 40]


def test_equal_entrants_are_seldom_put_in_any_order():
    random, field = np.random.default_rng(1), dict.fromkeys("abcde", 1)
    ladders = [ladder(field, 40, random=random)[0] for _ in range(200)]
    assert np.mean([any(len(r.not_separated_from) < 4 for r in rows) for rows in ladders]) < 0.08


def test_a_ladder_stored_without_groups_gets_them_from_its_duels():
    rows, duels = ladder({**FIELD, "stuck": None}, 20, anchor="good")
    stored = {
        "rows": [
            {"name": row.name, "games": row.games, "rating": asdict(row.rating_in_group)}
            for row in rows
        ],
        "duels": [{"names": duel.names, "wins": duel.wins} for duel in duels],
        "anchor": "good",
    }
    add_groups(stored)
    assert stored["duels"] == [asdict(duel) for duel in duels]
    found = [(row["group"], Rating(**row["rating"]), row["capped"]) for row in stored["rows"]]
    assert found == [(row.group, row.rating, row.capped) for row in rows]
