"""The departures too rare for a few games to meet, and cases just beside them."""

from positions import Position, act, cards, road

from ntuple.engines.catanatron.departures import Departure, explain, why_extra, why_missing
from ntuple.engines.catanatron.mirror import Transition
from ntuple.game.actions import Kind, bank_trade, bundle, with_outcome
from ntuple.game.cards import Resource
from ntuple.game.geometry import HEX_CORNERS
from ntuple.game.state import Phase


def explained(position, action, outcome=0, **theirs):
    """Play an action, after which Catanatron's state has these fields changed."""
    before = position.state.copy()
    after = position.play(action, outcome).state.copy()
    for name, value in theirs.items():
        after[name] = value
    move = with_outcome(int(action), int(outcome))
    return explain(position.board, Transition(before, move, position.state, after))


def test_one_card_of_plenty_needs_a_low_bank():
    position = Position().give_dev(0, year_of_plenty=1)
    single = act(Kind.YEAR_OF_PLENTY, bundle(cards(wood=1)))
    assert why_extra(position.state, single) is None
    assert why_extra(position.give(1, ore=19).state, single) == Departure.SINGLE_PLENTY


def test_a_road_through_a_rival_must_continue_an_own_road():
    state = Position().path(0, 20, 21, 22).settle(1, 22, 26).give(0, wood=1, brick=1).state
    assert why_extra(state, road(22, 23)) == Departure.ROAD_THROUGH_RIVAL
    assert why_extra(state, road(26, 27)) is None


def test_a_missing_trade_at_the_best_rate_is_not_excused():
    assert why_missing(Position().give(0, wood=4).state, bank_trade(0, 4, 1)) is None


def test_an_unpaid_roll_needs_a_short_bank():
    def unpaid(hoard):
        position = Position(phase=Phase.BEFORE_ROLL).give(0, wood=hoard)
        tile = position.board.terrain.tolist().index(Resource.WOOD)
        before = position.city(1, HEX_CORNERS[tile, 0]).state.copy()
        number = position.board.token[tile]
        return explained(position, Kind.ROLL, number, hand=before.hand, bank=before.bank)

    assert unpaid(18) == ([Departure.SHORT_BANK], [])
    assert unpaid(17) == ([], ["hand", "bank"])


def test_a_win_out_of_turn_needs_the_points():
    def won_by(seat):
        position = Position(points_to_win=3).settle(2, 0, 2, 4)
        return explained(position, Kind.END_TURN, winner=seat, phase=Phase.OVER)

    assert won_by(2) == ([Departure.WIN_OUT_OF_TURN], [])
    assert won_by(3) == ([], ["phase", "winner"])
