"""The raw board as numbers by name, as one seat sees it. All of it is public.

An owner is 0 for nobody, 1 for the seat itself, 2 for the next seat to move after it, and so on.
A released column never changes its meaning.
"""

import numpy as np

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import Array, jit
from ntuple.game.board import Board
from ntuple.game.cards import total
from ntuple.game.geometry import (
    EAST,
    EDGE_ENDS,
    EDGES,
    HARBOUR_EDGES,
    HEX_CORNERS,
    HEXES,
    SOUTH,
    VERTEX_SLOTS,
    VERTICES,
)
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State, in_setup, seat_after, setup_placements
from ntuple.leaves.positions import Positions

BOARD_COLUMNS = (
    "position",
    "seat",
    "turn",
    "robber",
    *(f"rival_{place}_cards" for place in range(1, MAX_SEATS)),
    *(f"rival_{place}_dev_cards" for place in range(1, MAX_SEATS)),
    *(f"hex_{tile}_terrain" for tile in range(HEXES)),
    *(f"hex_{tile}_token" for tile in range(HEXES)),
    *(f"harbour_{place}" for place in range(len(HARBOUR_EDGES))),
    *(f"vertex_{vertex}_owner" for vertex in VERTICES),
    *(f"vertex_{vertex}_building" for vertex in VERTICES),
    *(f"edge_{edge}_owner" for edge in EDGES),
)
BOARD_GRAPH = {
    "hexes": {f"hex_{tile}": ring for tile, ring in enumerate(HEX_CORNERS.tolist())},
    "edges": {f"edge_{edge}": list(EDGE_ENDS[edge]) for edge in EDGES},
    "harbours": {f"harbour_{at}": list(EDGE_ENDS[edge]) for at, edge in enumerate(HARBOUR_EDGES)},
}
"""The vertices that each touches."""

_POSITION, _SEAT, _TURN, _ROBBER, _CARDS, _DEV_CARDS, _TERRAIN, _TOKEN, _HARBOUR = map(
    BOARD_COLUMNS.index,
    (
        *("position", "seat", "turn", "robber", "rival_1_cards", "rival_1_dev_cards"),
        *("hex_0_terrain", "hex_0_token", "harbour_0"),
    ),
)


def _places(name: str, numbers: list[int]) -> np.ndarray:
    """By vertex or edge, its place in a row."""
    places = np.zeros(2 * VERTEX_SLOTS, np.int64)
    places[numbers] = [BOARD_COLUMNS.index(name.format(number)) for number in numbers]
    return places


_OWNER = _places("vertex_{}_owner", VERTICES)
_BUILDING = _places("vertex_{}_building", VERTICES)
_ROAD = _places("edge_{}_owner", EDGES)


def read_board(positions: Positions) -> np.ndarray:
    """As int16 by position, seat and column."""
    rows = np.zeros((len(positions.states), positions.players, len(BOARD_COLUMNS)), np.int16)
    _fill(positions, rows)
    return rows


@jit
def _fill(positions: Positions, rows: Array) -> None:
    for position in range(len(rows)):
        board, state = positions.boards[positions.board_of[position]], positions.states[position]
        for seat in range(board.players):
            _fill_row(board, state, seat, rows[position, seat])


@jit
def _fill_row(board: Board, state: State, seat: int, row: Array) -> None:
    placed = setup_placements(state) if in_setup(state) else 2 * board.players
    row[_POSITION], row[_SEAT] = placed - 1 + state.turn, seat
    row[_TURN], row[_ROBBER] = state.turn, state.robber
    for tile in range(HEXES):
        row[_TERRAIN + tile], row[_TOKEN + tile] = board.terrain[tile], board.token[tile]
    for place in range(len(board.harbour)):
        row[_HARBOUR + place] = board.harbour[place]
    for place in range(board.players):
        owner = seat_after(board, seat, place)
        if place:
            row[_CARDS + place - 1] = total(state.hand[owner])
            row[_DEV_CARDS + place - 1] = total(state.dev[owner])
        _mark(row, _OWNER, 0, state.settlements[owner] | state.cities[owner], place + 1)
        _mark(row, _BUILDING, 0, state.settlements[owner], 1)
        _mark(row, _BUILDING, 0, state.cities[owner], 2)
        _mark(row, _ROAD, 0, state.roads[owner, EAST], place + 1)
        _mark(row, _ROAD, VERTEX_SLOTS, state.roads[owner, SOUTH], place + 1)


@jit
def _mark(row: Array, places: Array, first: int, mask: int, value: int) -> None:
    while mask:
        row[places[first + lowest_bit(mask)]] = value
        mask &= mask - 1
