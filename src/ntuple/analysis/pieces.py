"""Putting a position's pieces on the board, by the rules that say where they can stand."""

from typing import Any

from ntuple.analysis.position import AWARDS
from ntuple.analysis.position_schema import Position, Seat
from ntuple.errors import UserError
from ntuple.game.board import Board
from ntuple.game.geometry import EDGE_ENDS, VERTICES
from ntuple.game.pieces import place_city, place_road, place_settlement
from ntuple.game.state import (
    AWARD_POINTS,
    MAX_CITIES,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    MIN_LARGEST_ARMY,
    MIN_LONGEST_ROAD,
    NOBODY,
    Phase,
    State,
    in_setup,
)

_EDGES = {ends: edge for edge, ends in EDGE_ENDS.items()}
_OPENING_SETTLEMENTS = 2
_RACES = {
    "longest_road": ("road_length", MIN_LONGEST_ROAD),
    "largest_army": ("knights", MIN_LARGEST_ARMY),
}


class BrokenRule(UserError):
    """`where` may name a `seat`, a `key` of the position with the values that are `allowed`, and
    `places` on the board, each a `tile`, a `vertex`, a road's `ends` or a `harbour`."""

    rule: str
    where: dict[str, Any]


def require(holds: object, otherwise: str, **where: Any) -> None:
    if not holds:
        broken = BrokenRule(f"This position cannot be played: {otherwise}.")
        broken.rule, broken.where = otherwise, where
        raise broken


def place_pieces(position: Position, board: Board, state: State) -> None:
    """Buildings come first, so that each road is measured with those that cut it."""
    for number, seat in enumerate(position.seats):
        limits = {"settlements": MAX_SETTLEMENTS, "cities": MAX_CITIES, "roads": MAX_ROADS}
        for name, most in limits.items():
            placed = len(getattr(seat, name))
            too_many = f"seat {number} has {placed} {name}, and may have only {most}"
            require(placed <= most, too_many, seat=number)
        for vertex in seat.settlements + seat.cities:
            require(vertex in VERTICES, f"seat {number} builds on {vertex}, which is no vertex")
            there = [{"vertex": vertex}]
            taken_twice = f"vertex {vertex} has two buildings"
            require(not state["occupied"] >> vertex & 1, taken_twice, places=there)
            too_close = f"vertex {vertex} is next to another building, against the distance rule"
            require(state["open_sites"] >> vertex & 1, too_close, places=there)
            place_settlement(board, state, number, vertex)
        for vertex in seat.cities:
            place_city(board, state, number, vertex)
    taken = set()
    for number, seat in enumerate(position.seats):
        for road in seat.roads:
            edge = _EDGES.get((min(road), max(road)), NOBODY)
            require(
                edge != NOBODY, f"the road {list(road)} does not join two neighbouring vertices"
            )
            require(
                edge not in taken, f"the edge {list(road)} has two roads", places=[{"ends": road}]
            )
            taken.add(edge)
            place_road(board, state, number, edge)
        _check_joined(seat, number, state)


def _check_joined(seat: Seat, number: int, state: State) -> None:
    sites = {*seat.settlements, *seat.cities}
    enough = in_setup(state) or len(sites) >= _OPENING_SETTLEMENTS
    require(enough, f"seat {number} must have at least the two buildings of its setup", seat=number)
    bare = sorted(sites.difference(*seat.roads))
    if state["phase"] == Phase.SETUP_ROAD and number == state["mover"]:
        require(bare, "in the phase setup_road, one of the mover's settlements has no road yet")
        state["last_settlement"] = bare.pop()
    for vertex in bare:
        roadless = f"seat {number} has no road to its building on vertex {vertex}"
        require(False, roadless, places=[{"vertex": vertex}])
    # A rival may have built on a road since, so its buildings do not part the network.
    for _ in seat.roads:
        sites.update(*(road for road in seat.roads if sites.intersection(road)))
    for road in seat.roads:
        stray = f"the road {list(road)} leads to no building of seat {number}"
        require(road[0] in sites, stray, places=[{"ends": road}])


def give_awards(position: Position, state: State) -> None:
    """Who holds an award among equals depends on the past, so the position has to say."""
    for award, (field, least) in _RACES.items():
        sizes, holder = state[field][: len(position.seats)].tolist(), getattr(position, award)
        leaders = [seat for seat, size in enumerate(sizes) if size == max(*sizes, least)]
        # A cut can leave two equal roads, neither of which ever held the award.
        vacant = not leaders or (award == "longest_road" and len(leaders) > 1)
        allowed = [*leaders, None] if vacant else leaders
        require(
            holder in allowed,
            f"{award} takes the most and at least {least}, and the seats have {sizes}, "
            f"so it must be {' or '.join(map(str, allowed))}",
            key=award,
            allowed=allowed,
        )
        if (placed := state[AWARDS[award]]) != NOBODY:
            state["points"][placed] -= AWARD_POINTS
        state[AWARDS[award]] = NOBODY if holder is None else holder
        if holder is not None:
            state["points"][holder] += AWARD_POINTS
