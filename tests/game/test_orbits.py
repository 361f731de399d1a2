import cmath
from itertools import permutations, product

import pytest

from ntuple.game.orbits import permuted, take_census
from ntuple.game.symmetry import find_symmetries

# A small island: six hexes round a seventh, and a harbour off every other one.
HEXES = [*(cmath.rect(1, sixth * cmath.tau / 6) for sixth in range(6)), 0j]
SYMMETRIES = find_symmetries(HEXES, [2 * point for point in HEXES[0:6:2]])


def spirals(tokens):
    for corner, desert in product(range(6), range(7)):
        path = [(corner + step) % 6 for step in range(6)] + [6]
        laid = dict(zip([tile for tile in path if tile != desert], tokens, strict=True))
        yield tuple(laid.get(tile, 0) for tile in range(7))


def with_terrain(layout, terrain):
    tiles = iter(terrain)
    return tuple((token, next(tiles) if token else "") for token in layout)


@pytest.mark.parametrize("harbours", ["xxx", "xxy"])
@pytest.mark.parametrize("tokens", [(1, 2, 3, 4, 5, 6), (1, 2, 1, 2, 1, 2), (1,) * 6])
def test_the_census_equals_an_enumeration(tokens, harbours):
    layouts, terrain = set(spirals(tokens)), "aaabbb"
    setups = {
        (with_terrain(layout, tiles), ports)
        for layout in layouts
        for tiles in set(permutations(terrain))
        for ports in permutations(harbours)
    }
    images = {
        (hexes, ports): [
            (permuted(hexes, s.hexes), permuted(ports, s.harbours)) for s in SYMMETRIES
        ]
        for hexes, ports in setups
    }
    census = take_census(SYMMETRIES, layouts, terrain, harbours)
    assert census.symmetries == 6
    assert census.setups == len(setups)
    assert census.distinct == len({min(orbit) for orbit in images.values()})
    assert census.burnside == sum(orbit.count(setup) for setup, orbit in images.items()) // 6
    assert census.acting == sum(
        set(moved) == setups for moved in zip(*images.values(), strict=True)
    )
