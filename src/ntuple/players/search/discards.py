"""Choosing the cards to keep on a 7."""

import numpy as np

from ntuple.compiler.jit import jit
from ntuple.game.actions import Kind, action
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Cards, count, next_part, one, total
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.decision import Decision, add_choice, prepend
from ntuple.players.search.planner import plan_from, score_ending
from ntuple.players.search.tree import judge, new_root
from ntuple.players.shortlists import consider

MOST_EVALUATIONS = 4_000_000
"""Of hands, in trying every way. To pass it takes a hand of over 40 cards, and much to build."""


@jit
def choose_discards(agent: Agent, decision: Decision, board: Board) -> None:
    """Try every way or, if that takes too long, improve on the best so far a card at a time."""
    state, seat = decision.worlds[0], decision.seat
    hand, due = state.hand[seat], state.to_discard[seat]
    root = new_root(decision, board, state)
    judge(agent, decision, board, decision.nodes[root])

    given = best = next_part(0, hand, due)
    highest, limit = -np.inf, agent.leaf.evaluations + MOST_EVALUATIONS
    while given and agent.leaf.evaluations < limit:
        value = _value_without(agent, decision, board, root, given)
        if value > highest:
            best, highest = given, value
        given = next_part(given, hand, due)
    if given:
        best = _improve(agent, decision, board, root, best, highest)

    choice = add_choice(decision, 0.0)
    for resource in range(KINDS):
        for _ in range(count(best, resource)):
            prepend(choice, action(Kind.DISCARD, resource, 0))


@jit
def _improve(
    agent: Agent, decision: Decision, board: Board, root: int, best: Cards, highest: float
) -> Cards:
    """Keep one of the cards in place of another, while that helps."""
    hand = decision.worlds[0].hand[decision.seat]
    for _ in range(total(best)):
        start = best
        for kept in range(KINDS):
            for other in range(KINDS):
                if kept != other and count(start, kept) and count(hand - start, other):
                    given = start - one(kept) + one(other)
                    value = _value_without(agent, decision, board, root, given)
                    if value > highest:
                        best, highest = given, value
        if best == start:
            break
    return best


@jit
def _value_without(
    agent: Agent, decision: Decision, board: Board, root: int, given: Cards
) -> float:
    """The mover's chance, since it has its turn to spend what it keeps; or another seat's score."""
    state = decision.worlds[0]
    kept = state.hand[decision.seat] - given
    if decision.seat == state.mover:
        chance = plan_from(agent, decision, board, root, kept)
        consider(decision.weighed, given, chance)
        return chance
    score, rivals = score_ending(agent, decision, board, decision.nodes[root], kept)
    consider(decision.weighed, given, odds_of(score) / (odds_of(score) + rivals))
    return float(score)
