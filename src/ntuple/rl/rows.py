"""What a seat sees, as a row of bytes. Seats count from its own."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ntuple.analysis.position import DEV_NAMES, HARBOUR_NAMES, PHASE_NAMES, TERRAIN_NAMES
from ntuple.belief.events import RESOURCE_NAMES
from ntuple.compiler.intrinsics import clear, lowest_bit
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.board import HARBOURS, Board
from ntuple.game.cards import KINDS, Cards, count, total
from ntuple.game.geometry import EAST, EDGE_ENDS, EDGES, HEXES, SOUTH, VERTEX_SLOTS, VERTICES
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State, seat_after
from ntuple.game.trades import terms_with

HIGHEST = 255
_SEATS = [f"seat{places}" for places in range(MAX_SEATS)]
_HEXES, _EDGES = range(HEXES), ["{}-{}".format(*EDGE_ENDS[edge]) for edge in EDGES]
_FIELDS: dict[str, tuple[Sequence[object], ...]] = {
    # The board
    "terrain": (_HEXES, TERRAIN_NAMES),
    "token": (_HEXES,),
    "harbour": (range(len(HARBOURS)), HARBOUR_NAMES),
    "site_pips": (VERTICES,),
    "robber": (_HEXES,),
    # Each seat
    "building": (_SEATS, VERTICES),  # 1 for a settlement, and 2 for a city
    "road": (_SEATS, _EDGES),
    "pips": (_SEATS, RESOURCE_NAMES),
    **dict.fromkeys(("points", "cards", "dev_count", "knights", "road_length"), (_SEATS,)),
    **dict.fromkeys(("longest_road", "largest_army", "to_discard", "mover"), (_SEATS,)),
    # What the mover would give to each seat that is willing, and take from it
    **dict.fromkeys(("terms_give", "terms_take"), (_SEATS, RESOURCE_NAMES)),
    # The seat's own, and the table's
    **dict.fromkeys(("hand", "rate", "bank", "offer_give", "offer_take"), (RESOURCE_NAMES,)),
    **dict.fromkeys(("dev_cards", "bought", "played"), (DEV_NAMES,)),
    "phase": (PHASE_NAMES,),
    **dict.fromkeys(("seat", "turn", "deck", "rolled", "dev_played", "free_roads", "offers"), ()),
}
ROW = record_type(**{name: (np.uint8, tuple(map(len, axes))) for name, axes in _FIELDS.items()})
_VERTICES = np.array(VERTICES)
_VERTEX_PLACE = np.searchsorted(VERTICES, np.arange(VERTEX_SLOTS))
_EDGE_PLACE = np.searchsorted(EDGES, np.arange(2 * VERTEX_SLOTS))


def column_names() -> Iterator[str]:
    for name, axes in _FIELDS.items():
        yield from (".".join(map(str, (name, *labels))) for labels in product(*axes))


@jit
def begin_row(board: Board, row: Record) -> None:
    """With what stays the same for a whole game."""
    clear(row)
    for tile in range(HEXES):
        row.terrain[tile, board.terrain[tile]], row.token[tile] = 1, board.token[tile]
    for place in range(len(board.harbour)):
        row.harbour[place, board.harbour[place]] = 1
    for place in range(len(_VERTICES)):
        row.site_pips[place] = total(board.site_pips[_VERTICES[place]])


@jit
def finish_row(board: Board, seen: State, seat: int, row: Record) -> None:
    row.robber[seen.robber] = row.phase[seen.phase] = 1
    for places in range(board.players):
        _describe_seat(seen, seat_after(board, seat, places), places, row)
    _spread(seen.hand[seat], row.hand)
    _spread(seen.rates[seat], row.rate)
    _spread(seen.bank, row.bank)
    _spread(seen.offered, row.offer_give)
    _spread(seen.wanted, row.offer_take)
    _spread(seen.dev[seat], row.dev_cards)
    _spread(seen.fresh, row.bought)
    _spread(seen.played, row.played)
    row.seat, row.turn, row.deck = seat, min(seen.turn, HIGHEST), total(seen.deck)
    row.rolled, row.dev_played = seen.rolled, seen.dev_played
    row.free_roads, row.offers = seen.free_roads, seen.offers


@jit
def _describe_seat(seen: State, seat: int, places: int, row: Record) -> None:
    _mark(seen.settlements[seat], _VERTEX_PLACE, 0, 1, row.building[places])
    _mark(seen.cities[seat], _VERTEX_PLACE, 0, 2, row.building[places])
    _mark(seen.roads[seat, EAST], _EDGE_PLACE, 0, 1, row.road[places])
    _mark(seen.roads[seat, SOUTH], _EDGE_PLACE, VERTEX_SLOTS, 1, row.road[places])
    _spread(seen.pips[seat], row.pips[places])
    row.points[places], row.knights[places] = seen.points[seat], seen.knights[seat]
    row.cards[places], row.dev_count[places] = total(seen.hand[seat]), total(seen.dev[seat])
    row.road_length[places], row.to_discard[places] = seen.road_length[seat], seen.to_discard[seat]
    row.longest_road[places] = seen.road_holder == seat
    row.largest_army[places] = seen.army_holder == seat
    row.mover[places] = seen.mover == seat
    if seen.willing >> seat & 1:
        given, taken = terms_with(seen, seat)
        _spread(given, row.terms_give[places])
        _spread(taken, row.terms_take[places])


@jit
def _mark(members: int, places: Array, offset: int, value: int, cells: Array) -> None:
    while members:
        cells[places[offset + lowest_bit(members)]] = value
        members &= members - 1


@jit
def _spread(cards: Cards, cells: Array) -> None:
    for kind in range(KINDS):
        cells[kind] = count(cards, kind)
