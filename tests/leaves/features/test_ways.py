import numpy as np
import pytest
from positions import Position, cards, random_game

from ntuple.compiler.jit import new_record
from ntuple.game.cards import pack, total, unpack
from ntuple.game.state import all_points
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.features.memo import MEMO
from ntuple.leaves.features.ways import MOST_ROLLS, find_ways, rolls_until
from ntuple.leaves.positions import Positions


def with_pips(**pips):
    position = Position()
    position.state.pips[0] = cards(**pips)
    return position.state


@pytest.mark.parametrize(
    ("pips", "held", "rolls"),
    [
        ({"wheat": 6, "ore": 9}, {}, 12),
        ({"wheat": 6, "ore": 9}, {"wheat": 2, "ore": 3}, 0),
        ({"wheat": 12}, {}, 42),  # two wheat to keep, and twelve to sell
        ({"wheat": 12}, {"wood": 8}, 18),
        ({}, {}, MOST_ROLLS),
    ],
)
def test_the_rolls_until_a_city(pips, held, rolls):
    found = rolls_until(with_pips(**pips), 0, cards(wheat=2, ore=3), cards(**held))
    assert found == pytest.approx(rolls)


def ways(board, state, seat):
    """With nothing remembered."""
    return find_ways(board, state, seat, new_record(MEMO))


def two_points_short():
    position = Position(points_to_win=5)
    for _ in range(3):
        sites = int(position.state.open_sites)
        position.settle(0, (sites & -sites).bit_length() - 1)
    return position


def test_the_shortest_way_takes_an_award_that_is_near():
    position = two_points_short()
    assert unpack(ways(position.board, position.state, 0)[1]) == [0, 0, 0, 4, 6]
    position.army(0, 2)
    assert ways(position.board, position.state, 0)[1] == cards(sheep=2, wheat=2, ore=2)
    position.army(1, 5)
    assert ways(position.board, position.state, 0)[1] == cards(wheat=4, ore=6)


def test_the_quickest_way_suits_the_income():
    position = two_points_short()
    position.state.pips[0] = cards(wood=9, brick=9)
    assert ways(position.board, position.state, 0)[0] == cards(wood=5, brick=5)
    position.state.pips[0] = cards(wheat=7, ore=11)
    assert ways(position.board, position.state, 0)[0] == cards(wheat=4, ore=6)


def test_the_features_follow_the_ways_of_each_position_and_seat():
    board, _, states = random_game(3)
    states = np.ascontiguousarray(states[::10])
    positions = Positions(np.array([board]), np.zeros(len(states), np.int64), states)
    amounts = AmountReader(["way_cards", "cards_to_win", "way_time", "time_to_win"])(positions)
    for state, by_seat in zip(states.view(np.recarray), amounts, strict=True):
        for seat, found in enumerate(by_seat):
            quickest, shortest = ways(board, state, seat)
            hand = state.hand[seat]
            lacking = pack(np.maximum(np.subtract(unpack(shortest), unpack(hand)), 0))
            times = [rolls_until(state, seat, quickest, held) for held in (0, hand)]
            assert [*found] == [int(20 * x**0.5) for x in (total(shortest), total(lacking), *times)]
            assert total(shortest) or all_points(state, seat) >= 8
