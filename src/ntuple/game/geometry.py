"""The island's hexes, vertices and edges, as index tables and bit masks.

Flattened, the island is a brick wall of 6 rows and 11 columns, and a vertex's number is its place
in that grid. So neighbours are one shift apart, and a set of vertices is one 64-bit mask:

             0  1  2  3  4  5  6
         10 11 12 13 14 15 16 17 18
      20 21 22 23 24 25 26 27 28 29 30
      31 32 33 34 35 36 37 38 39 40 41
         43 44 45 46 47 48 49 50 51
            55 56 57 58 59 60 61

Edge v runs east from vertex v, and edge 64 + v runs south from it. Hexes count in reading order.
"""

import math

import numpy as np

from ntuple.compiler.jit import jit

HEXES = 19
VERTEX_SLOTS = 64
ROW = 11
EAST, SOUTH = 0, 1

_ROWS_AND_COLUMNS = [
    (row, abs(row - 2) + 2 * place) for row in range(5) for place in range(5 - abs(row - 2))
]
# Clockwise from the top: (row, column) from a hex's top left corner, (x, y) from its centre.
_CORNER_CELLS = [(0, 1), (0, 2), (1, 2), (1, 1), (1, 0), (0, 0)]
_CORNER_OFFSETS = [(0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)]


def _point(x: int, y: int) -> complex:
    return complex(x * math.sqrt(3) / 2, y / 2)


def mask_of(vertices: "list[int] | np.ndarray") -> int:
    return sum(1 << int(vertex) for vertex in set(vertices))


def edge_between(one_end: int, other_end: int) -> int:
    low, high = sorted((int(one_end), int(other_end)))
    return low if high == low + 1 else VERTEX_SLOTS + low


HEX_CORNERS = np.array(
    [
        [(row + down) * ROW + column + across - 2 for down, across in _CORNER_CELLS]
        for row, column in _ROWS_AND_COLUMNS
    ]
)
"""Each hex's vertices, clockwise from the top."""
HEX_CENTRE = [_point(column - 4, 6 - 3 * row) for row, column in _ROWS_AND_COLUMNS]
"""Positions in the plane, with y upward and edges of length 1."""
VERTEX_POSITION = {
    int(vertex): centre + _point(*offset)
    for centre, corners in zip(HEX_CENTRE, HEX_CORNERS, strict=True)
    for vertex, offset in zip(corners, _CORNER_OFFSETS, strict=True)
}
_HEX_SIDES = [edge_between(ring[i - 1], ring[i]) for ring in HEX_CORNERS for i in range(6)]
VERTICES = sorted(VERTEX_POSITION)
EDGES = sorted(set(_HEX_SIDES))
EDGE_ENDS = {
    edge: (edge, edge + 1)
    if edge < VERTEX_SLOTS
    else (edge - VERTEX_SLOTS, edge - VERTEX_SLOTS + ROW)
    for edge in EDGES
}

ALL_VERTICES = mask_of(VERTICES)
EAST_EDGES = mask_of([edge for edge in EDGES if edge < VERTEX_SLOTS])
SOUTH_EDGES = mask_of([edge - VERTEX_SLOTS for edge in EDGES if edge >= VERTEX_SLOTS])
HEX_MASK = np.array([mask_of(corners) for corners in HEX_CORNERS])
VERTEX_HEXES = np.array(
    [mask_of(np.flatnonzero(HEX_MASK >> vertex & 1)) for vertex in range(VERTEX_SLOTS)]
)
"""For each vertex, a mask of the hexes that it touches."""


def _turn_from_east(point: complex, corner: int = 0) -> float:
    """The angle counter-clockwise from one of the island's corners, in degrees."""
    return round(math.degrees(math.atan2(point.imag, point.real)) - 60 * corner) % 360


def _spiral(corner: int) -> list[int]:
    def place(index: int) -> tuple[int, float]:
        centre = HEX_CENTRE[index]
        return -round(abs(centre) / math.sqrt(3)), _turn_from_east(centre, corner)

    return sorted(range(HEXES), key=place)


SPIRALS = np.array([_spiral(corner) for corner in range(6)])
"""The hexes counter-clockwise and inward, from each of the island's corners."""
COAST = sorted(
    (edge for edge in EDGES if _HEX_SIDES.count(edge) == 1),
    key=lambda edge: _turn_from_east(sum(VERTEX_POSITION[end] for end in EDGE_ENDS[edge])),
)
"""Counter-clockwise from the outermost edge of the eastern corner hex."""
HARBOUR_EDGES = np.array([COAST[place] for place in (0, 3, 7, 10, 13, 17, 20, 23, 27)])


@jit
def step_along(vertices: int, east: int, south: int) -> int:
    """The vertices one step away from any of these, over the given edges."""
    return (
        (vertices & east) << 1
        | vertices >> 1 & east
        | (vertices & south) << ROW
        | vertices >> ROW & south
    )


@jit
def neighbours(vertices: int) -> int:
    return step_along(vertices, EAST_EDGES, SOUTH_EDGES)


@jit
def edges_touching(vertices: int) -> tuple[int, int]:
    """The east and the south edges with an end among these vertices."""
    return (vertices | vertices >> 1) & EAST_EDGES, (vertices | vertices >> ROW) & SOUTH_EDGES


@jit
def edge_bits(edge: int) -> tuple[int, int]:
    """One edge as an east and a south mask."""
    bit = 1 << edge % VERTEX_SLOTS
    return (bit, 0) if edge < VERTEX_SLOTS else (0, bit)


@jit
def ends_of(east: int, south: int) -> int:
    """The vertices at the ends of these edges."""
    return east | east << 1 | south | south << ROW
