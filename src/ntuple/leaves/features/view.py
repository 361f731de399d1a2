"""What a user's score or feature may ask about a position. The class's names are public.

An error's words follow the name of the function that asked.
"""

from ntuple.compiler.jit import jit
from ntuple.compiler.opaque import contents
from ntuple.errors import UserError
from ntuple.game.board import GENERIC, Board
from ntuple.game.cards import KINDS, Resource, count, total
from ntuple.game.geometry import ALL_VERTICES, HEXES, VERTEX_SLOTS
from ntuple.game.roads import extend, network
from ntuple.game.state import MAX_ROADS, NOBODY, seat_after

WOOD, BRICK, SHEEP, WHEAT, ORE = map(int, Resource)
NO_HARBOUR = -1
FAR = 99
"""The distance to a vertex that no road can reach."""


class View:
    """The public facts of a position. The seat NOBODY has none of anything."""

    @property
    def me(self) -> int:
        """The seat that is choosing, or is scored."""
        return contents(self)[2]

    @property
    def players(self) -> int:
        board, _, _, _ = contents(self)
        return board.players

    @property
    def points_to_win(self) -> int:
        board, _, _, _ = contents(self)
        return board.points_to_win

    @property
    def turn(self) -> int:
        """Turns ended since setup, of all seats together."""
        _, state, _, _ = contents(self)
        return state.turn

    @property
    def leader(self) -> int:
        """The rival with the most public points; of equals, the one who moves soonest."""
        board, state, me, _ = contents(self)
        leader = seat_after(board, me, 1)
        for places in range(2, board.players):
            rival = seat_after(board, me, places)
            leader = rival if state.points[rival] > state.points[leader] else leader
        return leader

    def points(self, seat: int) -> int:
        """Public points: without point cards."""
        board, state, _, _ = contents(self)
        return state.points[seat] if is_seated(board, seat) else 0

    def cards(self, seat: int) -> int:
        """How many resource cards."""
        board, state, _, _ = contents(self)
        return total(state.hand[seat]) if is_seated(board, seat) else 0

    def dev_cards(self, seat: int) -> int:
        """How many unplayed development cards."""
        board, state, _, _ = contents(self)
        return total(state.dev[seat]) if is_seated(board, seat) else 0

    def knights(self, seat: int) -> int:
        """How many knights the seat has played."""
        board, state, _, _ = contents(self)
        return state.knights[seat] if is_seated(board, seat) else 0

    def road_length(self, seat: int) -> int:
        board, state, _, _ = contents(self)
        return state.road_length[seat] if is_seated(board, seat) else 0

    def production(self, seat: int, resource: int) -> int:
        """Pips of a resource, cities twice, as if there were no robber."""
        board, state, _, _ = contents(self)
        return count(state.pips[seat], known_resource(resource)) if is_seated(board, seat) else 0

    def terrain(self, tile: int) -> int:
        """A resource, or DESERT."""
        board, _, _, _ = contents(self)
        return board.terrain[known_tile(tile)]

    def pips(self, tile: int) -> int:
        """In how many of 36 rolls the hex pays."""
        board, _, _, _ = contents(self)
        return board.hex_pips[known_tile(tile)]

    def stake(self, seat: int, tile: int) -> int:
        """The cards that a hex pays a seat: one for each settlement, and two for each city."""
        board, state, _, _ = contents(self)
        return state.stake[known_tile(tile), seat] if is_seated(board, seat) else 0

    def site_pips(self, vertex: int, resource: int) -> int:
        """The pips of a resource on the hexes around a vertex."""
        board, _, _, _ = contents(self)
        return count(board.site_pips[known_vertex(vertex)], known_resource(resource))

    def harbour(self, vertex: int) -> int:
        """The resource of a 2:1 harbour, GENERIC for 3:1, or NO_HARBOUR."""
        board, _, _, _ = contents(self)
        for kind in range(GENERIC + 1):
            if board.harbour_sites[kind] >> known_vertex(vertex) & 1:
                return kind
        return NO_HARBOUR

    def is_open(self, vertex: int) -> bool:
        """Whether the distance rule allows a settlement there."""
        _, state, _, _ = contents(self)
        return state.open_sites >> known_vertex(vertex) & 1 != 0

    def distance(self, seat: int, vertex: int) -> int:
        """How many more roads the seat needs before it can build at a vertex, or FAR."""
        board, state, _, _ = contents(self)
        if is_seated(board, seat):
            reached = network(state, seat)
            for roads in range(MAX_ROADS - state.road_count[seat] + 1):
                if reached >> known_vertex(vertex) & 1:
                    return roads
                reached = extend(state, seat, reached)
        return FAR


@jit
def is_seated(board: Board, seat: int) -> bool:
    if not NOBODY <= seat < board.players:
        raise UserError("asked about a seat that is not at the table")
    return seat != NOBODY


@jit
def known_resource(resource: int) -> int:
    if not 0 <= resource < KINDS:
        raise UserError("asked about a resource that does not exist, such as DESERT")
    return resource


@jit
def known_tile(tile: int) -> int:
    if not 0 <= tile < HEXES:
        raise UserError("asked about a hex that is not on the board")
    return tile


@jit
def known_vertex(vertex: int) -> int:
    if not (0 <= vertex < VERTEX_SLOTS and ALL_VERTICES >> vertex & 1):
        raise UserError("asked about a vertex that is not on the board")
    return vertex
