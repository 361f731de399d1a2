"""Choosing a setup settlement together with its road."""

from ntuple.compiler.intrinsics import assign, lowest_bit
from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, Kind, action
from ntuple.game.board import Board
from ntuple.game.moves import apply_move
from ntuple.game.roads import free_edges
from ntuple.game.state import Phase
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
    take_options,
)
from ntuple.players.search.tree import is_forbidden
from ntuple.players.shortlists import consider, list_roads_among, start_list


@jit
def choose_opening(agent: Agent, desk: Desk, board: Board) -> None:
    """Compare the sites, each with its likeliest road. Then try the other roads of the best."""
    if desk.worlds[0].phase == Phase.SETUP_ROAD:
        choice = add_choice(desk, -1.0)
        prepend(choice, NONE)
        _improve_road(agent, desk, board, NONE, choice, 0)
        return
    for place in range(_list_sites(agent, desk, board)):
        settlement = desk.options[place]
        _settle(desk, board, settlement)
        road = desk.shortlist.actions[0]
        value = _value_with_road(agent, desk, board, settlement, road)
        if is_wanted(desk, value):
            choice = add_choice(desk, value)
            prepend(choice, road)
            prepend(choice, settlement)
    for place in range(desk.choice_count):
        choice = desk.choices[place]
        _improve_road(agent, desk, board, choice.actions[1], choice, 1)


@jit
def _list_sites(agent: Agent, desk: Desk, board: Board) -> int:
    state, shortlist = desk.worlds[0], desk.shortlist
    start_list(shortlist, agent.settings.opening_sites)
    sites = state.open_sites
    while sites:
        vertex = lowest_bit(sites)
        sites &= sites - 1
        settlement = action(Kind.SETTLEMENT, vertex, 0)
        if not is_forbidden(agent, settlement):
            consider(shortlist, settlement, opening_value(board, state, vertex))
    return take_options(desk)


@jit
def _settle(desk: Desk, board: Board, settlement: Action) -> None:
    """Place the settlement, if there is one to place, in the first node; and list its roads."""
    settled = desk.nodes[0].state
    assign(settled, desk.worlds[0])
    if settlement != NONE:
        apply_move(board, settled, settlement)
    east, south = free_edges(settled, 1 << settled.last_settlement)
    list_roads_among(board, settled, desk.seat, east, south, 3, desk.shortlist)


@jit
def _improve_road(
    agent: Agent, desk: Desk, board: Board, settlement: Action, choice: Record, tried: int
) -> None:
    _settle(desk, board, settlement)
    for place in range(tried, desk.shortlist.size):
        value = _value_with_road(agent, desk, board, settlement, desk.shortlist.actions[place])
        if value > choice.value:
            choice.value, choice.actions[0] = value, desk.shortlist.actions[place]


@jit
def _value_with_road(
    agent: Agent, desk: Desk, board: Board, settlement: Action, road: Action
) -> float:
    state = desk.scratch_state
    assign(state, desk.nodes[0].state)
    apply_move(board, state, road)
    own = rivals = 0.0
    for seat in range(board.players):
        odds = seat_odds(agent.leaf, board, state, seat, desk.scratch_view)
        if seat == desk.seat:
            own = odds * odds_of(misjudgement(desk, settlement << 16 | road))
        else:
            rivals += odds
    return own / (own + rivals)
