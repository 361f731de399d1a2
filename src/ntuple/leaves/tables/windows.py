"""Hex windows: one table for all hexes, indexed by resource, pips, robber and the six corners."""

import itertools

import numpy as np

from ntuple.compiler.jit import jit
from ntuple.game.board import PIPS, Board
from ntuple.game.cards import KINDS
from ntuple.game.geometry import HEX_CORNERS
from ntuple.game.state import State, buildings
from ntuple.leaves.insides import Columns

_CORNER_STATES = 5  # empty, own settlement, own city, rival settlement, rival city
_PIP_LEVELS = 6
_OWN = 1  # in the columns of a vertex's owner


def _fold_corners() -> np.ndarray:
    """A class for each filling of the corners, shared by its 12 rotations and reflections."""
    classes = np.zeros((_CORNER_STATES,) * 6, np.int8)
    known: dict[tuple[int, ...], int] = {}
    for ring in itertools.product(range(_CORNER_STATES), repeat=6):
        if ring.count(0) >= 3 and not any(ring[i - 1] and ring[i] for i in range(6)):
            images = (way[turn:] + way[:turn] for way in (ring, ring[::-1]) for turn in range(6))
            classes[ring] = known.setdefault(min(images), len(known))
    return classes.ravel()


_CORNER_CLASS = _fold_corners()
_CLASSES = int(_CORNER_CLASS.max()) + 1
WINDOW_ENTRIES = (KINDS + 1) * _PIP_LEVELS * 2 * _CLASSES


@jit
def window_index(board: Board, state: State, seat: int, tile: int) -> int:
    cities = 0
    for owner in range(board.players):
        cities |= state.cities[owner]
    rivals = state.occupied & ~buildings(state, seat)
    ring = 0
    for corner in range(6):
        vertex = HEX_CORNERS[tile, corner]
        filling = (state.occupied >> vertex & 1) + (cities >> vertex & 1)
        ring = ring * _CORNER_STATES + filling + 2 * (rivals >> vertex & 1)
    tile_class = board.terrain[tile] * _PIP_LEVELS + board.hex_pips[tile]
    return (tile_class * 2 + (tile == state.robber)) * _CLASSES + _CORNER_CLASS[ring]


def window_indexes(columns: Columns, tile: int) -> np.ndarray:
    """The same for each row of `positions`."""
    names = ["robber", f"hex_{tile}_terrain", f"hex_{tile}_token"]
    robber, terrain, token = columns(names).astype(int).T
    owner, building = (
        columns([f"vertex_{vertex}_{part}" for vertex in HEX_CORNERS[tile]]).astype(int)
        for part in ("owner", "building")
    )
    corners = building + 2 * (owner > _OWN)
    ring = np.ravel_multi_index(tuple(corners.T), (_CORNER_STATES,) * corners.shape[1])
    tile_class = terrain * _PIP_LEVELS + PIPS[token]
    return (tile_class * 2 + (robber == tile)) * _CLASSES + _CORNER_CLASS[ring]
