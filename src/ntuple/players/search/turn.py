"""Depth 1: the choices in a turn, each valued by the position in which the turn ends."""

from ntuple.compiler.jit import jit
from ntuple.game.actions import Action, Kind, action, bundle
from ntuple.game.board import Board
from ntuple.game.cards import FULL_BANK, KINDS, Cards, Dev, count, covers, one
from ntuple.game.legal import playable_devs
from ntuple.players.agent import Agent
from ntuple.players.search.decision import (
    Decision,
    add_choice,
    is_wanted,
    prepend,
)
from ntuple.players.search.planner import (
    begin_plan,
    finish_plan,
    plan_from,
    start_at,
)
from ntuple.players.search.plans import keep_plans
from ntuple.players.search.rivals import monopoly_factor, note_hand, reset_scale
from ntuple.players.search.robber import choose_robber
from ntuple.players.search.tree import judge, new_root

PLAIN_ROOT = 0
"""The node of the position as it stands, once `plan_plainly` has run."""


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
