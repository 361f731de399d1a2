"""The shortlists and each switch, against scores worked out from their definitions."""

import numpy as np
import pytest
from positions import Position, road

from ntuple.compiler.jit import new_record
from ntuple.game.actions import NO_VICTIM, first_of, second_of
from ntuple.game.board import index_board
from ntuple.game.cards import Resource
from ntuple.game.geometry import HEX_CORNERS
from ntuple.leaves.hand import HandLeaf
from ntuple.players.agent import AGENT
from ntuple.players.interface import install_player
from ntuple.players.relations import leader_of
from ntuple.players.search.player import Search
from ntuple.players.shortlists import SHORTLIST, list_roads, list_robber_moves
from ntuple.players.switches.published import most_lacked, threat_of

USUAL_TURNS = 72
# Corner hexes, each with a vertex that touches no other hex.
OWN, RICH, LEADING, POOR = 0, 2, 16, 18
VERTEX = {OWN: 0, RICH: 6, LEADING: 55, POOR: 61}


def shortlist_with(*switches):
    agent, shortlist = new_record(AGENT), new_record(SHORTLIST)
    install_player(Search(HandLeaf(), switches=switches), agent, 0)
    shortlist["switches"] = agent["switches"]
    shortlist["terms"]["usual_turns"] = USUAL_TURNS
    return shortlist


def ranked(shortlist):
    size = shortlist["size"]
    return dict(zip(shortlist["actions"][:size].tolist(), shortlist["scores"][:size], strict=True))


def robber_scores(position, *switches, limit=54):
    shortlist = shortlist_with(*switches)
    shortlist["terms"]["expected"]["cards"][:] = [position.hand(seat) for seat in range(4)]
    list_robber_moves(position.board, position.state, 0, limit, shortlist)
    return {(first_of(a), second_of(a)): score for a, score in ranked(shortlist).items()}


def road_scores(position, *switches, limit=12):
    shortlist = shortlist_with(*switches)
    list_roads(position.board, position.state, 0, limit, shortlist)
    return ranked(shortlist)


def even_board(position):
    """Every hex is a wheat with 4 pips, but for the desert in the middle."""
    board = position.board
    board.terrain[:], board.token[:] = Resource.WHEAT, 5
    board.terrain[9], board.token[9] = 5, 0
    index_board(board)
    position.state.robber = 9
    return position


@pytest.fixture
def table():
    """Seat 1 has a city and many cards, seat 2 leads, and seat 3 has one ore."""
    position = even_board(Position())
    assert all(VERTEX[tile] in HEX_CORNERS[tile] for tile in VERTEX)
    position.settle(0, VERTEX[OWN]).city(1, VERTEX[RICH])
    position.settle(2, VERTEX[LEADING]).settle(3, VERTEX[POOR])
    position.state.points[:] = [4, 2, 8, 3]
    return position.give(0, wheat=2, ore=2).give(1, wood=10).give(2, wood=1, ore=1).give(3, ore=1)


def test_the_plain_robber_score(table):
    scores = robber_scores(table)
    assert scores[RICH, 1] == pytest.approx(2 * 4 * 1.3 + 1 + 0.4 * 8 + 0.3 * 2)
    assert scores[LEADING, 2] == pytest.approx(4 * 2.2 + 1 + 0.4 * 2 + 0.3 * 8)
    assert scores[POOR, 3] == pytest.approx(4 * 1.45 + 1 + 0.4 * 1 + 0.3 * 3)
    assert list(robber_scores(table, limit=4))[:3] == [(RICH, 1), (LEADING, 2), (POOR, 3)]
    assert len(robber_scores(table, limit=4)) == 4


def test_own_hexes_and_the_desert_are_left_out_unless_nothing_else_is_legal(table):
    table.state.robber = 5
    assert {tile for tile, _ in robber_scores(table)} == set(range(19)) - {OWN, 5, 9}
    table.state.stake[:, 0] = 1
    assert {tile for tile, _ in robber_scores(table)} == set(range(19)) - {5}


def test_the_leader_is_found_in_turn_order_from_the_mover(table):
    table.state.points[:] = [5, 5, 9, 5]
    assert [leader_of(table.board, table.state, seat) for seat in range(4)] == [2, 2, 3, 2]


def test_leader_counts_a_tenth_of_the_others_pips(table):
    plain, scores = robber_scores(table), robber_scores(table, "leader")
    assert scores[LEADING, 2] == plain[LEADING, 2]
    assert scores[RICH, 1] == pytest.approx(0.1 * 2 * 4 * 1.3 + 1 + 0.4 * 8 + 0.3 * 2)
    assert next(iter(scores)) == (LEADING, 2)


def test_unpruned_lists_every_legal_move_whatever_the_limit(table):
    assert {tile for tile, _ in robber_scores(table, "unpruned", limit=4)} == set(range(19)) - {9}


def test_own_resources_goes_for_the_likeliest_useful_card(table):
    scores = robber_scores(table.give(0, sheep=1), "own_resources")
    assert scores[LEADING, 2] == pytest.approx(0.1 * 4 + 1 + 10 / 2)
    assert next(iter(scores)) == (POOR, 3)


def test_wary_charges_for_what_the_victim_could_block(table):
    plain, scores = robber_scores(table), robber_scores(table, "wary")
    assert plain[POOR, 3] - scores[POOR, 3] == pytest.approx(1.5 * 11 / 36 * 4)


def test_need_looks_for_the_missing_card(table):
    assert most_lacked(table.state, 0) in (Resource.ORE, Resource.SHEEP)
    table.give(0, sheep=1)  # now only the city is one card away
    assert most_lacked(table.state, 0) == Resource.ORE
    scores = robber_scores(table, "need")
    assert scores[RICH, 1] == pytest.approx(2 * 4 * 1.3 + 1 + 0 + 0.3 * 2)
    assert scores[LEADING, 2] == pytest.approx(4 * 2.2 + 1 + 2.8 / 2 + 0.3 * 8)
    assert scores[POOR, 3] == pytest.approx(4 * 1.45 + 1 + 2.8 + 0.3 * 3)
    assert next(iter(scores)) == (LEADING, 2)


def test_threat_scales_pips_and_spares_the_harmless(table):
    threat = 0.65 * min(1, 0.15 * (8 - 4) + 0.7 * 0.8 - 0.15)
    assert threat_of(table.board, table.state, 0, 2) == pytest.approx(threat)
    scores = robber_scores(table, "threat")
    assert scores[LEADING, 2] == pytest.approx(4 * 2.2 * (1 + 2 * threat) + 1 + 0.8 + 2.4)
    assert {victim for _, victim in scores} == {2, NO_VICTIM}


def test_threat_spares_nobody_while_the_threatening_have_no_cards(table):
    table.state.hand[2] = 0
    assert {victim for _, victim in robber_scores(table, "threat")} == {1, 3, NO_VICTIM}


def test_threat_counts_awards_and_shared_sites():
    position = even_board(Position()).settle(0, 24).settle(1, 61)
    position.state.points[:] = [6, 0, 0, 0]
    assert threat_of(position.board, position.state, 0, 2) == 0
    position.army(0, 3).army(2, 2)
    assert threat_of(position.board, position.state, 0, 2) == pytest.approx(0.25 * 0.5)
    position.state.open_sites = 1 << 26 | 1 << 22  # each two roads from seat 0
    position.path(3, 28, 27)
    contested, safe = (int(position.board.site_value[site]) for site in (26, 22))
    share = contested / (contested + safe)
    assert threat_of(position.board, position.state, 0, 3) == pytest.approx(0.45 * share)


def test_block_leader_doubles_the_leaders_point_weights_late(table):
    table.state.turn = 47
    assert robber_scores(table, "block_leader") == robber_scores(table)
    table.state.turn = 48
    scores = robber_scores(table, "block_leader")
    assert scores[LEADING, 2] == pytest.approx(4 * (1 + 0.3 * 8) + 1 + 0.8 + 0.6 * 8)
    assert scores[RICH, 1] == robber_scores(table)[RICH, 1]


def test_block_leader_lifts_a_road_that_cuts_the_leader_off():
    cut = road(25, 26)
    position = even_board(Position()).settle(0, 23).path(0, 23, 24)
    position.settle(2, 28).path(2, 28, 27, 26).path(0, 26, 15).path(1, 26, 37)
    position.state.points[2], position.state.turn = 7, 60
    position.state.open_sites = 1 << 25
    plain, scores = road_scores(position), road_scores(position, "block_leader")
    assert scores[cut] == plain[cut] + 0.5 * position.board.site_value[25]
    assert next(iter(scores)) == cut != next(iter(plain))
    position.state.turn = 10
    assert road_scores(position, "block_leader") == plain


def test_switches_combine_in_any_order(table):
    table.state.turn = 60
    names = ["leader", "need", "threat", "block_leader"]
    forward, backward = robber_scores(table, *names), robber_scores(table, *reversed(names))
    assert forward == pytest.approx(backward)
    assert all(forward != robber_scores(table, *names[:i], *names[i + 1 :]) for i in (1, 2, 3))


def test_roads_are_ranked_by_the_sites_they_bring_nearer():
    position = even_board(Position()).settle(0, 23).path(0, 23, 24)
    position.state.open_sites = 1 << 25
    scores = road_scores(position)
    assert next(iter(scores.items())) == (road(24, 25), position.board.site_value[25])
    assert np.count_nonzero(list(scores.values())) == 1


def test_length_counts_only_when_longest_road_is_in_reach():
    position = even_board(Position()).settle(0, 20).path(0, 20, 21, 22, 23)
    position.state.open_sites = 0
    assert road_scores(position)[road(23, 24)] > 0
    position.path(1, 43, 44, 45, 46, 47, 48, 49, 50)
    assert road_scores(position)[road(23, 24)] == 0
