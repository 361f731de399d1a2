import pytest

from ntuple.leaves.why.words import words_of


@pytest.mark.parametrize(
    ("name", "first", "second", "texts"),
    [
        ("largest_army", {0: 0.8, 2: 0.2}, {0: 1.0}, ("nobody (80%) or this seat (20%)", "nobody")),
        ("cards", {3: 0.5, 5: 0.5}, {4: 1.0}, ("3 (50%) or 5 (50%)", "4")),
        ("cards", {3: 0.5, 4: 0.5}, {4: 1.0}, ("3.5", "4")),
        ("way_time", {40: 1.0}, {41: 1.0}, ("4.10", "4.31")),
    ],
)
def test_two_amounts_that_differ_read_differently(name, first, second, texts):
    assert words_of(name).contrast(first, second) == texts
