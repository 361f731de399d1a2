import cmath
import itertools
import math

import pytest

from ntuple.game.geometry import (
    COAST,
    EDGE_ENDS,
    EDGES,
    HARBOUR_EDGES,
    HEX_CENTRE,
    HEX_CORNERS,
    SPIRALS,
    VERTEX_POSITION,
    VERTICES,
    mask_of,
    neighbours,
)


def middle(edge):
    return sum(VERTEX_POSITION[end] for end in EDGE_ENDS[edge]) / 2


def test_the_island_has_19_hexes_54_vertices_and_72_edges():
    assert (len(HEX_CORNERS), len(VERTICES), len(EDGES), len(COAST)) == (19, 54, 72, 30)


def test_edges_and_neighbours_join_the_vertices_that_lie_one_apart():
    close = {
        (one, other)
        for one, other in itertools.combinations(VERTICES, 2)
        if math.isclose(abs(VERTEX_POSITION[one] - VERTEX_POSITION[other]), 1)
    }
    assert set(EDGE_ENDS.values()) == close
    for vertex in VERTICES:
        beside = [sum(ends) - vertex for ends in close if vertex in ends]
        assert neighbours(1 << vertex) == mask_of(beside)


def test_spirals_run_counter_clockwise_and_inward_from_each_corner():
    assert len({spiral[0] for spiral in SPIRALS}) == 6
    for spiral in SPIRALS:
        centres = [HEX_CENTRE[tile] for tile in spiral]
        assert sorted(spiral) == list(range(19))
        assert abs(centres[0]) == pytest.approx(2 * math.sqrt(3))
        assert [round(abs(centre) / math.sqrt(3)) for centre in centres] == [2] * 12 + [1] * 6 + [0]
        for here, there in itertools.pairwise(centres[:-1]):
            assert abs(there - here) == pytest.approx(math.sqrt(3))
            assert cmath.phase(there / here) > 0


def test_harbours_lie_on_the_printed_coast_edges():
    assert abs(middle(COAST[0])) == pytest.approx(max(abs(middle(edge)) for edge in COAST))
    for here, there in itertools.pairwise([*COAST, COAST[0]]):
        assert set(EDGE_ENDS[here]) & set(EDGE_ENDS[there])
    assert [COAST.index(edge) for edge in HARBOUR_EDGES] == [0, 3, 7, 10, 13, 17, 20, 23, 27]


def test_the_harbours_have_three_rotations_and_three_reflections():
    places = [middle(edge) for edge in HARBOUR_EDGES]

    def symmetries(images):
        turned = ([p * cmath.rect(1, math.pi * step / 3) for p in images] for step in range(6))
        return sum(all(min(abs(p - q) for q in places) < 1e-6 for p in each) for each in turned)

    assert symmetries(places) == symmetries([place.conjugate() for place in places]) == 3
