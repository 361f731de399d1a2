"""What stays fixed during a game: its settings, terrain, number tokens and harbours."""

from typing import TypeAlias

import numpy as np

from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.game.cards import KINDS, one, total
from ntuple.game.geometry import (
    HARBOUR_EDGES,
    HEX_CORNERS,
    HEX_MASK,
    HEXES,
    SPIRALS,
    VERTEX_SLOTS,
    edge_bits,
    ends_of,
)
from ntuple.game.rules import Rules
from ntuple.game.streams import Stream, below, draw

Board: TypeAlias = Record

DESERT = KINDS
GENERIC = KINDS
"""The kind of a 3:1 harbour; a 2:1 harbour's kind is its resource."""
NO_HEX = -1
TERRAIN = np.repeat(np.arange(KINDS + 1), [4, 3, 4, 4, 3, 1])
TOKENS = np.array([5, 2, 6, 3, 8, 10, 9, 12, 11, 4, 8, 10, 9, 4, 5, 6, 3, 11])
HARBOURS = np.array([*range(KINDS), GENERIC, GENERIC, GENERIC, GENERIC])
PIPS = np.array([0, 0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
"""In how many of 36 rolls each total comes up."""
_RED_PIPS = 5
_VALUE_BITS = 4

BOARD = record_type(
    players=np.int64,
    points_to_win=np.int64,
    discard_limit=np.int64,
    turn_cap=np.int64,
    trading=np.bool_,
    random_tokens=np.bool_,
    face_down_discards=np.bool_,
    friendly_to=np.int8,  # a mask of the seats that the robber spares while they have few points
    terrain=(np.int8, HEXES),
    token=(np.int8, HEXES),  # 0 on the desert
    harbour=(np.int8, len(HARBOURS)),  # the kind on each of HARBOUR_EDGES
    # The rest follows from the three fields above: see `index_board`.
    key=np.int64,  # a hash of them
    hex_pips=(np.int8, HEXES),
    hexes_with=(np.int8, (len(PIPS), 2)),  # by token
    harbour_sites=(np.int64, KINDS + 1),  # by kind, a mask of vertices
    site_pips=(np.int64, VERTEX_SLOTS),  # by resource, packed as cards
    site_value=(np.int8, VERTEX_SLOTS),  # all pips, and one more for a harbour; 15 at most
    value_bits=(np.int64, _VALUE_BITS),  # the vertices whose site_value has each bit set
)


def blank_board(rules: Rules) -> Board:
    """A board with its settings and no tiles: `deal_board` or `index_board` completes it."""
    board = new_record(BOARD)
    for name in ("players", "points_to_win", "discard_limit", "turn_cap", "trading"):
        board[name] = getattr(rules, name)
    board.random_tokens = rules.tokens == "random"
    board.face_down_discards = rules.face_down_discards
    board.friendly_to = (1 << rules.players) - 1 if rules.friendly_robber else 0
    return board


def new_board(rules: Rules, seed: int) -> Board:
    board = blank_board(rules)
    deal_board(board, seed)
    return board


@jit
def deal_board(board: Board, seed: int) -> None:
    key = draw(seed, Stream.BOARD)
    _shuffle_into(board.terrain, TERRAIN, draw(key, 0))
    _shuffle_into(board.harbour, HARBOURS, draw(key, 1))
    lay_spiral(board, below(draw(key, 2), len(SPIRALS)))
    if board.random_tokens:
        attempt = 3
        _shuffle_tokens(board, draw(key, attempt))
        while _red_tokens_touch(board):
            attempt += 1
            _shuffle_tokens(board, draw(key, attempt))
    index_board(board)


@jit
def lay_spiral(board: Board, corner: int) -> None:
    laid = 0
    for place in range(HEXES):
        tile = SPIRALS[corner, place]
        board.token[tile] = 0
        if board.terrain[tile] != DESERT:
            board.token[tile] = TOKENS[laid]
            laid += 1


@jit
def _shuffle_into(target: Array, items: Array, key: int) -> None:
    for index in range(len(items)):
        other = below(draw(key, index), index + 1)
        target[index] = target[other]
        target[other] = items[index]


@jit
def _shuffle_tokens(board: Board, key: int) -> None:
    _shuffle_into(board.token, TOKENS, key)
    for tile in range(HEXES):
        if board.terrain[tile] == DESERT:
            board.token[HEXES - 1] = board.token[tile]
            board.token[tile] = 0


@jit
def _red_tokens_touch(board: Board) -> bool:
    corners = 0
    for tile in range(HEXES):
        if PIPS[board.token[tile]] == _RED_PIPS:
            if corners & HEX_MASK[tile]:
                return True
            corners |= HEX_MASK[tile]
    return False


@jit
def index_board(board: Board) -> None:
    """Fill the lookup tables from `terrain`, `token` and `harbour`."""
    board.key = 0
    board.hexes_with.fill(NO_HEX)
    board.site_pips.fill(0)
    for tile in range(HEXES):
        token = board.token[tile]
        board.key = draw(board.key, token * (KINDS + 1) + board.terrain[tile])
        board.hex_pips[tile] = PIPS[token]
        board.hexes_with[token, 0 if board.hexes_with[token, 0] == NO_HEX else 1] = tile
        for corner in range(6):
            board.site_pips[HEX_CORNERS[tile, corner]] += PIPS[token] * one(board.terrain[tile])

    board.harbour_sites.fill(0)
    by_harbour = 0
    for place in range(len(HARBOURS)):
        east, south = edge_bits(HARBOUR_EDGES[place])
        board.key = draw(board.key, board.harbour[place])
        board.harbour_sites[board.harbour[place]] |= ends_of(east, south)
        by_harbour |= ends_of(east, south)

    board.value_bits.fill(0)
    for vertex in range(VERTEX_SLOTS):
        value = total(board.site_pips[vertex]) + (by_harbour >> vertex & 1)
        board.site_value[vertex] = value
        for bit in range(_VALUE_BITS):
            board.value_bits[bit] |= (value >> bit & 1) << vertex


@jit
def best_sites(board: Board, sites: int) -> tuple[int, int]:
    """The highest `site_value` among these vertices (0 if none), and the ones that have it."""
    value = 0
    for bit in range(_VALUE_BITS - 1, -1, -1):
        better = sites & board.value_bits[bit]
        value |= (better != 0) << bit
        sites = better if better else sites
    return value, sites
