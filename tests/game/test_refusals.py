import pytest
from positions import Position, act, cards, road

from ntuple.game.actions import Kind, offer, with_outcome
from ntuple.game.refusals import name_of, why_impossible


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (act(Kind.ROLL), "may only build"),
        (act(Kind.CITY, 24), "does not hold the cards"),
        (road(49, 50), "out of reach"),
        (act(Kind.KNIGHT), "no such card"),
        (with_outcome(act(Kind.END_TURN), 3), "the outcome 3"),
        (offer(cards(ore=1), cards(wood=1)), "does not hold the cards that it would give"),
        (act(30), "no such kind"),
    ],
)
def test_the_reason_names_the_cause(move, reason):
    position = Position().settle(0, 24).give(0, wood=1, brick=1)
    assert reason in why_impossible(position.board, position.state, move)


def test_any_integer_has_a_name():
    assert name_of(act(Kind.CITY, 24)) == "Action('city', vertex=24)"
    assert name_of(act(Kind.ROAD, 999)) == "the code 31970"
