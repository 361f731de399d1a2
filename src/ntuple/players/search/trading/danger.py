"""Trades that hand a rival its last point. A leaf sees that hand as good, but not as a win."""

from ntuple.compiler.jit import jit
from ntuple.game.board import Board
from ntuple.game.cards import CITY_COST, SETTLEMENT_COST, Cards, covers, excess, lots_in, total
from ntuple.game.legal import city_places, settlement_places
from ntuple.game.state import State, all_points
from ntuple.players.agent import Agent
from ntuple.players.policies import DANGER
from ntuple.players.search.decision import Decision

_LAST_POINT = 5.0
"""The factor on the odds of a rival who can then win as its turn begins."""


@jit
def danger_factor(
    agent: Agent, decision: Decision, board: Board, rival: int, lost: Cards, gained: Cards
) -> float:
    """On the rival's odds, beyond the leaf's, over the worlds in which it has the cards to lose."""
    if not agent.settings.guards:
        return 1.0
    worlds = fatal = 0
    for index in range(decision.world_count):
        world = decision.worlds[index]
        hand = world.hand[rival]
        if covers(hand, lost):
            worlds += 1
            if all_points(world, rival) + 1 >= board.points_to_win:
                fatal += _scores(world, rival, hand - lost + gained) > _scores(world, rival, hand)
    return 1 + (_LAST_POINT - 1) * fatal / max(worlds, 1)


@jit
def may_be_winning(board: Board, state: State) -> bool:
    """Whether the mover is near the end, if two of its development cards may be points."""
    hidden = min(total(state.dev[state.mover]), 2)
    return state.points[state.mover] + hidden + DANGER >= board.points_to_win


@jit
def _scores(state: State, seat: int, hand: Cards) -> bool:
    """Whether the hand pays for a city or a settlement, with the bank's help."""
    for cost, places in (
        (CITY_COST, city_places(state, seat)),
        (SETTLEMENT_COST, settlement_places(state, seat)),
    ):
        lots = lots_in(excess(hand, cost), state.rates[seat])
        if places and total(lots) >= total(excess(cost, hand)):
            return True
    return False
