import numpy as np
from positions import Position, random_game

from ntuple.compiler.jit import new_record
from ntuple.game.geometry import EDGES, edge_bits
from ntuple.game.pieces import place_road
from ntuple.game.roads import road_places
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.features.memo import MEMO
from ntuple.leaves.features.trails import longer_trails
from ntuple.leaves.positions import Positions


def amounts(position, *names):
    boards, states = np.array([position.board]), np.array([position.state])
    return AmountReader(names)(Positions(boards, np.zeros(1, np.int64), states))[0].tolist()


def after_each_road(board, state, seat):
    east, south = road_places(state, seat)
    for edge in EDGES:
        if edge_bits(edge)[0] & east or edge_bits(edge)[1] & south:
            after = state.copy()
            place_road(board, after, seat, edge)
            yield after


def test_one_road_that_joins_two_parts_adds_the_shorter():
    position = Position().settle(0, 20, 26).path(0, 20, 21, 22, 23).path(0, 24, 25, 26)
    assert amounts(position, "road_gain_1", "road_gain_2", "road_chance")[0] == [3, 3, 2]


def test_a_road_that_is_shut_in_cannot_grow():
    position = Position().settle(0, 22).path(0, 20, 21, 22, 23, 24).settle(1, 20, 24)
    assert longer_trails(position.state, 0, new_record(MEMO)) == (4, 4)


def test_the_holder_knows_how_many_roads_would_take_its_award():
    position = Position().settle(0, 20).path(0, 20, 21, 22, 23, 24, 25)
    position.settle(1, 43).path(1, 43, 44, 45, 46)
    assert amounts(position, "road_race", "road_risk")[:2] == [[5, 0], [0, 0]]
    position.path(1, 46, 47)
    assert amounts(position, "road_race", "road_risk")[:2] == [[4, 1], [1, 0]]
    position.path(1, 47, 48)
    assert amounts(position, "road_race", "road_risk")[:2] == [[3, 2], [2, 0]]


def test_the_lengths_can_be_built_and_are_nearly_always_the_best():
    memo, exact = new_record(MEMO), []
    for seed in range(3):
        board, _, states = random_game(seed)
        for state in states[len(states) // 8 :: len(states) // 12]:
            for seat in range(4):
                ones = list(after_each_road(board, state, seat))
                twos = [two for one in ones for two in after_each_road(board, one, seat)]
                best = [
                    max(each["road_length"][seat] for each in [state, *built])
                    for built in (ones, ones + twos)
                ]
                found = longer_trails(state, seat, memo)
                assert found == longer_trails(state, seat, new_record(MEMO))
                assert state["road_length"][seat] <= found[0] <= best[0] and found[1] <= best[1]
                exact.append(list(found) == best)
    assert np.mean(exact) > 0.85
