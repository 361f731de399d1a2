import itertools
import random

import numpy as np
import pytest
from positions import Position, act, random_game, road

from ntuple.game.actions import Kind
from ntuple.game.geometry import EDGE_ENDS, EDGES, HEX_CORNERS, VERTICES, mask_of
from ntuple.game.roads import longest_trail
from ntuple.game.state import NOBODY

RING = [23, 24, 25, 36, 35, 34, 23]
# Three rows that do not meet.
TOP, MIDDLE, BOTTOM = range(7), range(31, 42), range(55, 62)


def brute_force(edges, blocked):
    """Try every walk from every vertex."""

    def onward(vertex, left):
        lengths = [0]
        for edge in left:
            if vertex in EDGE_ENDS[edge]:
                there = sum(EDGE_ENDS[edge]) - vertex
                lengths.append(1 + (0 if there in blocked else onward(there, left - {edge})))
        return max(lengths)

    starts = {end for edge in edges for end in EDGE_ENDS[edge]}
    return max((onward(vertex, frozenset(edges)) for vertex in starts), default=0)


def measured(edges, blocked):
    east, south = (mask_of([edge % 64 for edge in edges if edge // 64 == way]) for way in (0, 1))
    return longest_trail(east, south, mask_of(blocked))


def cut(position, vertex, coming_from):
    position.path(0, coming_from, vertex).give(0, wood=1, brick=1, sheep=1, wheat=1)
    return position.play(act(Kind.SETTLEMENT, vertex)).state


def test_no_road_continues_through_a_rivals_building():
    position = Position().settle(0, 20).path(0, 20, 21, 22, 23).give(0, wood=1, brick=1)
    assert position.allows(road(23, 24))
    position.settle(1, 23)
    assert set(position.legal(Kind.ROAD)) == {road(20, 31), road(10, 21), road(22, 33)}


def test_a_road_may_end_at_a_rivals_building():
    position = Position().settle(0, 20).path(0, 20, 21, 22).settle(1, 23).give(0, wood=1, brick=1)
    assert position.play(road(22, 23)).state.road_length[0] == 3


def test_longest_road_needs_five_and_moves_only_when_beaten():
    position = Position().path(1, *TOP[:5])
    assert position.state.road_holder == NOBODY
    position.path(1, 4, 5).path(0, *BOTTOM[:6])
    assert (position.state.road_holder, position.state.points.tolist()) == (1, [0, 2, 0, 0])
    position.path(0, 60, 61)
    assert (position.state.road_holder, position.state.points.tolist()) == (0, [2, 0, 0, 0])


def test_a_ring_counts_six_also_with_a_rival_on_it():
    position = Position().path(1, *RING)
    assert position.state.road_length[1] == 6
    assert cut(position, 23, 22).road_length[1] == 6
    assert position.state.road_holder == 1


def test_a_fork_counts_two_of_its_arms_and_a_ring_its_tail():
    assert Position().path(0, *range(20, 26)).path(0, 23, 12).state.road_length[0] == 5
    assert Position().path(0, *RING).path(0, 23, 22, 21).state.road_length[0] == 8


def test_nine_roads_with_a_rival_at_each_end_are_nine():
    assert Position().settle(1, 31, 40).path(0, *MIDDLE[:10]).state.road_length[0] == 9
    assert Position().path(0, *MIDDLE[:10]).settle(1, 31, 40).state.road_length[0] == 9


def test_an_own_settlement_cuts_nothing():
    assert Position().path(0, *MIDDLE).settle(0, 36).state.road_length[0] == 10


@pytest.mark.parametrize(
    ("vertex", "rivals", "holder"),
    [
        pytest.param(36, (4, 4), 1, id="still the longest"),
        pytest.param(36, (5, 5), 1, id="the holder ties"),
        pytest.param(36, (6, 5), 2, id="one is ahead"),
        pytest.param(36, (6, 6), NOBODY, id="others tie ahead"),
        pytest.param(35, (4, 3), NOBODY, id="nobody has five"),
    ],
)
def test_who_holds_longest_road_after_a_cut(vertex, rivals, holder):
    position = Position().path(1, *MIDDLE[:9])
    position.path(2, *TOP[: rivals[0] + 1]).path(3, *BOTTOM[: rivals[1] + 1])
    state = cut(position, vertex, {36: 25, 35: 46}[vertex])
    assert (state.road_length[1], state.road_holder) == (vertex - 31, holder)
    assert state.points[1:].tolist() == [2 * (seat == holder) for seat in (1, 2, 3)]


def test_a_card_set_aside_goes_to_whoever_gets_ahead_alone():
    position = Position().path(1, *MIDDLE[:9]).path(2, *TOP).path(3, *BOTTOM)
    assert cut(position, 36, 25).road_holder == NOBODY
    assert position.path(1, 31, 20).state.road_holder == NOBODY
    assert position.path(3, 61, 50).state.road_holder == 3


def test_every_set_of_roads_round_two_hexes_equals_a_brute_force_count():
    corners = set(HEX_CORNERS[[8, 9]].ravel())
    sides = [edge for edge in EDGES if set(EDGE_ENDS[edge]) <= corners]
    assert len(sides) == 11
    for kept in itertools.product((False, True), repeat=len(sides)):
        edges = list(itertools.compress(sides, kept))
        for blocked in ([], [24], [25], [23, 37]):
            assert measured(edges, blocked) == brute_force(edges, blocked), (edges, blocked)


def test_dense_random_roads_equal_a_brute_force_count():
    generator = random.Random(0)
    for _ in range(1500):
        corners = set(HEX_CORNERS[generator.sample(range(19), generator.randint(2, 3))].ravel())
        near = [edge for edge in EDGES if set(EDGE_ENDS[edge]) <= corners]
        spurs = [edge for edge in EDGES if len(set(EDGE_ENDS[edge]) & corners) == 1]
        edges = generator.sample(near, min(len(near), generator.randint(10, 15)))
        edges += generator.sample(spurs, min(15 - len(edges), generator.randint(0, 2)))
        blocked = generator.sample(sorted(corners), generator.randint(0, 3))
        assert measured(edges, blocked) == brute_force(edges, blocked), (edges, blocked)


def test_lengths_and_the_award_in_random_games_equal_a_recount():
    shortened = 0
    for seed in range(60):
        players = 2 + seed % 3
        _, moves, states = random_game(seed, players=players)
        holder, lengths = NOBODY, [0] * players
        for state in states[1:][np.isin(moves & 31, (Kind.ROAD, Kind.SETTLEMENT))]:
            before, lengths, roads = lengths, [], state.roads.tolist()
            for seat in range(players):
                rivals = int(state.occupied & ~state.settlements[seat] & ~state.cities[seat])
                edges = [edge for edge in EDGES if roads[seat][edge // 64] >> edge % 64 & 1]
                lengths.append(brute_force(edges, [v for v in VERTICES if rivals >> v & 1]))
            leaders = [seat for seat in range(players) if lengths[seat] == max(*lengths, 5)]
            if holder not in leaders:
                holder = leaders[0] if len(leaders) == 1 else NOBODY
            assert (state.road_length[:players].tolist(), state.road_holder) == (lengths, holder)
            shortened += sum(lengths) < sum(before)
    assert shortened > 0
