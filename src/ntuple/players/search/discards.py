"""Choosing the cards to keep on a 7."""

import numpy as np

from ntuple.compiler.jit import jit
from ntuple.game.actions import Kind, action
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, count, next_part
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.cache import score_of
from ntuple.players.search.decision import Decision, add_choice, prepend
from ntuple.players.search.planner import plan_from, rivals_odds
from ntuple.players.search.tree import judge, new_root
from ntuple.players.shortlists import consider


@jit
def choose_discards(agent: Agent, decision: Decision, board: Board) -> None:
    """Try every way. The mover still has its turn to spend what it keeps."""
    state, seat = decision.worlds[0], decision.seat
    hand, due = state.hand[seat], state.to_discard[seat]
    root = new_root(decision, board, state)
    node = decision.nodes[root]
    judge(agent, decision, board, node)

    given = best = next_part(0, hand, due)
    highest = -np.inf
    while given:
        if seat == state.mover:
            value = chance = plan_from(agent, decision, board, root, hand - given)
        else:
            value = score_of(agent, board, node.state, node.own, hand - given)
            chance = odds_of(int(value)) / (odds_of(int(value)) + rivals_odds(decision, node))
        consider(decision.weighed, given, chance)
        if value > highest:
            best, highest = given, value
        given = next_part(given, hand, due)

    choice = add_choice(decision, 0.0)
    for resource in range(KINDS):
        for _ in range(count(best, resource)):
            prepend(choice, action(Kind.DISCARD, resource, 0))
