import pytest
from positions import Position, cards

from ntuple.game.board import GENERIC
from ntuple.game.lots import split_lots


def with_harbours(*kinds):
    position = Position()
    for kind in kinds:
        position.settle(0, int(position.board.harbour_sites[kind]).bit_length() - 1)
    return position.give(0, wheat=9, ore=4)


@pytest.mark.parametrize(
    ("harbours", "given", "taken"),
    [
        ([GENERIC], cards(wheat=6), cards(brick=2)),
        ([], cards(wheat=8, ore=4), cards(brick=2, wood=1)),
        ([GENERIC, 3], cards(wheat=9), cards(brick=3)),
        ([GENERIC, 3], cards(wheat=9, ore=3), cards(brick=5)),
    ],
)
def test_the_lots_are_legal_and_add_up(harbours, given, taken):
    position = with_harbours(*harbours)
    expected = position.state.hand[0] - given + taken
    for lot in split_lots(position.board, position.state, given, taken):
        position.play(lot)
    assert position.state.hand[0] == expected


@pytest.mark.parametrize(
    ("given", "taken"),
    [
        (cards(wheat=6), cards(brick=2)),
        (cards(wheat=9), cards(brick=2)),
        (cards(wheat=8), cards(brick=1, wheat=1)),
        (cards(ore=8), cards(brick=2)),
        (cards(wheat=8), cards(brick=3)),
    ],
)
def test_a_trade_that_no_rates_give_has_no_lots(given, taken):
    position = with_harbours()
    assert split_lots(position.board, position.state, given, taken) == []
