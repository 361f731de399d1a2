"""Static scores that pick the few robber moves and roads worth searching."""

import numpy as np

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.game.actions import NO_VICTIM, Action, Kind, action
from ntuple.game.board import DESERT, Board, best_sites
from ntuple.game.cards import total
from ntuple.game.geometry import EAST, HEXES, SOUTH, VERTEX_SLOTS, edge_bits, ends_of, step_along
from ntuple.game.legal import robber_places, victims
from ntuple.game.roads import extend, longest_trail, network, rival_buildings, road_places
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import MIN_LONGEST_ROAD, State
from ntuple.players.agent import RESCORE, SWITCHES, TERMS, WEIGH
from ntuple.players.settings import MAX_ROBBER_MOVES

# The robber's weights are those of the Settlerust study.
PIP_WEIGHT_PER_POINT = 0.15
VICTIM_PER_CARD, VICTIM_CARD_LIMIT, VICTIM_PER_POINT = 0.4, 8, 0.3
SITE_DISCOUNT = 0.5  # for each further road that a site needs
LENGTH_CREDIT = 6.0  # for each road of length gained, in site value
LONGEST_ROAD_REACH = 3  # roads

SHORTLIST = record_type(
    size=np.int64,
    limit=np.int64,
    actions=(np.int64, MAX_ROBBER_MOVES + 1),  # best first
    scores=(np.float64, MAX_ROBBER_MOVES + 1),
    switches=SWITCHES,
    terms=TERMS,
)
_weigh, _rescore = WEIGH.call, RESCORE.call


@jit
def start_list(shortlist: Record, limit: int) -> None:
    shortlist.size, shortlist.limit = 0, limit


@jit
def consider(shortlist: Record, option: Action, score: float) -> None:
    """Keep an option if it is among the best. Of equals, the earlier stays ahead."""
    place = shortlist.size
    while place > 0 and shortlist.scores[place - 1] < score:
        shortlist.actions[place] = shortlist.actions[place - 1]
        shortlist.scores[place] = shortlist.scores[place - 1]
        place -= 1
    shortlist.actions[place], shortlist.scores[place] = option, score
    shortlist.size = min(shortlist.size + 1, shortlist.limit)


@jit
def list_robber_moves(board: Board, state: State, seat: int, limit: int, shortlist: Record) -> None:
    terms, switches = shortlist.terms, shortlist.switches
    terms.seat, terms.unpruned, terms.unsearched = seat, False, False
    for rival in range(MAX_SEATS):
        terms.pip_scale[rival] = terms.point_scale[rival] = 1.0
        terms.hand_term[rival] = VICTIM_PER_CARD * min(total(state.hand[rival]), VICTIM_CARD_LIMIT)
        terms.spared[rival] = False
    for address in switches.weigh:
        if not address:
            break
        _weigh(address, (board, state, terms))

    allowed = robber_places(board, state, seat)
    tiles = desert = exposed = spared = 0
    for tile in range(HEXES):
        desert |= (board.terrain[tile] == DESERT) << tile
        tiles |= ((state.stake[tile, seat] == 0) & (board.terrain[tile] != DESERT)) << tile
    if board.friendly_to and not tiles & allowed:
        tiles = desert
    tiles &= allowed
    if terms.unpruned or not tiles:
        tiles = allowed
    for rival in range(MAX_SEATS):
        spared |= terms.spared[rival] << rival
    if spared:
        for tile in range(HEXES):
            exposed |= victims(state, seat, tile) if tiles >> tile & 1 else 0
        spared = spared if exposed & ~spared else 0

    if terms.unsearched:
        limit = 1
    elif terms.unpruned:
        limit = MAX_ROBBER_MOVES
    start_list(shortlist, limit)
    while tiles:
        tile = lowest_bit(tiles)
        tiles &= tiles - 1
        blocked = 0.0
        for rival in range(MAX_SEATS):
            if rival != seat:
                weight = 1 + PIP_WEIGHT_PER_POINT * terms.point_scale[rival] * state.points[rival]
                blocked += terms.pip_scale[rival] * weight * state.stake[tile, rival]
        seats = victims(state, seat, tile)
        seats = seats & ~spared if seats else 1 << NO_VICTIM
        while seats:
            victim = lowest_bit(seats)
            seats &= seats - 1
            option, score = action(Kind.ROBBER, tile, victim), blocked * board.hex_pips[tile]
            if victim != NO_VICTIM:
                points = terms.point_scale[victim] * state.points[victim]
                score += 1 + terms.hand_term[victim] + VICTIM_PER_POINT * points
            for address in switches.robber:
                if not address:
                    break
                score = _rescore(address, (board, state, terms, option, score))
            consider(shortlist, option, score)


@jit
def list_roads(board: Board, state: State, seat: int, limit: int, shortlist: Record) -> None:
    east, south = road_places(state, seat)
    list_roads_among(board, state, seat, east, south, limit, shortlist)


@jit
def list_roads_among(
    board: Board, state: State, seat: int, east: int, south: int, limit: int, shortlist: Record
) -> None:
    """Rank roads by the sites that they bring nearer, and by length if the award is in reach."""
    shortlist.terms.seat = seat
    reached = network(state, seat)
    within_1 = extend(state, seat, reached)
    within_2 = extend(state, seat, within_1)
    blocked = rival_buildings(state, seat)
    own_east, own_south = state.roads[seat, EAST], state.roads[seat, SOUTH]
    loose_ends = own_east ^ own_east << 1 ^ step_along(-1, 0, own_south)
    to_beat = MIN_LONGEST_ROAD - 1
    for rival in range(MAX_SEATS):
        if rival != seat:
            to_beat = max(to_beat, state.road_length[rival])
    length = state.road_length[seat]
    in_reach = length + LONGEST_ROAD_REACH > to_beat

    start_list(shortlist, limit)
    while east | south:
        edge = lowest_bit(east) if east else VERTEX_SLOTS + lowest_bit(south)
        new_east, new_south = edge_bits(edge)
        east, south = east ^ new_east, south ^ new_south
        ends = ends_of(new_east, new_south)
        new_0 = ends & ~reached & ~blocked
        new_1 = extend(state, seat, new_0)
        new_2 = extend(state, seat, new_1)
        score = best_sites(board, new_2 & ~within_2 & state.open_sites)[0] * SITE_DISCOUNT
        score = (score + best_sites(board, new_1 & ~within_1 & state.open_sites)[0]) * SITE_DISCOUNT
        score += best_sites(board, new_0 & state.open_sites)[0]
        if in_reach and (ends & loose_ends or not ends & ~reached):
            longer = longest_trail(own_east | new_east, own_south | new_south, blocked)
            score += LENGTH_CREDIT * (longer - length)
        option = action(Kind.ROAD, edge, 0)
        for address in shortlist.switches.road:
            if not address:
                break
            score = _rescore(address, (board, state, shortlist.terms, option, score))
        consider(shortlist, option, score)
