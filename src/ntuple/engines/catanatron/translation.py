"""Catanatron's board, actions and state in our terms. Seats count in its order of play."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ntuple.engines.catanatron.engine import Game, Step, TheirAction, rules_of
from ntuple.errors import UserError
from ntuple.game.actions import NO_VICTIM, Action, Kind, action, bundle, with_outcome
from ntuple.game.board import DESERT, GENERIC, Board, blank_board, index_board
from ntuple.game.cards import KINDS, Cards, Dev, Resource, pack
from ntuple.game.geometry import (
    EDGE_ENDS,
    HARBOUR_EDGES,
    HEX_CENTRE,
    HEX_CORNERS,
    HEXES,
    VERTEX_SLOTS,
    edge_between,
)
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import NOBODY, Phase

_RESOURCES = [resource.name for resource in Resource]
_DEVS = ["VICTORY_POINT" if card == Dev.POINT else card.name for card in Dev]
_CORNERS = ["NORTH", "NORTHEAST", "SOUTHEAST", "SOUTH", "SOUTHWEST", "NORTHWEST"]
_KINDS = {
    "END_TURN": Kind.END_TURN,
    "ROLL": Kind.ROLL,
    "BUILD_ROAD": Kind.ROAD,
    "BUILD_SETTLEMENT": Kind.SETTLEMENT,
    "BUILD_CITY": Kind.CITY,
    "BUY_DEVELOPMENT_CARD": Kind.BUY_DEV,
    "PLAY_KNIGHT_CARD": Kind.KNIGHT,
    "PLAY_ROAD_BUILDING": Kind.ROAD_BUILDING,
    "PLAY_YEAR_OF_PLENTY": Kind.YEAR_OF_PLENTY,
    "PLAY_MONOPOLY": Kind.MONOPOLY,
    "MOVE_ROBBER": Kind.ROBBER,
    "DISCARD_RESOURCE": Kind.DISCARD,
    "MARITIME_TRADE": Kind.BANK_TRADE,
    "OFFER_TRADE": Kind.OFFER,
    "ACCEPT_TRADE": Kind.ACCEPT,
    "REJECT_TRADE": Kind.DECLINE,
    "CONFIRM_TRADE": Kind.CONFIRM,
    "CANCEL_TRADE": Kind.WITHDRAW,
}
_PHASES = {
    "BUILD_INITIAL_SETTLEMENT": Phase.SETUP_SETTLEMENT,
    "BUILD_INITIAL_ROAD": Phase.SETUP_ROAD,
    "DISCARD": Phase.DISCARD,
    "MOVE_ROBBER": Phase.ROBBER,
}


def is_trade(theirs: TheirAction) -> bool:
    """Whether it is a step of a trade between players."""
    return _KINDS.get(theirs.action_type.name, 0) >= Kind.OFFER


def is_random_discard(theirs: TheirAction) -> bool:
    """Release 3.2.1 discards half a hand at once, and picks the cards itself."""
    return theirs.action_type.name == "DISCARD"


class Translator:
    """For one game of Catanatron's."""

    def __init__(self, game: Game) -> None:
        self.seat: dict[Any, int] = dict(game.state.color_to_index)
        tiles = game.state.board.map.land_tiles
        if len(tiles) != HEXES:
            raise UserError(f"This Catanatron map has {len(tiles)} hexes; only the base map works.")
        self._hex = {coordinate: _hex_at(*coordinate) for coordinate in tiles}
        self._vertex = {
            node: int(HEX_CORNERS[self._hex[coordinate], _CORNERS.index(corner.name)])
            for coordinate, tile in tiles.items()
            for corner, node in tile.nodes.items()
        }
        self.rules = rules_of(game)
        self.board = self._board(game)

    def action(self, theirs: TheirAction) -> Action:
        name, value = theirs.action_type.name, theirs.value
        if name not in _KINDS:
            raise UserError(f"Catanatron's action {name} is not supported.")
        kind, first, second = _KINDS[name], 0, 0
        if kind == Kind.ROAD:
            first = self._edge(value)
        elif kind in (Kind.SETTLEMENT, Kind.CITY):
            first = self._vertex[value]
        elif kind in (Kind.MONOPOLY, Kind.DISCARD):
            first = _RESOURCES.index(value)
        elif kind == Kind.YEAR_OF_PLENTY:
            first = bundle(_cards(value, _RESOURCES))
        elif kind == Kind.BANK_TRADE:
            first, second = (bundle(_cards(side, _RESOURCES)) for side in (value[:-1], value[-1:]))
        elif kind == Kind.ROBBER:
            first, second = self._hex[value[0]], self.seat.get(value[1], NO_VICTIM)
        elif kind == Kind.OFFER:
            first, second = bundle(pack(value[:KINDS])), bundle(pack(value[KINDS:]))
        elif kind == Kind.CONFIRM:
            first = self.seat[value[-1]]
        return action(int(kind), first, second)

    def moves(self, step: Step) -> list[Action]:
        """One move, except for a random discard, which is one for each card."""
        if is_random_discard(step.action):
            return [action(int(Kind.DISCARD), _RESOURCES.index(card), 0) for card in step.result]
        kind, outcome = _KINDS.get(step.action.action_type.name), 0
        if kind == Kind.ROLL:
            outcome = sum(step.result)
        elif kind == Kind.BUY_DEV:
            outcome = _DEVS.index(step.result)
        elif kind == Kind.ROBBER and step.result is not None:
            outcome = _RESOURCES.index(step.result)
        return [with_outcome(self.action(step.action), outcome)]

    def fields(self, game: Game) -> dict[str, Any]:
        """Each field of our state that Catanatron also keeps, as Python integers and lists.

        An open offer is left out: the state is as it was before it.
        """
        theirs, seats = game.state, range(MAX_SEATS)

        def column(key: str) -> list[int]:
            return [int(theirs.player_state.get(f"P{seat}_{key}", 0)) for seat in seats]

        def bundles(pattern: str, names: list[str]) -> list[Cards]:
            columns = [column(pattern.format(name)) for name in names]
            return [pack(counts) for counts in zip(*columns, strict=True)]

        def holder(key: str) -> int:
            return column(key).index(1) if any(column(key)) else NOBODY

        mover, winner = theirs.current_turn_index, self.seat.get(game.winning_color(), NOBODY)
        rolled = bool(column("HAS_ROLLED")[mover])
        trading = getattr(theirs, "is_resolving_trade", False)
        return {
            **self._pieces(theirs.board),
            "hand": bundles("{}_IN_HAND", _RESOURCES),
            "bank": pack(theirs.resource_freqdeck),
            "dev": bundles("{}_IN_HAND", _DEVS),
            "deck": _cards(theirs.development_listdeck, _DEVS),
            "played": sum(bundles("PLAYED_{}", _DEVS)),
            "points": column("VICTORY_POINTS"),
            "knights": column("PLAYED_KNIGHT"),
            "road_holder": holder("HAS_ROAD"),
            "army_holder": holder("HAS_ARMY"),
            "phase": int(_phase(theirs, rolled) if winner == NOBODY else Phase.OVER),
            "mover": mover,
            "actor": mover if trading else theirs.current_player_index,
            "winner": winner,
            "rolled": rolled,
            "dev_played": bool(column("HAS_PLAYED_DEVELOPMENT_CARD_IN_TURN")[mover]),
            # Release 3.2.1 leaves a count behind when the second road has no place.
            "free_roads": theirs.free_roads_available if theirs.is_road_building else 0,
        }

    def _pieces(self, board: Any) -> dict[str, Any]:
        sites = {"SETTLEMENT": [0] * MAX_SEATS, "CITY": [0] * MAX_SEATS}
        for node, (colour, building) in board.buildings.items():
            sites[building][self.seat[colour]] |= 1 << self._vertex[node]
        roads = [[0, 0] for _ in range(MAX_SEATS)]
        for ends, colour in board.roads.items():
            direction, vertex = divmod(self._edge(ends), VERTEX_SLOTS)
            roads[self.seat[colour]][direction] |= 1 << vertex
        lengths = [0] * MAX_SEATS
        for colour, length in board.road_lengths.items():
            lengths[self.seat[colour]] = length
        return {
            "settlements": sites["SETTLEMENT"],
            "cities": sites["CITY"],
            "roads": roads,
            "road_length": lengths,
            "robber": self._hex[board.robber_coordinate],
        }

    def _edge(self, ends: tuple[int, int]) -> int:
        return edge_between(self._vertex[ends[0]], self._vertex[ends[1]])

    def _board(self, game: Game) -> Board:
        board, their_map = blank_board(self.rules), game.state.board.map
        for coordinate, tile in their_map.land_tiles.items():
            terrain = DESERT if tile.resource is None else _RESOURCES.index(tile.resource)
            board.terrain[self._hex[coordinate]] = terrain
            board.token[self._hex[coordinate]] = tile.number or 0
        harbour_at = {
            self._vertex[node]: GENERIC if resource is None else _RESOURCES.index(resource)
            for resource, nodes in their_map.port_nodes.items()
            for node in nodes
        }
        if set(harbour_at) != {end for edge in HARBOUR_EDGES for end in EDGE_ENDS[edge]}:
            raise UserError("This Catanatron map's harbours do not lie as the base game's do.")
        board.harbour[:] = [harbour_at[EDGE_ENDS[edge][0]] for edge in HARBOUR_EDGES]
        index_board(board)
        return board


def _hex_at(x: int, _: int, z: int) -> int:
    """From cube coordinates, in which x grows to the east and z to the south."""
    centre = complex(math.sqrt(3) * (x + z / 2), -1.5 * z)
    return int(np.abs(np.array(HEX_CENTRE) - centre).argmin())


def _cards(cards: Iterable[str | None], names: list[str]) -> Cards:
    listed = list(cards)
    return pack(listed.count(name) for name in names)


def _phase(theirs: Any, rolled: bool) -> Phase:
    if theirs.current_prompt.name in _PHASES:
        return _PHASES[theirs.current_prompt.name]
    if theirs.is_road_building:
        return Phase.FREE_ROAD
    return Phase.MAIN if rolled else Phase.BEFORE_ROLL
