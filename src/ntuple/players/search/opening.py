"""Choosing a setup settlement together with its road."""

from ntuple.compiler.intrinsics import assign, lowest_bit
from ntuple.compiler.jit import jit
from ntuple.game.actions import Action, Kind, action
from ntuple.game.board import Board
from ntuple.game.geometry import VERTEX_SLOTS, edge_bits
from ntuple.game.moves import apply_move
from ntuple.game.roads import free_edges
from ntuple.game.state import Phase, State
from ntuple.leaves.seam import odds_of, seat_odds
from ntuple.players.builders import opening_value
from ntuple.players.seam import Agent
from ntuple.players.search.desk import (
    NONE,
    Desk,
    add_choice,
    is_wanted,
    misjudgement,
    prepend,
)
from ntuple.players.shortlists import consider, start_list


@jit
def choose_opening(agent: Agent, desk: Desk, board: Board) -> None:
    state, shortlist = desk.worlds[0], desk.shortlist
    if state.phase == Phase.SETUP_ROAD:
        _choose_road(agent, desk, board, state, NONE)
        return
    start_list(shortlist, agent.settings.opening_sites)
    sites = state.open_sites
    while sites:
        vertex = lowest_bit(sites)
        sites &= sites - 1
        consider(shortlist, action(Kind.SETTLEMENT, vertex, 0), opening_value(board, state, vertex))
    settled = desk.nodes[0].state
    for place in range(shortlist.size):
        assign(settled, state)
        apply_move(board, settled, shortlist.actions[place])
        _choose_road(agent, desk, board, settled, shortlist.actions[place])


@jit
def _choose_road(agent: Agent, desk: Desk, board: Board, settled: State, first: Action) -> None:
    """Add one choice: the settlement `first`, if any, with its best road."""
    east, south = free_edges(settled, 1 << settled.last_settlement)
    state, best, highest, rivals = desk.scratch_state, 0, -1.0, 0.0
    while east | south:
        edge = lowest_bit(east) if east else VERTEX_SLOTS + lowest_bit(south)
        east, south = east ^ edge_bits(edge)[0], south ^ edge_bits(edge)[1]
        road = action(Kind.ROAD, edge, 0)
        assign(state, settled)
        apply_move(board, state, road)
        own, rivals = 0.0, 0.0
        for seat in range(board.players):
            odds = seat_odds(agent.leaf, board, state, seat, desk.scratch_view)
            if seat == desk.seat:
                own = odds * odds_of(misjudgement(desk, first << 16 | road))
            else:
                rivals += odds
        if own / (own + rivals) > highest:
            best, highest = road, own / (own + rivals)
    if is_wanted(desk, highest):
        choice = add_choice(desk, highest)
        prepend(choice, best)
        if first != NONE:
            prepend(choice, first)
