"""Building, development cards and trades."""

import pytest
from positions import Position, act, cards, fields_of, road

from ntuple.game.actions import NO_VICTIM, Kind, bank_trade, bundle, first_of, offer
from ntuple.game.board import GENERIC
from ntuple.game.cards import Dev, Resource
from ntuple.game.geometry import VERTICES
from ntuple.game.state import NOBODY, Phase

RICH = {"wood": 5, "brick": 5, "sheep": 5, "wheat": 5, "ore": 5}
PLAYS = {
    "knight": Kind.KNIGHT,
    "road_building": Kind.ROAD_BUILDING,
    "year_of_plenty": Kind.YEAR_OF_PLENTY,
    "monopoly": Kind.MONOPOLY,
}


def sites(position, kind):
    return [first_of(action) for action in position.legal(kind)]


def plenty(**taken):
    return act(Kind.YEAR_OF_PLENTY, bundle(cards(**taken)))


def finish_card(position):
    while position.state.phase in (Phase.ROBBER, Phase.FREE_ROAD):
        position.play(position.legal()[0])


def test_a_settlement_needs_an_own_road_and_no_neighbour():
    position = Position().settle(0, 20).path(0, *range(20, 26)).settle(1, 26).give(0, **RICH)
    assert sites(position, Kind.SETTLEMENT) == [22, 23, 24]


def test_a_city_replaces_an_own_settlement_and_frees_it():
    position = Position().settle(0, 0, 2, 4, 6, 20).settle(1, 40).path(0, 20, 21, 22)
    position.give(0, **RICH)
    assert sites(position, Kind.SETTLEMENT) == []
    assert sites(position, Kind.CITY) == [0, 2, 4, 6, 20]
    position.play(act(Kind.CITY, 0))
    assert sites(position, Kind.SETTLEMENT) == [22]


def test_cities_run_out_at_four_and_roads_at_fifteen():
    position = Position(points_to_win=18).city(0, 0, 2, 4).settle(0, 6, 20).give(0, **RICH)
    position.give(0, ore=1).path(0, *range(20, 31)).path(0, *range(5))
    position.play(act(Kind.CITY, 6)).play(road(4, 5))
    assert position.legal(Kind.CITY) == position.legal(Kind.ROAD) == []


def test_an_empty_deck_sells_nothing():
    position = Position().give(0, **RICH).army(1, 14).give_dev(1, point=5, road_building=2)
    position.give_dev(2, year_of_plenty=2, monopoly=1).play(Kind.BUY_DEV, Dev.MONOPOLY)
    assert not position.allows(act(Kind.BUY_DEV))


@pytest.mark.parametrize("phase", [Phase.BEFORE_ROLL, Phase.MAIN])
@pytest.mark.parametrize("card", PLAYS)
def test_one_card_a_turn_before_or_after_the_roll(card, phase):
    position = Position(phase=phase, players=2).settle(0, 0).give_dev(0, **dict.fromkeys(PLAYS, 2))
    position.play(position.legal(PLAYS[card])[0])
    finish_card(position)
    assert position.state.phase == phase
    if phase == Phase.BEFORE_ROLL:
        position.play(Kind.ROLL, 2)
    assert not any(position.legal(kind) for kind in PLAYS.values())
    position.play(Kind.END_TURN).play(Kind.ROLL, 2).play(Kind.END_TURN)
    assert all(position.legal(kind) for kind in PLAYS.values())


@pytest.mark.parametrize("card", PLAYS)
def test_a_card_waits_a_turn_but_does_not_hold_up_an_older_one(card):
    position = Position(players=2).give(0, **RICH).play(Kind.BUY_DEV, Dev[card.upper()])
    assert not position.legal(PLAYS[card])
    position.play(Kind.END_TURN).play(Kind.ROLL, 2).play(Kind.END_TURN).play(Kind.ROLL, 2)
    assert position.play(Kind.BUY_DEV, Dev[card.upper()]).legal(PLAYS[card])


def test_a_knight_moves_the_robber_and_causes_no_discards():
    position = Position().give_dev(0, knight=1).give(0, ore=9).give(1, wood=9).play(Kind.KNIGHT)
    assert position.state.phase == Phase.ROBBER
    position.play(act(Kind.ROBBER, (position.state.robber + 1) % 19, NO_VICTIM))
    assert position.state.phase == Phase.MAIN
    assert sum(position.hand(0)) == sum(position.hand(1)) == 9


def test_largest_army_needs_three_and_moves_only_when_beaten():
    position = Position().army(1, 2)
    assert position.state.army_holder == NOBODY
    position.army(1, 1).army(0, 3).give_dev(0, knight=1)
    assert (position.state.army_holder, position.state.points.tolist()) == (1, [0, 2, 0, 0])
    position.play(Kind.KNIGHT)
    assert (position.state.army_holder, position.state.points.tolist()) == (0, [2, 0, 0, 0])


@pytest.mark.parametrize(("built", "placed"), [(13, 2), (14, 1), (15, 0)])
def test_road_building_is_free_and_places_the_roads_that_are_left(built, placed):
    position = Position().path(0, *range(20, 31)).path(0, *range(built - 9))
    position.give_dev(0, road_building=1).play(Kind.ROAD_BUILDING)
    finish_card(position)
    assert (position.state.road_count[0], position.hand(0)) == (built + placed, [0] * 5)


def test_road_building_places_one_road_where_there_is_room_for_one():
    position = Position().settle(0, 0).path(1, 0, 11).path(1, 1, 2).give_dev(0, road_building=1)
    assert position.play(Kind.ROAD_BUILDING).legal() == [road(0, 1)]
    assert position.play(road(0, 1)).state.phase == Phase.MAIN


def test_year_of_plenty_takes_what_the_bank_has():
    position = Position().give_dev(0, year_of_plenty=1)
    assert len(position.legal(Kind.YEAR_OF_PLENTY)) == 15
    position.give(1, wood=19, brick=19, sheep=19, wheat=18)
    assert set(position.legal(Kind.YEAR_OF_PLENTY)) == {plenty(wheat=1, ore=1), plenty(ore=2)}
    position.give(1, ore=19)
    assert position.legal(Kind.YEAR_OF_PLENTY) == [plenty(wheat=1)]
    assert position.play(plenty(wheat=1)).hand(0) == [0, 0, 0, 1, 0]


def test_monopoly_takes_one_resource_from_everyone():
    position = Position().give_dev(0, monopoly=1).give(0, ore=1).give(1, ore=2, wood=1)
    position.give(3, ore=4).play(act(Kind.MONOPOLY, Resource.ORE))
    assert [position.hand(seat)[Resource.ORE] for seat in range(4)] == [7, 0, 0, 0]
    assert position.hand(1) == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("harbours", "rates"),
    [
        ([], [4]),
        ([GENERIC], [3, 4]),
        ([Resource.WOOD], [2, 4]),
        ([Resource.ORE], [4]),
        ([Resource.WOOD, GENERIC], [2, 3, 4]),
    ],
)
def test_the_bank_trades_at_four_and_at_each_harbour_held(harbours, rates):
    position = Position().give(0, wood=4).give(1, ore=19)
    for kind in harbours:
        position.settle(0, next(v for v in VERTICES if position.board.harbour_sites[kind] >> v & 1))
    in_stock = (1, 2, 3)
    trades = [bank_trade(0, rate, taken) for rate in rates for taken in in_stock]
    assert position.legal(Kind.BANK_TRADE) == trades
    assert position.play(trades[0]).hand(0) == [4 - rates[0], 1, 0, 0, 0]


def test_an_offer_is_no_gift_nor_like_for_like_and_comes_after_the_roll():
    position, fair = Position().give(0, wood=2, brick=1), offer(cards(wood=2), cards(ore=1))
    assert position.allows(fair)
    assert position.allows(offer(cards(wood=2, brick=1), cards(ore=3, sheep=2)))
    assert not position.allows(offer(cards(wood=1), 0))
    assert not position.allows(offer(0, cards(ore=1)))
    assert not position.allows(offer(cards(wood=2), cards(wood=1, ore=1)))
    assert not position.allows(offer(cards(wood=3), cards(ore=1)))
    assert not position.turn_of(0, Phase.BEFORE_ROLL).allows(fair)
    assert not Position(trading=False).give(0, wood=2).allows(fair)


def offered():
    position = Position(mover=1).give(1, wood=2).give(0, ore=1).give(3, ore=1, brick=1)
    return position.play(offer(cards(wood=2), cards(ore=1)))


def test_rivals_answer_in_turn_and_the_mover_picks_a_partner():
    position = offered()
    assert (position.state.actor, position.legal()) == (2, [Kind.DECLINE])
    position.play(Kind.DECLINE)
    assert not position.allows(offer(cards(brick=1), cards(ore=1)))
    position.play(Kind.ACCEPT).play(Kind.ACCEPT)
    assert position.legal() == [Kind.WITHDRAW, act(Kind.CONFIRM, 0), act(Kind.CONFIRM, 3)]
    position.play(act(Kind.CONFIRM, 3))
    hands = [position.hand(seat) for seat in (0, 1, 3)]
    assert hands == [[0, 0, 0, 0, 1], [0, 0, 0, 0, 1], [2, 1, 0, 0, 0]]
    assert (position.state.actor, position.state.phase) == (1, Phase.MAIN)


@pytest.mark.parametrize("ending", [[Kind.DECLINE], [Kind.ACCEPT, Kind.WITHDRAW]])
def test_an_offer_that_fails_changes_nothing(ending):
    position = offered()
    for action in [Kind.DECLINE, Kind.DECLINE, *ending]:
        position.play(action)
    untouched = Position(mover=1).give(1, wood=2).give(0, ore=1).give(3, ore=1, brick=1)
    assert fields_of(position.state) == {**fields_of(untouched.state), "offers": 1}
