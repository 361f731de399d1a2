"""Depth 1: the choices in a turn, each valued by the position in which the turn ends."""

from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import jit
from ntuple.game.actions import NO_VICTIM, Action, Kind, action, bundle, first_of, second_of
from ntuple.game.board import Board
from ntuple.game.cards import FULL_BANK, KINDS, Cards, Dev, count, covers, one, total
from ntuple.game.legal import playable_devs
from ntuple.game.pieces import add_knight
from ntuple.game.state import State
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.decision import Decision, add_choice, is_wanted, prepend, take_options
from ntuple.players.search.planner import (
    begin_plan,
    finish_plan,
    keep_plans,
    plan_from,
    score_ending,
    start_at,
)
from ntuple.players.search.rivals import monopoly_factor, note_exchange, note_hand, reset_scale
from ntuple.players.search.tree import is_forbidden, judge, new_root
from ntuple.players.shortlists import list_robber_moves

PLAIN_ROOT = 0
"""The node of the position as it stands, once `plan_plainly` has run."""
_LONG_LIST = 8
"""More robber moves than this could fill the tree, so each overwrites the nodes of the last."""


@jit
def plan_plainly(agent: Agent, decision: Decision, board: Board) -> float:
    """Plan the turn without a development card, on a clear decision."""
    state = decision.worlds[0]
    judge(agent, decision, board, decision.nodes[new_root(decision, board, state)])
    return plan_from(agent, decision, board, PLAIN_ROOT, state.hand[decision.seat])


@jit
def choose_turn(agent: Agent, decision: Decision, board: Board) -> None:
    """After the roll. If the mover can play a card, the rivals must have been studied."""
    decision.plain_value = plan_plainly(agent, decision, board)
    keep_plans(decision)
    playable = playable_devs(decision.worlds[0])
    if count(playable, Dev.YEAR_OF_PLENTY):
        _choose_plenty(agent, decision, board)
    if count(playable, Dev.MONOPOLY):
        _choose_monopoly(agent, decision, board)
    if count(playable, Dev.KNIGHT):
        choose_robber(agent, decision, board, True)
    if count(playable, Dev.ROAD_BUILDING):
        root = _root_after(decision, board, Dev.ROAD_BUILDING)
        decision.nodes[root].state.free_roads = 2
        judge(agent, decision, board, decision.nodes[root])
        _plan_card(agent, decision, board, root, 0, Kind.ROAD_BUILDING)


@jit
def _root_after(decision: Decision, board: Board, card: int) -> int:
    root = new_root(decision, board, decision.worlds[0])
    decision.nodes[root].state.dev[decision.seat] -= one(card)
    return root


@jit
def _plan_card(
    agent: Agent, decision: Decision, board: Board, root: int, gain: Cards, play: Action
) -> None:
    begin_plan(decision)
    start_at(agent, decision, board, root, decision.worlds[0].hand[decision.seat] + gain, play)
    finish_plan(agent, decision, board)
    keep_plans(decision)


@jit
def _choose_plenty(agent: Agent, decision: Decision, board: Board) -> None:
    state, root = decision.worlds[0], _root_after(decision, board, Dev.YEAR_OF_PLENTY)
    judge(agent, decision, board, decision.nodes[root])
    begin_plan(decision)
    for first in range(KINDS):
        for second in range(first, KINDS):
            pair = one(first) + one(second)
            if covers(state.bank, pair):
                play = action(Kind.YEAR_OF_PLENTY, bundle(pair), 0)
                start_at(agent, decision, board, root, state.hand[decision.seat] + pair, play)
    finish_plan(agent, decision, board)
    keep_plans(decision)


@jit
def _choose_monopoly(agent: Agent, decision: Decision, board: Board) -> None:
    """Where the bank is public, the haul is known; who loses it is not."""
    state, root = decision.worlds[0], _root_after(decision, board, Dev.MONOPOLY)
    judge(agent, decision, board, decision.nodes[root])
    out = FULL_BANK - state.bank - state.hand[decision.seat]
    for resource in range(KINDS):
        if board.face_down_discards or count(out, resource):
            for rival in range(board.players):
                if rival != decision.seat:
                    decision.scale[rival] *= monopoly_factor(
                        agent, decision, board, rival, resource
                    )
                    lost = count(state.hand[rival], resource) * one(resource)
                    note_hand(agent, decision, board, rival, lost, 0)
            if board.face_down_discards:
                _guess_monopoly(agent, decision, board, root, resource)
            else:
                haul = count(out, resource) * one(resource)
                _plan_card(agent, decision, board, root, haul, action(Kind.MONOPOLY, resource, 0))
            reset_scale(decision)


@jit
def _guess_monopoly(
    agent: Agent, decision: Decision, board: Board, root: int, resource: int
) -> None:
    """An unknown haul is a chance event, which ends the choice. Its value is a mean over worlds."""
    value = 0.0
    for index in range(decision.world_count):
        world = decision.worlds[index]
        hand = world.hand[decision.seat]
        for rival in range(board.players):
            if rival != decision.seat:
                lost = count(world.hand[rival], resource) * one(resource)
                note_hand(agent, decision, board, rival, lost, 0)
                hand += lost
        value += plan_from(agent, decision, board, root, hand)
    value /= decision.world_count
    if is_wanted(decision, value):
        prepend(add_choice(decision, value), action(Kind.MONOPOLY, resource, 0))


@jit
def choose_robber(agent: Agent, decision: Decision, board: Board, by_knight: bool) -> None:
    """Value each shortlisted move as the exact mean over the card that it may steal."""
    state, shortlist = decision.worlds[0], decision.shortlist
    listed = state
    if by_knight and board.friendly_to:
        # A rival who loses Largest Army to this knight may be left with too few points to rob.
        listed = decision.scratch_state
        assign(listed, state)
        add_knight(listed, decision.seat)
    limit = min(agent.settings.robber_moves, decision.longest_list)
    list_robber_moves(board, listed, decision.seat, limit, shortlist)
    moves, nodes, draws = take_options(decision), decision.node_count, decision.draw_count
    for place in range(moves):
        move = decision.options[place]
        if is_forbidden(agent, move):
            continue
        if moves > _LONG_LIST:
            decision.node_count, decision.draw_count = nodes, draws
        root = (
            _root_after(decision, board, Dev.KNIGHT)
            if by_knight
            else new_root(decision, board, state)
        )
        after = decision.nodes[root].state
        after.robber = first_of(move)
        if by_knight:
            add_knight(after, decision.seat)
        if not state.rolled:
            after.mover, after.turn = state.mover, state.turn
        judge(agent, decision, board, decision.nodes[root])
        value = _value_of_steal(agent, decision, board, root, second_of(move))
        if is_wanted(decision, value):
            choice = add_choice(decision, value)
            prepend(choice, move)
            if by_knight:
                prepend(choice, Kind.KNIGHT)


@jit
def _value_of_steal(
    agent: Agent, decision: Decision, board: Board, root: int, victim: int
) -> float:
    state = decision.worlds[0]
    if victim == NO_VICTIM:
        return _value_of_hand(agent, decision, board, root, state, 0)
    value = 0.0
    for resource in range(KINDS):
        chance = decision.shortlist.terms.expected.cards[victim, resource] / total(
            state.hand[victim]
        )
        if chance > 0:
            note_exchange(agent, decision, board, victim, one(resource), 0)
            value += chance * _value_of_hand(agent, decision, board, root, state, one(resource))
            reset_scale(decision)
    # Rounding must not rank a win that needs the robber first above a win that needs nothing.
    return min(value, 1.0)


@jit
def _value_of_hand(
    agent: Agent, decision: Decision, board: Board, root: int, state: State, gain: Cards
) -> float:
    """Before the roll the position is one between turns already, so nothing is planned."""
    hand, node = state.hand[decision.seat] + gain, decision.nodes[root]
    if state.rolled:
        return plan_from(agent, decision, board, root, hand)
    score, rivals = score_ending(agent, decision, board, node, hand)
    return odds_of(score) / (odds_of(score) + rivals)
