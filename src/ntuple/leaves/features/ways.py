"""A seat's ways to the winning points: mixes of awards, settlements, cities and point cards.

They are rough plans, which ignore what the rivals do meanwhile and what new buildings produce.
Released features read them, so they never change.
"""

from typing import Any, TypeAlias

import numpy as np

from ntuple.compiler.hashing import hash_of
from ntuple.compiler.intrinsics import bit_count, either
from ntuple.compiler.jit import Record, inlined, jit
from ntuple.compiler.vectors import LANES, if_above, load, store
from ntuple.game.board import Board
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    Dev,
    count,
    total,
)
from ntuple.game.geometry import EAST, SOUTH, ends_of, neighbours, step_along
from ntuple.game.roads import extend, free_edges, network
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import (
    AWARD_POINTS,
    MAX_CITIES,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    MIN_LARGEST_ARMY,
    MIN_LONGEST_ROAD,
    State,
    all_points,
    buildings,
)
from ntuple.leaves.features.memo import entry_for

MOST_ROLLS = 150.0
_NONE = -1
_REACH = 3  # roads
_ROADS_BETWEEN_SITES = 2
_DEVS_FOR_A_POINT, _MOST_DEVS = 5, 50  # the limit keeps a cost within a bundle
_ROLLS = 36
_NEWTON_STEPS = 3
_PAID = -0.01  # a balance, in cards
_Amount: TypeAlias = Any  # a float, or a vector of them
_SALE = np.array([0, 1, 1 / 2, 1 / 3, 1 / 4])  # what a card fetches, by the bank rate


@jit
def rolls_until(state: State, seat: int, cost: Cards, held: Cards) -> float:
    """Until the mean income pays the cost, with each surplus sold at the seat's rate."""
    spare = (
        float(count(held, 0) - count(cost, 0)),
        float(count(held, 1) - count(cost, 1)),
        float(count(held, 2) - count(cost, 2)),
        float(count(held, 3) - count(cost, 3)),
        float(count(held, 4) - count(cost, 4)),
    )
    return _rolls_to_balance(state, seat, spare)


@inlined
def _rolls_to_balance(state: State, seat: int, spare: tuple[_Amount, ...]) -> _Amount:
    """`spare` is, by resource, the cards held less those needed."""
    pips, rates = state.pips[seat], state.rates[seat]
    none = rolls = spare[0] - spare[0]
    for _ in range(_NEWTON_STEPS):  # on a balance that is concave in time
        balance = slope = none
        for resource in range(KINDS):
            income = count(pips, resource) * (1 / _ROLLS)
            left = spare[resource] + rolls * income
            worth = if_above(none, left, 1.0, _SALE[count(rates, resource)])
            balance += worth * left
            slope += worth * income
        if not pips:
            return if_above(balance, _PAID, 0.0, MOST_ROLLS)
        rolls = if_above(balance, _PAID, rolls, rolls - balance / slope)
    return if_above(rolls, MOST_ROLLS, MOST_ROLLS, rolls)


@inlined
def recall_rolls_until(state: State, seat: int, cost: Cards, held: Cards, memo: Record) -> float:
    key = hash_of(state.pips[seat], cost, state.rates[seat], held)
    entry = entry_for(memo.times, key)
    if entry.key != key:
        entry.key, entry.rolls = key, rolls_until(state, seat, cost, held)
    return entry.rolls


@jit
def find_ways(board: Board, state: State, seat: int, memo: Record) -> tuple[Cards, Cards]:
    """The cost of the one that takes the fewest rolls, and of the one of the fewest cards."""
    missing = board.points_to_win - all_points(state, seat)
    standing, cities = bit_count(state.settlements[seat]), bit_count(state.cities[seat])
    sites, first_roads, space = _room(state, seat)
    award_roads, award_devs = _roads_to_award(state, seat, space), _devs_to_award(state, seat)
    free_roads = 2 * count(state.dev[seat], Dev.ROAD_BUILDING)
    sites = min(sites, max(missing, 0))
    most_roads = max(first_roads + _ROADS_BETWEEN_SITES * (sites - 1), award_roads)
    key = max(state.road_count[seat], MAX_ROADS - most_roads)  # any fewer are as good
    for byte in (missing, standing, cities, sites, first_roads, award_roads, award_devs):
        key = key << 8 | byte & 0xFF
    key = hash_of(free_roads, key, state.pips[seat], state.rates[seat])
    entry = entry_for(memo.ways, key)
    if entry.key == key:
        return entry.quickest, entry.shortest

    ways = 0
    for by_road in range(1 + (award_roads != _NONE)):
        for by_army in range(1 + (award_devs != _NONE)):
            rest = max(missing - AWARD_POINTS * (by_road + by_army), 0)
            for new in range(min(rest, sites) + 1):
                raised = min(rest - new, standing + new, MAX_CITIES - cities)
                roads = first_roads + _ROADS_BETWEEN_SITES * (new - 1) if new else 0
                roads = max(roads, by_road * award_roads)
                if standing + new - raised > MAX_SETTLEMENTS:
                    break
                if state.road_count[seat] + roads > MAX_ROADS:
                    break
                devs = max(by_army * award_devs, _DEVS_FOR_A_POINT * (rest - new - raised))
                cost = new * SETTLEMENT_COST + raised * CITY_COST + min(devs, _MOST_DEVS) * DEV_COST
                cost += max(roads - free_roads, 0) * ROAD_COST
                memo.costs[ways] = cost
                for resource in range(KINDS):
                    memo.spare[resource, ways] = -count(cost, resource)
                ways += 1
    entry.key, (entry.quickest, entry.shortest) = key, _best_ways(state, seat, memo, ways)
    return entry.quickest, entry.shortest


@jit
def _best_ways(state: State, seat: int, memo: Record, ways: int) -> tuple[Cards, Cards]:
    wood, brick, sheep, wheat, ore = (
        memo.spare[0],
        memo.spare[1],
        memo.spare[2],
        memo.spare[3],
        memo.spare[4],
    )
    for at in range(0, ways, LANES):
        spare = load(wood, at), load(brick, at), load(sheep, at), load(wheat, at), load(ore, at)
        store(memo.rolls, at, _rolls_to_balance(state, seat, spare))
    quickest = shortest = 0
    pips, least_rolls, least_cards = max(total(state.pips[seat]), 1), np.inf, np.inf
    for way in range(ways):
        cost, rolls = memo.costs[way], memo.rolls[way]
        cards = total(cost)
        shortest, least_cards = either(cards < least_cards, cost, shortest), min(cards, least_cards)
        # No way is quicker than if every card of the income were of use.
        quicker = (_ROLLS * cards <= least_rolls * pips) & (rolls < least_rolls)
        quickest, least_rolls = either(quicker, cost, quickest), either(quicker, rolls, least_rolls)
    return quickest, shortest


@jit
def _room(state: State, seat: int) -> tuple[int, int, int]:
    """How many settlements fit where no rival is nearer, the roads to the first, and how many
    vertices new roads can reach."""
    start = mine = network(state, seat)
    east, south = state.roads[seat, EAST], state.roads[seat, SOUTH]
    theirs = ends_of(state.all_roads[EAST] ^ east, state.all_roads[SOUTH] ^ south)
    open_east, open_south = free_edges(state, -1)
    free, sites, first_roads = state.open_sites, 0, 0
    for roads in range(_REACH + 1):
        if roads:
            mine = extend(state, seat, mine)
            theirs = step_along(theirs & ~buildings(state, seat), open_east, open_south) | theirs
        while mine & free:
            site = mine & free & -(mine & free)
            first_roads = first_roads if sites else roads
            sites, free = sites + 1, free & ~(site | neighbours(site))
        free &= ~theirs
    return sites, first_roads, bit_count(mine & ~start)


@jit
def _roads_to_award(state: State, seat: int, space: int) -> int:
    """If each new road adds to the longest."""
    length = MIN_LONGEST_ROAD
    for rival in range(MAX_SEATS):
        length = max(length, state.road_length[rival] + 1) if rival != seat else length
    roads = max(length - state.road_length[seat], 0)
    return _NONE if state.road_holder == seat or space < min(roads, _REACH) else roads


@jit
def _devs_to_award(state: State, seat: int) -> int:
    """If 14 in 25 are knights."""
    army = MIN_LARGEST_ARMY
    for rival in range(MAX_SEATS):
        army = max(army, state.knights[rival] + 1) if rival != seat else army
    knights = max(army - state.knights[seat] - count(state.dev[seat], Dev.KNIGHT), 0)
    devs = (25 * knights + 7) // 14
    return _NONE if state.army_holder == seat or devs > total(state.deck) else devs
