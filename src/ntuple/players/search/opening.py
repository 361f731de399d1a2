"""Choosing a setup settlement together with its road."""

from ntuple.compiler.intrinsics import assign, lowest_bit
from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, Kind, action
from ntuple.game.board import Board
from ntuple.game.moves import apply_move
from ntuple.game.roads import free_edges
from ntuple.game.state import Phase
from ntuple.leaves.evaluator import odds_of, seat_odds
from ntuple.players.agent import Agent
from ntuple.players.policies import opening_value
from ntuple.players.search.decision import (
    NONE,
    Decision,
    add_choice,
    is_wanted,
    misjudgement,
    prepend,
    take_options,
)
from ntuple.players.search.tree import is_forbidden
from ntuple.players.shortlists import consider, list_roads_among, start_list

_GUESSED_SITES = 5


@jit
def choose_opening(agent: Agent, decision: Decision, board: Board) -> None:
    """Compare the sites, each with its likeliest road. Then try the other roads of the best."""
    if decision.worlds[0].phase == Phase.SETUP_ROAD:
        choice = add_choice(decision, -1.0)
        prepend(choice, NONE)
        _improve_road(agent, decision, board, NONE, choice, 0)
        return
    for place in range(_list_sites(agent, decision, board, agent.settings.opening_sites)):
        settlement = decision.options[place]
        _settle(decision, board, settlement)
        road = decision.shortlist.actions[0]
        value = _value_with_road(agent, decision, board, settlement, road)
        if is_wanted(decision, value):
            choice = add_choice(decision, value)
            prepend(choice, road)
            prepend(choice, settlement)
    for place in range(decision.choice_count):
        choice = decision.choices[place]
        _improve_road(agent, decision, board, choice.actions[1], choice, 1)


@jit
def guess_opening(agent: Agent, decision: Decision, board: Board) -> None:
    """A later placement: the best of a few sites, by the score of its seat alone."""
    state = decision.nodes[0].state
    for place in range(_list_sites(agent, decision, board, _GUESSED_SITES)):
        _settle(decision, board, decision.options[place])
        road = decision.shortlist.actions[0]
        apply_move(board, state, road)
        odds = seat_odds(agent.leaf, board, state, decision.seat, decision.scratch_view)
        if is_wanted(decision, odds):
            choice = add_choice(decision, odds)
            prepend(choice, road)
            prepend(choice, decision.options[place])


@jit
def _list_sites(agent: Agent, decision: Decision, board: Board, limit: int) -> int:
    state, shortlist = decision.worlds[0], decision.shortlist
    start_list(shortlist, limit)
    sites = state.open_sites
    while sites:
        vertex = lowest_bit(sites)
        sites &= sites - 1
        settlement = action(Kind.SETTLEMENT, vertex, 0)
        if not is_forbidden(agent, settlement):
            consider(shortlist, settlement, opening_value(board, state, vertex))
    return take_options(decision)


@jit
def _settle(decision: Decision, board: Board, settlement: Action) -> None:
    """Place the settlement, if there is one to place, in the first node; and list its roads."""
    settled = decision.nodes[0].state
    assign(settled, decision.worlds[0])
    if settlement != NONE:
        apply_move(board, settled, settlement)
    east, south = free_edges(settled, 1 << settled.last_settlement)
    list_roads_among(board, settled, decision.seat, east, south, 3, decision.shortlist)


@jit
def _improve_road(
    agent: Agent, decision: Decision, board: Board, settlement: Action, choice: Record, tried: int
) -> None:
    _settle(decision, board, settlement)
    for place in range(tried, decision.shortlist.size):
        value = _value_with_road(
            agent, decision, board, settlement, decision.shortlist.actions[place]
        )
        if value > choice.value:
            choice.value, choice.actions[0] = value, decision.shortlist.actions[place]


@jit
def _value_with_road(
    agent: Agent, decision: Decision, board: Board, settlement: Action, road: Action
) -> float:
    state = decision.scratch_state
    assign(state, decision.nodes[0].state)
    apply_move(board, state, road)
    own = rivals = 0.0
    for seat in range(board.players):
        odds = seat_odds(agent.leaf, board, state, seat, decision.scratch_view)
        if seat == decision.seat:
            own = odds * odds_of(misjudgement(decision, settlement << 16 | road))
        else:
            rivals += odds
    return own / (own + rivals)
