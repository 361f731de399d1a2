"""Setup, rolls, the robber, and the end of a game."""

import numpy as np
import pytest
from positions import Position, act, road

from ntuple.game.actions import NO_VICTIM, Kind, first_of, second_of
from ntuple.game.board import DESERT
from ntuple.game.cards import Dev, Resource, unpack
from ntuple.game.geometry import EDGE_ENDS, HEX_CORNERS
from ntuple.game.state import NOBODY, Phase


def before_roll(**rules):
    return Position(phase=Phase.BEFORE_ROLL, **rules)


def forest(position):
    """A wood hex whose corners touch no other hex with its number: (hex, number, corners)."""
    board = position.board
    tile = np.flatnonzero(board.terrain == Resource.WOOD)[0]
    twins = HEX_CORNERS[board.token == board.token[tile]]
    assert len(set(twins.ravel())) == twins.size
    return tile, board.token[tile], HEX_CORNERS[tile]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_setup_goes_forward_then_backward_and_only_the_second_settlement_pays(players):
    position = Position(phase=Phase.SETUP_SETTLEMENT, players=players)
    board, order = position.board, []
    while position.state.phase == Phase.SETUP_SETTLEMENT:
        seat, sites = int(position.state.actor), position.legal()
        vertex = first_of(sites[len(sites) // 2])
        position.play(act(Kind.SETTLEMENT, vertex))
        touching = [edge for edge, ends in EDGE_ENDS.items() if vertex in ends]
        assert position.legal() == [act(Kind.ROAD, edge) for edge in touching]
        position.play(position.legal()[0])
        beside = board.terrain[(vertex == HEX_CORNERS).any(axis=1)]
        paid = np.bincount(beside[beside != DESERT], minlength=5).tolist()
        assert position.hand(seat) == (paid if seat in order else [0] * 5)
        order.append(seat)
    assert order == [*range(players), *reversed(range(players))]
    assert (position.state.actor, position.legal()) == (0, [Kind.ROLL])


def test_a_settlement_pays_one_and_a_city_two():
    position = before_roll()
    _, number, corners = forest(position)
    position.settle(1, corners[0]).city(2, corners[2]).play(Kind.ROLL, number)
    assert [position.hand(seat)[Resource.WOOD] for seat in range(4)] == [0, 1, 2, 0]


@pytest.mark.parametrize(("left", "paid"), [(3, [1, 2]), (2, [0, 0]), (0, [0, 0])])
def test_a_bank_that_cannot_pay_all_pays_nobody(left, paid):
    position = before_roll().give(0, wood=19 - left)
    _, number, corners = forest(position)
    position.settle(1, corners[0]).city(2, corners[2]).play(Kind.ROLL, number)
    assert [position.hand(seat)[Resource.WOOD] for seat in (1, 2)] == paid


def test_a_lone_claimant_takes_the_rest_of_the_bank():
    position = before_roll().give(0, wood=17)
    _, number, corners = forest(position)
    position.settle(1, corners[0]).city(1, corners[2]).play(Kind.ROLL, number)
    assert position.hand(1)[Resource.WOOD] == 2
    assert unpack(position.state.bank)[Resource.WOOD] == 0


@pytest.mark.parametrize("obstacle", ["robber", "empty bank"])
def test_the_other_hex_with_the_number_pays_all_the_same(obstacle):
    position = before_roll()
    board = position.board
    tile, twin = next(pair for pair in board.hexes_with[3:7] if len(set(board.terrain[pair])) == 2)
    position.settle(1, HEX_CORNERS[tile, 0], HEX_CORNERS[twin, 0])
    position.settle(2, HEX_CORNERS[tile, 2])
    if obstacle == "robber":
        position.state.robber = tile
    else:
        position.give(0, **{Resource(board.terrain[tile]).name.lower(): 18})
    position.play(Kind.ROLL, board.token[tile])
    assert position.hand(1) == [int(kind == board.terrain[twin]) for kind in range(5)]
    assert sum(position.hand(2)) == 0


def test_on_a_seven_each_player_over_the_limit_chooses_half_once():
    position = before_roll(mover=2).give(0, wood=7).give(1, brick=5, ore=4).give(3, sheep=19)
    position.give(2, wheat=8).play(Kind.ROLL, 7)
    order = []
    while position.state.phase == Phase.DISCARD:
        seat = int(position.state.actor)
        held = [kind for kind in range(5) if position.hand(seat)[kind]]
        assert position.legal() == [act(Kind.DISCARD, kind) for kind in held]
        position.play(position.legal()[-1])
        order.append(seat)
    assert order == [2] * 4 + [3] * 9 + [1] * 4
    assert [sum(position.hand(seat)) for seat in range(4)] == [7, 5, 4, 10]
    assert position.hand(1) == [0, 5, 0, 0, 0]
    assert (position.state.phase, position.state.actor) == (Phase.ROBBER, 2)


def test_the_discard_limit_is_a_setting():
    position = before_roll(discard_limit=9).give(0, wood=9).give(1, ore=10).play(Kind.ROLL, 7)
    assert position.state.to_discard.tolist() == [0, 5, 0, 0]


def test_the_robber_must_move_and_robs_a_neighbour_who_has_cards():
    position = before_roll().give(0, wood=1).give(1, ore=2).give(3, brick=1)
    tile, _, corners = forest(position)
    position.settle(0, corners[0]).settle(1, corners[2]).settle(2, corners[4]).play(Kind.ROLL, 7)
    moves = position.legal()
    assert moves == position.legal(Kind.ROBBER)
    assert {first_of(move) for move in moves} == set(range(19)) - {position.state.robber}
    for move in moves:
        assert second_of(move) == (1 if corners[2] in HEX_CORNERS[first_of(move)] else NO_VICTIM)
    position.play(act(Kind.ROBBER, tile, 1), Resource.ORE)
    assert (position.hand(0), position.hand(1)) == ([1, 0, 0, 0, 1], [0, 0, 0, 0, 1])
    assert (position.state.robber, position.state.phase) == (tile, Phase.MAIN)


def test_reaching_the_points_in_ones_own_turn_wins_at_once():
    position = Position(points_to_win=3).settle(0, 0, 4).give(0, wheat=2, ore=3)
    position.play(act(Kind.CITY, 0))
    assert (position.state.winner, position.state.phase, position.legal()) == (0, Phase.OVER, [])


def test_a_point_card_counts_at_once():
    position = Position(points_to_win=3).settle(0, 0, 4).give(0, sheep=1, wheat=1, ore=1)
    position.play(Kind.BUY_DEV, Dev.POINT)
    assert position.state.winner == 0


def test_points_gained_in_anothers_turn_win_when_ones_own_turn_starts():
    position = Position(points_to_win=4).path(1, *range(20, 27)).path(2, *range(55, 61))
    position.settle(2, 55, 57).path(0, 13, 12, 23).give(0, wood=1, brick=1, sheep=1, wheat=1)
    position.play(act(Kind.SETTLEMENT, 23))
    assert (position.state.points[2], position.state.winner) == (4, NOBODY)
    position.play(Kind.END_TURN).play(Kind.ROLL, 2)
    assert position.state.winner == NOBODY
    position.play(Kind.END_TURN)
    assert (position.state.winner, position.state.phase) == (2, Phase.OVER)


def test_a_game_at_the_turn_cap_has_no_winner():
    position = Position(turn_cap=2).play(Kind.END_TURN).play(Kind.ROLL, 2).play(Kind.END_TURN)
    assert (position.state.winner, position.state.phase) == (NOBODY, Phase.OVER)


@pytest.mark.parametrize(
    ("purchase", "price"),
    [
        (road(2, 3), [1, 1, 0, 0, 0]),
        (act(Kind.SETTLEMENT, 2), [1, 1, 1, 1, 0]),
        (act(Kind.CITY, 0), [0, 0, 0, 2, 3]),
        (act(Kind.BUY_DEV), [0, 0, 1, 1, 1]),
    ],
)
def test_a_purchase_costs_its_price_and_no_less(purchase, price):
    def holding(counts):
        hand = {kind.name.lower(): counts[kind] for kind in Resource}
        return Position().settle(0, 0).path(0, 0, 1, 2).give(0, **hand)

    assert holding(price).play(purchase).hand(0) == [0] * 5
    assert not holding(price).turn_of(0, Phase.BEFORE_ROLL).allows(purchase)
    for kind in np.flatnonzero(price):
        assert not holding(price - np.eye(5, dtype=int)[kind]).allows(purchase)
