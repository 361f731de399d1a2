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
from ntuple.game.cards import Cards, covers, excess, total
from ntuple.game.state import STATE, State, observe
from ntuple.game.trades import is_proposal
from ntuple.leaves.evaluator import UNIT, VIEW, prepare, score_hand
from ntuple.players.agent import MANNERS, Agent, Manner
from ntuple.players.policies import goal_of, is_dangerous, suits_builder

PARTNER_WORKSPACE = record_type(world=STATE, scratch_view=VIEW)
_workspace_at = record_reader(PARTNER_WORKSPACE)

_PRIOR = np.array([0.6, 0.2, 0.2])
_SLIP = 0.05
"""The chance of a move that a manner does not explain, so that a bluff rules none out."""
_FORGETTING = 0.004  # the share of the weights that each move returns to the prior
_MOST_WILLING, _TEMPTING = 0.6, 0.2 * UNIT  # a judge's chance to accept, and the gain that gives it


@jit
def weight_of(agent: Agent, seat: int, manner: int) -> float:
    partner = agent.relations.partners[seat]
    return partner.weights[manner] if partner.studied else _PRIOR[manner]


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
        partner.weights[manner] += _FORGETTING * _PRIOR[manner]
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
    hand, goal = world.hand[seat], goal_of(world, seat, manner == Manner.SAVER)
    nearer = total(excess(goal, hand)) - total(excess(goal, hand - given + taken))
    return 1 - _SLIP if nearer == total(taken) else _SLIP
