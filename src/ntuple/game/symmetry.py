"""The symmetries of the island's frame, and what follows from them: board ids and board counts."""

import cmath
import hashlib
from collections.abc import Sequence

from ntuple.game.board import DESERT, HARBOURS, TERRAIN, Board, blank_board, lay_spiral
from ntuple.game.geometry import (
    EDGE_ENDS,
    HARBOUR_EDGES,
    HEX_CENTRE,
    HEXES,
    SPIRALS,
    VERTEX_POSITION,
)
from ntuple.game.orbits import Census, Layout, Permutation, Symmetry, permuted, take_census
from ntuple.game.rules import Rules

HARBOUR_POSITIONS = [
    sum(VERTEX_POSITION[end] for end in EDGE_ENDS[edge]) / 2 for edge in HARBOUR_EDGES
]
_ID_DIGITS = 20  # 80 bits: among a billion boards, two share an id once in two million times


def find_symmetries(hexes: Sequence[complex], harbours: Sequence[complex]) -> list[Symmetry]:
    """Those of a hexagon's 12 symmetries that map hexes onto hexes and harbours onto harbours."""
    found = []
    for mirrored in (False, True):
        for sixths in range(6):
            on_hexes, on_harbours = (_motion(p, sixths, mirrored) for p in (hexes, harbours))
            if on_hexes is not None and on_harbours is not None:
                found.append(Symmetry(on_hexes, on_harbours, mirrored))
    return found


def _motion(points: Sequence[complex], sixths: int, mirrored: bool) -> Permutation | None:
    turn = cmath.rect(1, sixths * cmath.tau / 6)
    images = [turn * (point.conjugate() if mirrored else point) for point in points]
    places = tuple(
        place
        for image in images
        for place, point in enumerate(points)
        if cmath.isclose(image, point, abs_tol=1e-9)
    )
    return places if len(places) == len(points) else None


FRAME_SYMMETRIES = find_symmetries(HEX_CENTRE, HARBOUR_POSITIONS)


def canonical_id(board: Board) -> str:
    """The same for boards that a symmetry of the frame turns into each other."""
    least = min(
        bytes(
            permuted(board.terrain, symmetry.hexes)
            + permuted(board.token, symmetry.hexes)
            + permuted(board.harbour, symmetry.harbours)
        )
        for symmetry in FRAME_SYMMETRIES
    )
    return hashlib.sha256(least).hexdigest()[:_ID_DIGITS]


def spiral_layouts() -> set[Layout]:
    """Every way in which the engine can lay the number tokens in a spiral."""
    board, layouts = blank_board(Rules()), set()
    for desert in range(HEXES):
        board.terrain[:] = 0
        board.terrain[desert] = DESERT
        for corner in range(len(SPIRALS)):
            lay_spiral(board, corner)
            layouts.add(tuple(board.token.tolist()))
    return layouts


def count_boards() -> Census:
    producing = TERRAIN[TERRAIN != DESERT].tolist()
    return take_census(FRAME_SYMMETRIES, spiral_layouts(), producing, HARBOURS.tolist())
