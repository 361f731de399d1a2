from itertools import combinations

import pytest

from ntuple.arena import seeds
from ntuple.errors import UserError


@pytest.mark.parametrize(
    ("text", "expected"), [("0-63", range(64)), ("7", range(7, 8)), (" 5 - 5 ", range(5, 6))]
)
def test_both_ends_are_included(text, expected):
    assert seeds.parse_seeds(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("63-0", "reversed"),
        ("-3-4", "Cannot read"),
        ("a-b", "Cannot read"),
        ("", "Cannot read"),
        ("0-99999999", "too many"),
        (str(2**60), "too large"),
    ],
)
def test_bad_ranges_are_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        seeds.parse_seeds(text)


def test_no_seed_serves_two_purposes():
    every = range(seeds.SEED_LIMIT)
    streams = (0, 1, seeds.TRAINING_STREAMS - 1)
    ranges = [
        seeds.evaluation_seeds(every),
        seeds.validation_seeds(every),
        *(seeds.training_seeds(stream, seeds.GAMES_PER_STREAM) for stream in streams),
    ]
    assert all(0 <= each[0] <= each[-1] < 2**63 for each in ranges)
    assert all(a[-1] < b[0] or b[-1] < a[0] for a, b in combinations(ranges, 2))
    assert ranges[0] == every


def test_a_range_cannot_spill_into_the_next():
    with pytest.raises(UserError):
        seeds.training_seeds(0, seeds.GAMES_PER_STREAM + 1)
    with pytest.raises(UserError):
        seeds.validation_seeds(range(-1, 4))


def test_split_keeps_every_seed_in_order():
    assert seeds.split(range(3, 10), 3) == [range(3, 6), range(6, 9), range(9, 10)]
