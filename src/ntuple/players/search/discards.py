"""Choosing the cards to keep on a 7."""

from ntuple.compiler.jit import jit
from ntuple.game.actions import Kind, action
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Cards, count, one, total
from ntuple.leaves.seam import score_hand
from ntuple.players.seam import Agent
from ntuple.players.search.desk import Desk, add_choice, prepend
from ntuple.players.search.planner import plan_from
from ntuple.players.search.tree import judge, new_root


@jit
def choose_discards(agent: Agent, desk: Desk, board: Board) -> None:
    """Try every way. The mover still has its turn to spend what it keeps."""
    state, seat = desk.worlds[0], desk.seat
    hand, due = state.hand[seat], state.to_discard[seat]
    root = new_root(desk, board, state)
    node = desk.nodes[root]
    judge(agent, desk, board, node)

    best, highest, given = 0, -1e18, 0
    while True:
        given = _next_subset(given, hand, due)
        if not given:
            break
        if total(given) == due:
            if seat == state.mover:
                value = plan_from(agent, desk, board, root, hand - given)
            else:
                value = score_hand(agent.leaf, node.own, hand - given)
            if value > highest:
                best, highest = given, value

    choice = add_choice(desk, 0.0)
    for resource in range(KINDS):
        for _ in range(count(best, resource)):
            prepend(choice, action(Kind.DISCARD, resource, 0))


@jit
def _next_subset(cards: Cards, hand: Cards, most: int) -> Cards:
    """Count through the parts of a hand that have at most so many cards; 0 after the last."""
    for resource in range(KINDS):
        if count(cards, resource) < count(hand, resource) and total(cards) < most:
            return cards + one(resource)
        cards -= count(cards, resource) * one(resource)
    return 0
