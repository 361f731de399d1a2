"""A model of each partner in trade, learned from what it offers, accepts and refuses.

A partner has one of a few manners. Each manner gives a chance to every public answer, and Bayes's
rule weighs them. The model follows from the moves alone, as the belief does.
"""

import numpy as np

from ntuple.belief.interface import sample_hands
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.actions import Action, Kind, cards_in, first_of, kind_of, second_of
from ntuple.game.board import Board
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    covers,
    excess,
    total,
)
from ntuple.game.legal import city_places, settlement_places
from ntuple.game.state import STATE, State, observe
from ntuple.game.trades import is_proposal
from ntuple.leaves.evaluator import UNIT, VIEW, prepare, score_hand
from ntuple.players.agent import MANNERS, Agent, Manner
from ntuple.players.policies import goal_of, is_dangerous, suits_builder

PARTNER_WORKSPACE = record_type(world=STATE, scratch_view=VIEW)
_workspace_at = record_reader(PARTNER_WORKSPACE)

PIECES = 4  # that a collector may be after
_PRIOR = np.array([0.6, 0.2, 0.2, 0.0])  # if there are no collectors
_SLIP = 0.05
"""The chance of a move that a manner does not explain, so that a bluff rules none out."""
_FORGETTING = 0.004  # the share of the weights that each move returns to the prior
_MOST_WILLING, _TEMPTING = 0.6, 0.2 * UNIT  # a judge's chance to accept, and the gain that gives it
_COLLECTS = 0.25  # a collector's chance to accept a trade that brings its piece nearer


@jit
def weight_of(agent: Agent, seat: int, manner: int) -> float:
    partner = agent.relations.partners[seat]
    return partner.weights[manner] if partner.studied else _prior(agent, manner)


@jit
def _prior(agent: Agent, manner: int) -> float:
    share = agent.settings.collectors
    return share if manner == Manner.COLLECTOR else (1 - share) * _PRIOR[manner]


@jit
def piece_cost(state: State, seat: int, piece: int) -> Cards:
    """Of one of the PIECES. One that has no place stands for the next best."""
    if piece == 0 and settlement_places(state, seat):
        return SETTLEMENT_COST
    if piece == 2 and city_places(state, seat):
        return CITY_COST
    return ROAD_COST if piece < 2 else DEV_COST


@jit
def brings_nearer(hand: Cards, goal: Cards, given: Cards, taken: Cards) -> int:
    """By how many cards."""
    return total(excess(goal, hand)) - total(excess(goal, hand - given + taken))


@jit
def _pieces_served(world: State, seat: int, given: Cards, taken: Cards) -> int:
    served = 0
    for piece in range(PIECES):
        served += brings_nearer(world.hand[seat], piece_cost(world, seat, piece), given, taken) > 0
    return served


@jit
def study_partner(agent: Agent, board: Board, before: State, move: Action, after: State) -> None:
    seat, kind = before.actor, kind_of(move)
    partner = agent.relations.partners[seat]
    answers = kind == Kind.ACCEPT or kind == Kind.DECLINE
    if seat == agent.seat or not (answers or is_proposal(move)):
        return
    given, taken = before.wanted, before.offered
    if not answers:
        given, taken = cards_in(first_of(move)), cards_in(second_of(move))

    workspace = _workspace_at(agent.partner_workspace)
    world = workspace.world
    observe(board, after, agent.seat, world)
    sample_hands(agent.belief.sample, (agent.belief, board, world, partner.studied))
    if not covers(world.hand[seat], given):
        return
    together = 0.0
    for manner in range(MANNERS):
        chance = (
            _accepts(agent, workspace, board, before, manner, given, taken)
            if answers
            else _proposes(world, seat, manner, given, taken)
        )
        likelihood = 1 - chance if kind == Kind.DECLINE else chance
        partner.weights[manner] = weight_of(agent, seat, manner) * likelihood
        together += partner.weights[manner]
    for manner in range(MANNERS):
        partner.weights[manner] *= (1 - _FORGETTING) / together
        partner.weights[manner] += _FORGETTING * _prior(agent, manner)
    partner.studied += 1


@jit
def _accepts(
    agent: Agent,
    workspace: Record,
    board: Board,
    before: State,
    manner: int,
    given: Cards,
    taken: Cards,
) -> float:
    world, seat = workspace.world, before.actor
    hand = world.hand[seat]
    if manner == Manner.COLLECTOR:
        return max(_COLLECTS * _pieces_served(world, seat, given, taken) / PIECES, _SLIP)
    if manner != Manner.JUDGE:
        suits = suits_builder(hand, goal_of(world, seat, manner == Manner.SAVER), given, taken)
        return 1 - _SLIP if suits and not is_dangerous(board, world, before.mover) else _SLIP
    prepare(agent.leaf, board, world, seat, workspace.scratch_view)
    gain = score_hand(agent.leaf, workspace.scratch_view, hand - given + taken)
    gain -= score_hand(agent.leaf, workspace.scratch_view, hand)
    return min(max(_MOST_WILLING * gain / _TEMPTING, _SLIP), _MOST_WILLING)


@jit
def _proposes(world: State, seat: int, manner: int, given: Cards, taken: Cards) -> float:
    """Up to a factor that the manners share. A builder asks only for what its goal lacks."""
    if manner == Manner.JUDGE:
        return 0.5
    if manner == Manner.COLLECTOR:
        return 0.5 if _pieces_served(world, seat, given, taken) else _SLIP
    hand, goal = world.hand[seat], goal_of(world, seat, manner == Manner.SAVER)
    return 1 - _SLIP if brings_nearer(hand, goal, given, taken) == total(taken) else _SLIP
