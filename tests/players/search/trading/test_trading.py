"""Offers, answers and counter-offers, where the right one is known and in whole games."""

from collections import Counter, defaultdict

import pytest
from positions import Position, act, cards

from ntuple.arena.play import play_games
from ntuple.arena.signature import v1_settings
from ntuple.errors import UserError
from ntuple.game.actions import Kind, cards_in, first_of, kind_of, offer, second_of
from ntuple.game.cards import CITY_COST, Dev, covers, one, total
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.game.trades import counter
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings

V1 = Search(shipped_leaf("v1"), v1_settings(1))
QUICK = {"haggles": False, "offers": 2, "counters": False}


def trader(switches=(), **settings):
    return Search(shipped_leaf("v1"), SearchSettings(depth=1, **settings), switches)


def seated(position, switches=(), leaf=None, **settings):
    player = Search(
        leaf or HandLeaf(), SearchSettings(depth=1, belief="counts", **settings), switches
    )
    return SeatedPlayer(player, position.board, position.state.actor, seed=0)


def decide(position, **settings):
    return seated(position, **settings).decide(position.state)


def terms(move):
    return cards_in(first_of(move)), cards_in(second_of(move))


def table(points, rivals_points=2):
    position = Position().settle(0, 23).path(0, 23, 24).settle(1, 49).settle(2, 14).settle(3, 57)
    position.state.points[:] = points, rivals_points, 3, 3
    return position


def declined_by_the_rest(position):
    while position.state.actor:
        position.play(Kind.DECLINE)
    return position


def refused_offers(position, **settings):
    """All that the mover offers to a table that declines everything."""
    player, offers = seated(position, **settings), []
    while kind_of(chosen := player.decide(position.state)) == Kind.OFFER:
        offers.append(terms(chosen))
        declined_by_the_rest(position.play(chosen))
    return offers


@pytest.mark.parametrize("settings", [QUICK, {}])
def test_it_asks_for_the_card_that_wins(settings):
    position = table(9).give(0, wood=1, wheat=2, ore=2).give(1, ore=3)
    given, taken = terms(decide(position, **settings))
    assert given == cards(wood=1) and covers(taken, cards(ore=1))


def test_it_gives_better_terms_after_a_refusal():
    position = table(3, 3).give(0, wood=3, wheat=2, ore=2).give(1, ore=2)
    assert refused_offers(position) == [(cards(wood=wood), cards(ore=1)) for wood in (2, 3)]


def test_it_keeps_the_card_that_a_rival_would_win_with():
    def wins_for_the_rival(guards):
        position = table(3, 9).give(0, ore=1, wood=1).give(1, wheat=2, ore=2, sheep=2, brick=1)
        position.state.turn = 40
        offers = refused_offers(position, leaf=shipped_leaf("v1"), guards=guards)
        return sum(covers(position.state.hand[1] + got - lost, CITY_COST) for got, lost in offers)

    assert wins_for_the_rival(guards=True) == 0 < wins_for_the_rival(guards=False)


@pytest.mark.parametrize("settings", [QUICK, {"counters": False}])
@pytest.mark.parametrize(("ore", "answer"), [(0, Kind.ACCEPT), (2, Kind.DECLINE)])
def test_it_takes_a_good_offer_unless_that_loses_the_game(ore, answer, settings):
    position = table(9).give(0, wheat=4, ore=ore).give(1, ore=4)
    position.play(offer(cards(wheat=2), cards(ore=1)))
    assert decide(position, **settings) == answer


def poor_offer():
    """The mover needs one ore for a city, and offers too little of what it has to spare."""
    position = table(3, 3).give(0, wheat=2, ore=2, wood=3).give(1, ore=1)
    return position.play(offer(cards(wood=1), cards(ore=1)))


def countered(asked):
    return declined_by_the_rest(poor_offer().play(counter(cards(ore=1), asked)))


def test_it_counters_an_offer_that_it_would_decline():
    position = table(3, 3).give(0, wheat=2, ore=2, wood=1, brick=1, sheep=1).give(1, ore=1)
    position.play(offer(cards(wood=1), cards(ore=1)))
    assert decide(position, counters=False) == Kind.DECLINE
    chosen = decide(position)
    given, taken = terms(chosen)
    assert (kind_of(chosen), given) == (Kind.COUNTER, cards(ore=1)) and total(taken) > 1


@pytest.mark.parametrize("settings", [QUICK, {}])
@pytest.mark.parametrize(
    ("asked", "closing"),
    [(cards(wood=2), act(Kind.CONFIRM, 1)), (cards(wheat=2, wood=1), Kind.WITHDRAW)],
)
def test_the_mover_takes_a_counter_offer_that_beats_withdrawing(asked, closing, settings):
    assert decide(countered(asked), **settings) == closing


@pytest.mark.parametrize(
    ("points", "held", "wary"), [(7, 0, False), (8, 0, True), (6, 2, True), (5, 4, False)]
)
def test_the_last_margin_holds_where_the_movers_cards_may_bring_it_near_the_end(points, held, wary):
    position = table(points, 5).give(0, wheat=4).give(1, ore=4)
    position.state.dev[0] = held * one(Dev.KNIGHT)
    position.state.deck -= position.state.dev[0]
    position.play(offer(cards(wheat=2), cards(ore=1)))
    assert decide(position, counters=False) == Kind.ACCEPT
    assert (decide(position, counters=False, last_margin=1.0) == Kind.DECLINE) == wary


@pytest.mark.parametrize("name", ["fast", "eta"])
@pytest.mark.parametrize(
    ("asked", "closing"),
    [(cards(brick=1), act(Kind.CONFIRM, 1)), (cards(wood=2), Kind.WITHDRAW)],
)
def test_a_builder_judges_a_counter_offer_as_it_does_an_offer(name, asked, closing):
    position = countered(asked).give(0, brick=1)
    assert SeatedPlayer(Builder(name), position.board, 0, 0).decide(position.state) == closing


@pytest.mark.parametrize("switch", ["embargo", "refuse_leader"])
def test_a_shunned_rival_gets_no_counter_offer_and_has_none_taken(switch):
    offered, answered = poor_offer().give(1, brick=1, wheat=1), countered(cards(wood=2))
    offered.state.points[0] = answered.state.points[1] = 4
    assert [kind_of(decide(each)) for each in (offered, answered)] == [Kind.COUNTER, Kind.CONFIRM]
    assert decide(offered, switches=(switch,)) == Kind.DECLINE
    assert decide(answered, switches=(switch,)) == Kind.WITHDRAW


def moves_by_seat(players, games=4):
    played = play_games(Rules(), players, range(games))
    return [
        (game, before, move) for game in range(games) for before, move, _ in replay(played, game)
    ]


def test_each_player_keeps_to_its_settings():
    made, sizes, by_turn = defaultdict(Counter), defaultdict(set), Counter()
    players = [trader(), V1, Builder("eta"), trader(accepts=False, counters=False, trade_cards=1)]
    for game, before, move in moves_by_seat(players):
        made[before.actor][kind_of(move)] += 1
        if kind_of(move) == Kind.OFFER:
            sizes[before.actor].add(tuple(map(total, terms(move))))
            by_turn[before.actor, game, before.turn] += 1
    most = [max(n for (seat, *_), n in by_turn.items() if seat == each) for each in range(3)]
    assert [bool(made[seat][Kind.COUNTER]) for seat in range(4)] == [True, False, False, False]
    assert [bool(made[seat][Kind.ACCEPT]) for seat in range(4)] == [True, True, True, False]
    assert most == [SearchSettings().offers, 2, 2]
    assert max(map(max, sizes[0])) == 3
    assert (sizes[1], sizes[3]) == ({(1, 1), (2, 1), (1, 2)}, {(1, 1)})


def test_more_than_two_offers_need_haggling():
    with pytest.raises(UserError, match=r"search\.haggles"):
        SearchSettings(haggles=False, offers=3)
