"""Putting pieces on the board, with the running totals and awards that follow. Nothing is paid."""

from ntuple.compiler.intrinsics import bit_count, lowest_bit
from ntuple.compiler.jit import jit
from ntuple.game.board import GENERIC, Board
from ntuple.game.cards import KINDS, one
from ntuple.game.geometry import EAST, SOUTH, VERTEX_HEXES, edge_bits, neighbours, step_along
from ntuple.game.roads import measure_road
from ntuple.game.state import (
    AWARD_POINTS,
    BANK_RATE,
    MIN_LARGEST_ARMY,
    MIN_LONGEST_ROAD,
    NOBODY,
    State,
    buildings,
)

GENERIC_RATE, SPECIAL_RATE = 3, 2


@jit
def place_road(board: Board, state: State, seat: int, edge: int) -> None:
    east, south = edge_bits(edge)
    state.roads[seat, EAST] |= east
    state.roads[seat, SOUTH] |= south
    state.all_roads[EAST] |= east
    state.all_roads[SOUTH] |= south
    state.road_count[seat] += 1
    state.road_length[seat] = measure_road(state, seat)
    _award_longest_road(board, state)


@jit
def place_settlement(board: Board, state: State, seat: int, vertex: int) -> None:
    site = 1 << vertex
    state.settlements[seat] |= site
    state.occupied |= site
    state.open_sites &= ~(site | neighbours(site))
    _add_production(board, state, seat, vertex)

    own = buildings(state, seat)
    usual = GENERIC_RATE if own & board.harbour_sites[GENERIC] else BANK_RATE
    state.rates[seat] = 0
    for resource in range(KINDS):
        rate = SPECIAL_RATE if own & board.harbour_sites[resource] else usual
        state.rates[seat] += rate * one(resource)

    for rival in range(board.players):
        joined = step_along(site, state.roads[rival, EAST], state.roads[rival, SOUTH])
        if rival != seat and bit_count(joined) > 1:
            state.road_length[rival] = measure_road(state, rival)
            _award_longest_road(board, state)


@jit
def place_city(board: Board, state: State, seat: int, vertex: int) -> None:
    state.settlements[seat] &= ~(1 << vertex)
    state.cities[seat] |= 1 << vertex
    _add_production(board, state, seat, vertex)


@jit
def add_knight(state: State, seat: int) -> None:
    state.knights[seat] += 1
    holder = state.army_holder
    to_beat = MIN_LARGEST_ARMY - 1 if holder == NOBODY else state.knights[holder]
    if state.knights[seat] > to_beat:
        _move_award(state, holder, seat)
        state.army_holder = seat


@jit
def _add_production(board: Board, state: State, seat: int, vertex: int) -> None:
    state.points[seat] += 1
    state.pips[seat] += board.site_pips[vertex]
    tiles = VERTEX_HEXES[vertex]
    while tiles:
        state.stake[lowest_bit(tiles), seat] += 1
        tiles &= tiles - 1


@jit
def _award_longest_road(board: Board, state: State) -> None:
    """A holder who ties keeps the card. Anyone else must be alone in front."""
    longest, leader = MIN_LONGEST_ROAD - 1, NOBODY
    for seat in range(board.players):
        if state.road_length[seat] > longest:
            longest, leader = state.road_length[seat], seat
        elif state.road_length[seat] == longest:
            leader = NOBODY
    holder = state.road_holder
    if holder == NOBODY or state.road_length[holder] < max(longest, MIN_LONGEST_ROAD):
        _move_award(state, holder, leader)
        state.road_holder = leader


@jit
def _move_award(state: State, loser: int, gainer: int) -> None:
    if loser != NOBODY:
        state.points[loser] -= AWARD_POINTS
    if gainer != NOBODY:
        state.points[gainer] += AWARD_POINTS
