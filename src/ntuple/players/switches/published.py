"""The switches of the Settlerust containment study. Each changes a shortlist and nothing else."""

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, first_of
from ntuple.game.board import Board, best_sites
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    count,
    excess,
    total,
)
from ntuple.game.geometry import EAST, EAST_EDGES, SOUTH, SOUTH_EDGES, edge_bits, step_along
from ntuple.game.legal import city_places, settlement_places
from ntuple.game.roads import network, rival_buildings, road_places
from ntuple.game.state import State
from ntuple.players.relations import leader_of

OTHERS_PIP_SHARE = 0.1
NEED_WEIGHT = 2.8
THREAT_PIP_WEIGHT, THREATENING = 2.0, 0.5
BLOCKING_SHARE = 0.5
SITE_REACH = 3  # roads


@jit
def weigh_leader(board: Board, state: State, terms: Record) -> None:
    leader = leader_of(board, state, terms.seat)
    for rival in range(board.players):
        if rival != leader:
            terms.pip_scale[rival] *= OTHERS_PIP_SHARE


@jit
def lacking_cards(state: State, seat: int) -> Cards:
    """All that is missing from the builds that the seat is fewest cards short of."""
    east, south = road_places(state, seat)
    builds = (
        (CITY_COST, city_places(state, seat)),
        (SETTLEMENT_COST, settlement_places(state, seat)),
        (DEV_COST, state.deck),
        (ROAD_COST, east | south),
    )
    nearest, lacking = total(CITY_COST) + 1, 0
    for cost, places in builds:
        missing = excess(cost, state.hand[seat])
        if places and 0 < total(missing) <= nearest:
            lacking = missing + (lacking if total(missing) == nearest else 0)
            nearest = total(missing)
    return lacking


@jit
def most_lacked(state: State, seat: int) -> int:
    """Of resources that the seat lacks equally, the one that it produces least."""
    lacking, lacked = lacking_cards(state, seat), 0
    for resource in range(1, KINDS):
        more = count(lacking, resource) - count(lacking, lacked)
        scarcer = count(state.pips[seat], resource) < count(state.pips[seat], lacked)
        if more > 0 or (more == 0 and scarcer):
            lacked = resource
    return lacked


@jit
def weigh_need(board: Board, state: State, terms: Record) -> None:
    lacked = most_lacked(state, terms.seat)
    for rival in range(board.players):
        share = terms.expected.cards[rival, lacked] / max(total(state.hand[rival]), 1)
        terms.hand_term[rival] = NEED_WEIGHT * share


@jit
def _reach(state: State, seat: int, east: int, south: int) -> tuple[int, int, int, int]:
    """The open sites within 0 to SITE_REACH roads of a seat, were these edges taken too."""
    east = EAST_EDGES & ~state.all_roads[EAST] & ~east
    south = SOUTH_EDGES & ~state.all_roads[SOUTH] & ~south
    passable, sites = ~rival_buildings(state, seat), state.open_sites
    within_0 = network(state, seat)
    within_1 = within_0 | step_along(within_0, east, south) & passable
    within_2 = within_1 | step_along(within_1, east, south) & passable
    within_3 = within_2 | step_along(within_2, east, south) & passable
    return within_0 & sites, within_1 & sites, within_2 & sites, within_3 & sites


@jit
def _space_threat(board: Board, state: State, seat: int, rival: int) -> float:
    mine, theirs = _reach(state, seat, 0, 0), _reach(state, rival, 0, 0)
    left, wanted, contested = mine[SITE_REACH], 0, 0
    for _ in range(3):
        value, sites = best_sites(board, left)
        for roads in range(SITE_REACH + 1):
            if sites & mine[roads]:
                site = 1 << lowest_bit(sites & mine[roads])
                left ^= site
                wanted += value
                contested += value if site & theirs[min(roads + 1, SITE_REACH)] else 0
                break
    return contested / max(wanted, 1)


@jit
def threat_of(board: Board, state: State, seat: int, rival: int) -> float:
    """How much a rival stands in the seat's way, from 0 to 1."""
    theirs = state.points[rival]
    race = 0.15 * (theirs - state.points[seat]) + 0.7 * theirs / board.points_to_win - 0.15
    awards = 0.0
    for holder, tally in (
        (state.road_holder, state.road_length),
        (state.army_holder, state.knights),
    ):
        if holder in (seat, rival) and abs(tally[seat] - tally[rival]) <= 1:
            awards += 0.5
    space = _space_threat(board, state, seat, rival)
    return min(0.65 * min(max(race, 0.0), 1.0) + 0.45 * space + 0.25 * awards, 1.0)


@jit
def weigh_threat(board: Board, state: State, terms: Record) -> None:
    for rival in range(board.players):
        if rival != terms.seat:
            threat = threat_of(board, state, terms.seat, rival)
            terms.pip_scale[rival] *= 1 + THREAT_PIP_WEIGHT * threat
            terms.spared[rival] |= threat < THREATENING


@jit
def first_late_turn(usual_turns: int) -> int:
    return (2 * usual_turns + 2) // 3


@jit
def _is_late(state: State, terms: Record) -> bool:
    return state.turn >= first_late_turn(terms.usual_turns)


@jit
def weigh_late_leader(board: Board, state: State, terms: Record) -> None:
    if _is_late(state, terms):
        terms.point_scale[leader_of(board, state, terms.seat)] *= 2


@jit
def credit_block(board: Board, state: State, terms: Record, road: Action, score: float) -> float:
    """Half the value of a contested site that a road cuts off; a quarter if it forces a detour."""
    if not _is_late(state, terms):
        return score
    leader = leader_of(board, state, terms.seat)
    east, south = edge_bits(first_of(road))
    before, after = _reach(state, leader, 0, 0), _reach(state, leader, east, south)
    contested = _reach(state, terms.seat, 0, 0)[SITE_REACH]
    delayed = (before[1] & ~after[1] | before[2] & ~after[2]) & contested
    cut_off = before[SITE_REACH] & ~after[SITE_REACH] & contested
    value = max(best_sites(board, cut_off)[0], 0.5 * best_sites(board, delayed)[0])
    return score + BLOCKING_SHARE * value
