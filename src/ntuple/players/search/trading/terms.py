"""The bundles that one side of a trade can be, and what a trade does to the two sides' chances."""

from itertools import combinations_with_replacement

import numpy as np

from ntuple.compiler.jit import jit
from ntuple.game.cards import KINDS, Cards, covers, pack, total
from ntuple.players.agent import Agent
from ntuple.players.search.decision import Decision
from ntuple.players.search.planner import rivals_odds
from ntuple.players.settings import MAX_TRADE_CARDS

_COUNTS = np.array(
    [
        np.bincount(cards, minlength=KINDS)
        for size in range(1, MAX_TRADE_CARDS + 1)
        for cards in combinations_with_replacement(range(KINDS), size)
    ]
)
_BITS = 1 << np.arange(len(_COUNTS))

BUNDLES = np.array([pack(counts) for counts in _COUNTS])
"""The smallest first. A set of them is a mask, with a bit for each."""
UP_TO = np.array([_BITS @ (_COUNTS.sum(axis=1) <= size) for size in range(MAX_TRADE_CARDS + 1)])
"""The bundles of at most so many cards."""
CONTAINING = np.array([_BITS @ (counts <= _COUNTS).all(axis=1) for counts in _COUNTS])
SHARING = np.array([_BITS @ (_COUNTS @ counts > 0) for counts in _COUNTS])
"""For each bundle, those that have a resource in common with it."""


@jit
def bundles_in(hand: Cards) -> int:
    found = 0
    for index in range(len(BUNDLES)):
        found |= covers(hand, BUNDLES[index]) << index
    return found


@jit
def bundles_held(decision: Decision, seat: int) -> int:
    """Those that the seat holds in some world."""
    found = 0
    for index in range(decision.world_count):
        if decision.twin[seat, index] == index:
            found |= bundles_in(decision.worlds[index].hand[seat])
    return found


@jit
def share_of(agent: Agent, decision: Decision, rival: int) -> float:
    """The rival's part in the chances that the last plan leaves to the rivals."""
    if agent.leaf_counts_cards:
        return float(decision.shares[rival])
    node = decision.nodes[decision.best_node]
    return node.odds[rival] * decision.scale[rival] / rivals_odds(decision, node)


@jit
def chances_after(value: float, share: float, factor: float) -> tuple[float, float]:
    """The mover's and the partner's, given a plan's value and the factor on the partner's odds."""
    together = value + (1 - value) * (1 + share * (factor - 1))
    return value / together, (1 - value) * share * factor / together


@jit
def rise(before: float, after: float) -> float:
    """A change of a chance, as about the share by which it changes the odds."""
    return (after - before) / max(before * (1 - before), 1e-9)


@jit
def card_bonus(agent: Agent, given: Cards, taken: Cards) -> float:
    """What cards are worth beyond the leaf's opinion, since they can be traded again."""
    return agent.settings.card_worth * (total(taken) - total(given))
