"""What a feature may ask about a position. These names are public."""

from collections.abc import Set

from ntuple.compiler.bit_sets import bit_set
from ntuple.compiler.jit import Record, inlined, jit
from ntuple.compiler.opaque import contents
from ntuple.compiler.pointers import record_reader
from ntuple.errors import UserError
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Cards, Dev, count, total
from ntuple.game.geometry import (
    ALL_VERTICES,
    EAST,
    HEX_MASK,
    HEXES,
    SOUTH,
    VERTEX_HEXES,
    ends_of,
    neighbours,
    step_along,
)
from ntuple.game.roads import extend, network
from ntuple.game.state import BANK_RATE, MAX_ROADS, NOBODY, State, buildings, in_setup
from ntuple.leaves.features.memo import MEMO
from ntuple.leaves.features.prospects import find_prospects
from ntuple.leaves.features.setups import final_worth, lasting_sites
from ntuple.leaves.features.trails import longer_trails, rival_trails
from ntuple.leaves.features.view import View, is_seated, known_resource, known_tile, known_vertex
from ntuple.leaves.features.ways import find_ways, recall_rolls_until

KNIGHT, POINT, ROAD_BUILDING, YEAR_OF_PLENTY, MONOPOLY = map(int, Dev)
TILES = HEXES
Five = tuple[int, int, int, int, int]
_memo_at = record_reader(MEMO)


class SeatView(View):
    """The public facts of a position between turns, and the cards of `me`, the seat that is scored.

    A set of vertices or hexes has `for`, `len`, `in`, `|`, `&` and `-`.
    """

    # The seat's own cards

    def hand(self, resource: int) -> int:
        """How many cards of a resource `me` holds."""
        _, _, _, notes = contents(self)
        return count(notes.hand, known_resource(resource))

    def dev_hand(self, card: int) -> int:
        """How many unplayed development cards of a kind `me` holds."""
        _, state, me, _ = contents(self)
        return count(state.dev[me], _known_card(card))

    def cards(self, seat: int) -> int:
        """How many resource cards."""
        board, state, me, notes = contents(self)
        if not is_seated(board, seat):
            return 0
        return total(notes.hand if seat == me else state.hand[seat])

    # The way to the winning points

    @property
    def quickest_way(self) -> Five:
        """The cards, by resource, of the rough plan to win that takes `me` the fewest rolls."""
        return _five(_with_ways(*contents(self)).quickest)

    @property
    def shortest_way(self) -> Five:
        """The same for the plan that takes the fewest cards."""
        return _five(_with_ways(*contents(self)).shortest)

    def rolls_until(self, cost: Five, held: Five) -> float:
        """Until the mean income of `me` and these cards pay the cost, with trades at the bank."""
        _, state, me, notes = contents(self)
        return recall_rolls_until(state, me, _bundle(cost), _bundle(held), _memo_at(notes.memo))

    @property
    def prospects(self) -> tuple[int, int]:
        """The worth to `me` of the best site within three roads, and of the best three."""
        board, state, me, notes = contents(self)
        if not notes.prospects_known:
            notes.best_site, notes.best_sites = find_prospects(
                board, state, me, _memo_at(notes.memo)
            )
            notes.prospects_known = True
        return notes.best_site, notes.best_sites

    # Looking ahead

    @property
    def longer_road(self) -> tuple[int, int]:
        """The longest road of `me` after one more road from a loose end, and after two in a row."""
        _, state, me, notes = contents(self)
        return longer_trails(state, me, _memo_at(notes.memo))

    @property
    def rivals_longer_road(self) -> tuple[int, int]:
        """The most that a rival can reach in the same way, and no less than 4."""
        _, state, me, notes = contents(self)
        return rival_trails(state, me, _memo_at(notes.memo))

    @property
    def setup_worth(self) -> int:
        """What the production of `me` is expected to be worth once the setup is over; 0 then."""
        board, state, me, notes = contents(self)
        return final_worth(board, state, me, _memo_at(notes.memo)) if in_setup(state) else 0

    @property
    def lasting_sites(self) -> tuple[int, int, int]:
        """The net's inputs `lasting_site_1`, `lasting_site_2` and `coming_site`."""
        board, state, me, notes = contents(self)
        if not in_setup(state):
            return 0, 0, 0
        return lasting_sites(board, state, me, _memo_at(notes.memo))

    # The course of the game

    @property
    def mover(self) -> int:
        """The seat whose turn comes next."""
        return int(contents(self)[1].mover)

    @property
    def in_setup(self) -> bool:
        return in_setup(contents(self)[1])

    @property
    def trading(self) -> bool:
        """Whether players may trade with each other."""
        return contents(self)[0].trading

    @property
    def discard_limit(self) -> int:
        return contents(self)[0].discard_limit

    @property
    def deck(self) -> int:
        """How many development cards are left."""
        return total(contents(self)[1].deck)

    def played(self, card: int) -> int:
        """How many development cards of a kind all seats have played."""
        return count(contents(self)[1].played, _known_card(card))

    @property
    def longest_road(self) -> int:
        """The seat that holds the award, or NOBODY."""
        return int(contents(self)[1].road_holder)

    @property
    def largest_army(self) -> int:
        return int(contents(self)[1].army_holder)

    # Hexes

    @property
    def robber(self) -> int:
        """The hex that it stands on."""
        return int(contents(self)[1].robber)

    def token(self, tile: int) -> int:
        """The roll that a hex pays on, or 0 for the desert."""
        return int(contents(self)[0].token[known_tile(tile)])

    def corners(self, tile: int) -> Set[int]:
        return bit_set(HEX_MASK[known_tile(tile)])

    # Vertices

    @property
    def vertices(self) -> Set[int]:
        return bit_set(ALL_VERTICES)

    @property
    def open_sites(self) -> Set[int]:
        """Where the distance rule allows a settlement."""
        return bit_set(contents(self)[1].open_sites)

    def neighbours(self, vertex: int) -> Set[int]:
        return bit_set(neighbours(1 << known_vertex(vertex)))

    def tiles(self, vertex: int) -> Set[int]:
        """The hexes that a vertex touches."""
        return bit_set(VERTEX_HEXES[known_vertex(vertex)])

    def site_value(self, vertex: int) -> int:
        """All pips around a vertex, and one more for a harbour; 15 at most."""
        return int(contents(self)[0].site_value[known_vertex(vertex)])

    def owner(self, vertex: int) -> int:
        """The seat with a settlement or a city there, or NOBODY."""
        board, state, _, _ = contents(self)
        for seat in range(board.players):
            if buildings(state, seat) >> known_vertex(vertex) & 1:
                return seat
        return NOBODY

    def settlements(self, seat: int) -> Set[int]:
        board, state, _, _ = contents(self)
        return bit_set(state.settlements[seat] if is_seated(board, seat) else 0)

    def cities(self, seat: int) -> Set[int]:
        board, state, _, _ = contents(self)
        return bit_set(state.cities[seat] if is_seated(board, seat) else 0)

    def rate(self, seat: int, resource: int) -> int:
        """How many cards of a resource the seat pays the bank for one."""
        board, state, _, _ = contents(self)
        if not is_seated(board, seat):
            return BANK_RATE
        return count(state.rates[seat], known_resource(resource))

    # Edges

    def road_owner(self, vertex: int, neighbour: int) -> int:
        """The seat with a road between two vertices, or NOBODY."""
        board, state, _, _ = contents(self)
        for seat in range(board.players):
            east, south = state.roads[seat, EAST], state.roads[seat, SOUTH]
            if step_along(1 << known_vertex(vertex), east, south) >> known_vertex(neighbour) & 1:
                return seat
        return NOBODY

    def roads(self, seat: int) -> int:
        """How many are on the board."""
        board, state, _, _ = contents(self)
        return state.road_count[seat] if is_seated(board, seat) else 0

    def road_vertices(self, seat: int) -> Set[int]:
        """Those that the seat's roads touch."""
        board, state, _, _ = contents(self)
        if not is_seated(board, seat):
            return bit_set(0)
        return bit_set(ends_of(state.roads[seat, EAST], state.roads[seat, SOUTH]))

    def reach(self, seat: int, roads: int) -> Set[int]:
        """The vertices that so many more roads, or fewer, would let the seat build from."""
        board, state, _, _ = contents(self)
        if not is_seated(board, seat) or roads < 0:
            return bit_set(0)
        reached = network(state, seat)
        for _road in range(min(roads, MAX_ROADS)):
            reached = extend(state, seat, reached)
        return bit_set(reached)


@inlined
def _with_ways(board: Board, state: State, seat: int, notes: Record) -> Record:
    if not notes.ways_known:
        notes.quickest, notes.shortest = find_ways(board, state, seat, _memo_at(notes.memo))
        notes.ways_known = True
    return notes


@jit
def _five(cards: Cards) -> Five:
    return count(cards, 0), count(cards, 1), count(cards, 2), count(cards, 3), count(cards, 4)


@jit
def _bundle(counts: Five) -> Cards:
    wood, brick, sheep, wheat, ore = counts
    if (wood | brick | sheep | wheat | ore) >> 8:
        raise UserError("gave a number of cards that is not from 0 to 255")
    return wood | brick << 8 | sheep << 16 | wheat << 24 | ore << 32


@jit
def _known_card(card: int) -> int:
    if not 0 <= card < KINDS:
        raise UserError("asked about a development card that does not exist")
    return card
