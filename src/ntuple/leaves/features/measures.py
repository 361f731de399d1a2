"""Small integers that describe one seat. Every leaf takes them all, in one fast pass.

A new feature needs no measure: see `catalogue.py`.
A released measure never changes its meaning: leaf files depend on it.
"""

import numpy as np

from ntuple.compiler.intrinsics import bit_count
from ntuple.compiler.jit import Array, Code, Record, inlined, jit, record_type
from ntuple.game.board import DESERT, GENERIC, Board, best_sites
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    Dev,
    Resource,
    count,
    excess,
    total,
)
from ntuple.game.geometry import EAST, EAST_EDGES, HEX_MASK, HEXES, SOUTH, SOUTH_EDGES, step_along
from ntuple.game.pieces import GENERIC_RATE, SPECIAL_RATE
from ntuple.game.roads import extend, network
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import (
    NOBODY,
    State,
    all_points,
    in_setup,
    setup_placements,
)

MEASURE_SLOTS = 64
LEVELS = 64
"""A measure lies from 0 to LEVELS - 1."""
HAND_LEVELS = 20
EVEN = 8
"""What a gap measures when the seat is level with its best rival."""
SETUP_STAGES = 2 * MAX_SEATS
FAR = 3
"""The distance of a site that two roads do not reach."""


class Measure(Code):
    """Where a name stands for five measures, it is the first, and the others follow in order."""

    POINTS = 0
    RIVAL_POINTS = 1
    TOP_POINTS = 2
    WAIT = 3
    STAGE = 4
    DECK = 5
    SETTLEMENTS = 6
    CITIES = 7
    ROADS = 8
    ROAD_LENGTH = 9
    ROAD_GAP = 10
    LONGEST_ROAD = 11
    KNIGHTS = 12
    ARMY_GAP = 13
    ARMY_OUTLOOK = 14
    LARGEST_ARMY = 15
    PIPS = 16  # by resource
    RATE = 21  # by resource
    DEV = 26  # by development card
    TOTAL_PIPS = 31
    BLOCKED_PIPS = 32
    BLOCKED_RESOURCE = 33
    SITE_0 = 34
    SITE_1 = 35
    SITE_2 = 36
    SITES_0 = 37
    SITES_1 = 38
    SITES_2 = 39
    SAFE_SITE_0 = 40
    SAFE_SITE_1 = 41
    CITY_SITE = 42
    NEW_RESOURCE = 43
    SPECIAL_HARBOUR = 44
    GENERIC_HARBOUR = 45
    NUMBERS = 46
    EXPOSURE = 47
    ROAD_ENDS = 48
    VARIETY = 49
    CITY_PIPS = 50
    ROAD_PIPS = 51
    DEV_PIPS = 52
    HARBOUR_PIPS = 53
    DEVS = 54
    TRADING = 55


class HandMeasure(Code):
    CARDS = 0  # by resource
    TOTAL_CARDS = 5
    CITY_NEED = 6
    SETTLEMENT_NEED = 7
    DEV_NEED = 8
    ROAD_NEED = 9


HAND_MEASURES = 10
NEED_COSTS = {
    HandMeasure.CITY_NEED: CITY_COST,
    HandMeasure.SETTLEMENT_NEED: SETTLEMENT_COST,
    HandMeasure.DEV_NEED: DEV_COST,
    HandMeasure.ROAD_NEED: ROAD_COST,
}

GAUGE = record_type(
    values=(np.int8, MEASURE_SLOTS),
    # What the measures of production were last taken from: they seldom change.
    board=np.int64,
    settlements=np.int64,
    cities=np.int64,
    lacking_sites=np.int64,  # vertices with a resource that the seat does not produce
    # And those of sites: the open ones within 0, 1 and 2 roads, and the uncontested within 1
    sites=(np.int64, 4),
)


@jit
def measure_seat(board: Board, state: State, seat: int, gauge: Record) -> None:
    """Bring `gauge.values` up to date with the position."""
    if (
        gauge.settlements != state.settlements[seat]
        or gauge.cities != state.cities[seat]
        or gauge.board != board.key
    ):
        _measure_production(board, state, seat, gauge)
    values = gauge.values
    _measure_standing(board, state, seat, values)
    _measure_reach(board, state, seat, gauge)

    blocked = state.stake[state.robber, seat] * board.hex_pips[state.robber]
    values[Measure.BLOCKED_PIPS] = blocked
    values[Measure.BLOCKED_RESOURCE] = board.terrain[state.robber] if blocked else DESERT
    for card in range(KINDS):
        values[Measure.DEV + card] = count(state.dev[seat], card)
    values[Measure.DEVS] = total(state.dev[seat]) - count(state.dev[seat], Dev.POINT)
    values[Measure.DECK] = total(state.deck)
    values[Measure.TRADING] = board.trading

    wait = seat - state.mover
    values[Measure.WAIT] = wait + board.players if wait < 0 else wait
    stage = setup_placements(state) if in_setup(state) else SETUP_STAGES + state.turn // MAX_SEATS
    values[Measure.STAGE] = min(stage, LEVELS - 1)


@jit
def measure_hand(hand: Cards) -> tuple[int, ...]:
    """The measures in HandMeasure."""
    return (
        min(count(hand, Resource.WOOD), HAND_LEVELS - 1),
        min(count(hand, Resource.BRICK), HAND_LEVELS - 1),
        min(count(hand, Resource.SHEEP), HAND_LEVELS - 1),
        min(count(hand, Resource.WHEAT), HAND_LEVELS - 1),
        min(count(hand, Resource.ORE), HAND_LEVELS - 1),
        min(total(hand), HAND_LEVELS - 1),
        total(excess(CITY_COST, hand)),
        total(excess(SETTLEMENT_COST, hand)),
        total(excess(DEV_COST, hand)),
        total(excess(ROAD_COST, hand)),
    )


@jit
def _gap(own: int, rival: int) -> int:
    return min(max(own - rival + EVEN, 0), 2 * EVEN)


@jit
def _holder(holder: int, seat: int) -> int:
    """0 for nobody, 1 for a rival, 2 for this seat."""
    return (holder != NOBODY) + (holder == seat)


@inlined
def _measure_standing(board: Board, state: State, seat: int, values: Array) -> None:
    points = road = army = outlook = 0
    for rival in range(MAX_SEATS):
        counts = rival != seat
        points = max(points, counts * state.points[rival])
        road = max(road, counts * state.road_length[rival])
        army = max(army, counts * state.knights[rival])
        # About half of a rival's face-down cards are knights.
        outlook = max(outlook, counts * (state.knights[rival] + (total(state.dev[rival]) + 1) // 2))
    values[Measure.POINTS] = all_points(state, seat)
    values[Measure.RIVAL_POINTS] = points
    values[Measure.TOP_POINTS] = max(points, all_points(state, seat))
    values[Measure.ROADS] = state.road_count[seat]
    values[Measure.ROAD_LENGTH] = state.road_length[seat]
    values[Measure.ROAD_GAP] = _gap(state.road_length[seat], road)
    values[Measure.LONGEST_ROAD] = _holder(state.road_holder, seat)
    values[Measure.KNIGHTS] = state.knights[seat]
    values[Measure.ARMY_GAP] = _gap(state.knights[seat], army)
    knights = state.knights[seat] + count(state.dev[seat], Dev.KNIGHT)
    values[Measure.ARMY_OUTLOOK] = _gap(knights, outlook)
    values[Measure.LARGEST_ARMY] = _holder(state.army_holder, seat)


@jit
def _distance(sites: int, within_0: int, within_1: int, within_2: int) -> int:
    return FAR - (sites & within_0 != 0) - (sites & within_1 != 0) - (sites & within_2 != 0)


@inlined
def _measure_reach(board: Board, state: State, seat: int, gauge: Record) -> None:
    reached = network(state, seat)
    one_road = extend(state, seat, reached)
    within_0 = reached & state.open_sites
    within_1 = one_road & state.open_sites
    within_2 = extend(state, seat, one_road) & state.open_sites

    # A site is contested if one more road takes a rival to it, or their roads reach a neighbour.
    east, south = state.roads[seat, EAST], state.roads[seat, SOUTH]
    theirs = step_along(-1, state.all_roads[EAST] ^ east, state.all_roads[SOUTH] ^ south)
    safe = within_1 & ~extend(state, seat, theirs & ~state.occupied)

    # The loose ends of the seat's roads from which a road can still be built.
    odd = east ^ east << 1 ^ step_along(-1, 0, south)
    onward = step_along(
        -1, EAST_EDGES & ~state.all_roads[EAST], SOUTH_EDGES & ~state.all_roads[SOUTH]
    )
    gauge.values[Measure.ROAD_ENDS] = bit_count(odd & reached & onward)

    sites = gauge.sites
    if sites[0] ^ within_0 | sites[1] ^ within_1 | sites[2] ^ within_2 | sites[3] ^ safe:
        sites[0], sites[1], sites[2], sites[3] = within_0, within_1, within_2, safe
        _measure_sites(board, gauge)


@jit
def _measure_sites(board: Board, gauge: Record) -> None:
    values, (within_0, within_1, within_2, safe) = gauge.values, gauge.sites
    values[Measure.SITE_0] = best_sites(board, within_0)[0]
    values[Measure.SITE_1] = best_sites(board, within_1 & ~within_0)[0]
    values[Measure.SITE_2] = best_sites(board, within_2 & ~within_1)[0]
    values[Measure.SITES_0] = bit_count(within_0)
    values[Measure.SITES_1] = bit_count(within_1)
    values[Measure.SITES_2] = bit_count(within_2)
    values[Measure.SAFE_SITE_0] = best_sites(board, within_0 & safe)[0]
    values[Measure.SAFE_SITE_1] = best_sites(board, safe & ~within_0)[0]

    values[Measure.NEW_RESOURCE] = _distance(gauge.lacking_sites, within_0, within_1, within_2)
    generic = board.harbour_sites[GENERIC]
    values[Measure.GENERIC_HARBOUR] = (
        FAR + 1
        if generic & (gauge.settlements | gauge.cities)
        else _distance(generic, within_0, within_1, within_2)
    )
    special = 0
    for resource in range(KINDS):
        near = board.harbour_sites[resource] & within_1 != 0
        special = max(special, near * values[Measure.PIPS + resource])
    values[Measure.SPECIAL_HARBOUR] = special


@jit
def _measure_production(board: Board, state: State, seat: int, gauge: Record) -> None:
    values, pips = gauge.values, state.pips[seat]
    gauge.board = board.key
    gauge.settlements, gauge.cities = state.settlements[seat], state.cities[seat]
    values[Measure.SETTLEMENTS] = bit_count(gauge.settlements)
    values[Measure.CITIES] = bit_count(gauge.cities)
    values[Measure.CITY_SITE] = best_sites(board, gauge.settlements)[0]
    values[Measure.TOTAL_PIPS] = min(total(pips) // 2, LEVELS - 1)

    variety = traded = 0
    for resource in range(KINDS):
        made, rate = count(pips, resource), count(state.rates[seat], resource)
        values[Measure.PIPS + resource] = min(made, LEVELS - 1)
        values[Measure.RATE + resource] = rate - SPECIAL_RATE
        variety += made > 0
        traded += made * (3 if rate == SPECIAL_RATE else rate == GENERIC_RATE)
    values[Measure.VARIETY] = variety
    values[Measure.HARBOUR_PIPS] = min(traded // 3, LEVELS - 1)
    wood, brick, sheep, wheat, ore = values[Measure.PIPS : Measure.PIPS + KINDS]
    values[Measure.CITY_PIPS] = min(3 * wheat // 2, ore, LEVELS - 1)
    values[Measure.ROAD_PIPS] = min(wood, brick, LEVELS - 1)
    values[Measure.DEV_PIPS] = min(sheep, wheat, ore, LEVELS - 1)

    tokens = exposure = lacking = 0
    for tile in range(HEXES):
        paid = state.stake[tile, seat] * board.hex_pips[tile]
        tokens |= (paid > 0) << board.token[tile]
        exposure = max(exposure, paid)
        new = (board.terrain[tile] != DESERT) & (count(pips, board.terrain[tile]) == 0)
        lacking |= HEX_MASK[tile] if new else 0
    values[Measure.NUMBERS] = bit_count(tokens)
    values[Measure.EXPOSURE] = exposure
    gauge.lacking_sites, gauge.sites[0] = lacking, -1  # sites are measured against production
