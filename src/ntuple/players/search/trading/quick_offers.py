"""Offers without haggling: the two that are expected to gain most, of the smallest trades."""

import numpy as np

from ntuple.compiler.intrinsics import lowest_bit, wrapping_add
from ntuple.compiler.jit import jit
from ntuple.game.actions import offer
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Cards, count, covers, one
from ntuple.leaves.evaluator import UNIT, odds_of
from ntuple.players.agent import Agent
from ntuple.players.search.decision import NONE, Decision
from ntuple.players.search.planner import plan_from
from ntuple.players.search.rivals import score_change
from ntuple.players.search.trading.terms import share_of
from ntuple.players.search.turn import PLAIN_ROOT
from ntuple.players.settings import MAX_WORLDS
from ntuple.players.shortlists import consider, start_list

LEAST_GAIN = 0.002
"""The share by which an offer must be expected to raise the odds of winning."""
SURE_GAIN = 0.06 * UNIT
"""A rival whose score gains this much is taken to accept; one that loses as much, to decline."""
LEAST_WILLING, MOST_WILLING = 0.03, 0.8


_PAIRS = np.array([(first, second) for first in range(KINDS) for second in range(first, KINDS)])
_WANTED = np.append((1 << 8 * _PAIRS).sum(axis=1), 1 << 8 * np.arange(KINDS))
"""The pairs, then the single cards."""


@jit
def list_offers(agent: Agent, decision: Decision, board: Board, limit: int) -> None:
    """Rank offers of one card for one, two for one and one for two by their expected gain.

    The turn must have been planned. The result is the decision's `offers`.
    """
    hand, offers = decision.worlds[0].hand[decision.seat], decision.offers
    without = decision.plain_value
    _find_holders(decision, board)
    start_list(offers, limit)
    for _ in range(limit):
        consider(offers, NONE, LEAST_GAIN * without * (1 - without))
    for single in range(KINDS):
        # Offering a second card cannot gain more than offering either alone would.
        promising = 0
        for given in range(KINDS):
            if given != single and count(hand, given) and decision.holders[len(_PAIRS) + single]:
                gain = _try_offer(agent, decision, board, one(given), one(single), without)
                promising |= (gain > offers.scores[limit - 1]) << given
        for pair in range(len(_PAIRS)):
            first, second = _PAIRS[pair, 0], _PAIRS[pair, 1]
            cards = one(first) + one(second)
            if promising >> first & promising >> second & 1 and covers(hand, cards):
                _try_offer(agent, decision, board, cards, one(single), without)
            if not count(hand, single) or count(cards, single):
                continue
            holders = decision.holders[pair]
            if holders and _would_pay(agent, decision, board, holders, one(single) - cards):
                _try_offer(agent, decision, board, one(single), cards, without)


@jit
def _try_offer(
    agent: Agent, decision: Decision, board: Board, offered: Cards, wanted: Cards, without: float
) -> float:
    """Consider one offer. Returns what the trade would gain if it cost the partner nothing."""
    hand, offers = decision.worlds[0].hand[decision.seat], decision.offers
    value = plan_from(agent, decision, board, PLAIN_ROOT, hand - offered + wanted)
    option = offer(offered, wanted)
    if value - without > offers.scores[offers.size - 1] and option != agent.memory.last_offer:
        consider(
            offers, option, _expected_gain(agent, decision, board, offered, wanted, value, without)
        )
    return value - without


@jit
def _find_holders(decision: Decision, board: Board) -> None:
    """Masks with a bit for each rival and world. Of worlds with the same hand, the first has it."""
    decision.holders.fill(0)
    for rival in range(board.players):
        for world in range(decision.world_count if rival != decision.seat else 0):
            if decision.twin[rival, world] == world:
                hand, bit = decision.worlds[world].hand[rival], rival * MAX_WORLDS + world
                for bundle in range(len(_WANTED)):
                    decision.holders[bundle] |= covers(hand, _WANTED[bundle]) << bit


@jit
def _would_pay(agent: Agent, decision: Decision, board: Board, holders: int, change: Cards) -> bool:
    """Whether in some world a holder would be better off for this change of its hand."""
    while holders:
        rival, world = divmod(lowest_bit(holders), MAX_WORLDS)
        holders &= wrapping_add(holders, -1)
        if score_change(agent, decision, board, rival, world, change) > 0:
            return True
    return False


@jit
def _expected_gain(
    agent: Agent,
    decision: Decision,
    board: Board,
    offered: Cards,
    wanted: Cards,
    value: float,
    without: float,
) -> float:
    """`value` is the chance to win after the trade, before counting the partner's gain."""
    all_decline, weight, gain = 1.0, 0.0, 0.0
    for rival in range(board.players):
        if rival == decision.seat or decision.shunned >> rival & 1:
            continue
        accepts = rival_gain = 0.0
        share = share_of(agent, decision, rival)
        # What the mover's gain costs the rival, as a score.
        cost = UNIT * (value - without) / max(1 - without, 1e-9)
        for world in range(decision.world_count):
            if covers(decision.worlds[world].hand[rival], wanted):
                twin = decision.twin[rival, world]
                if twin == world:
                    decision.changes[world] = score_change(
                        agent, decision, board, rival, world, offered - wanted
                    )
                change = decision.changes[twin]
                willing = 0.5 + 0.5 * (change - cost) / SURE_GAIN
                willing = min(max(willing, LEAST_WILLING), MOST_WILLING) / decision.world_count
                accepts += willing
                rival_gain += willing * change
        if accepts:
            rivals = (1 - value) * (1 + share * (odds_of(int(rival_gain / accepts)) - 1))
            with_rival = value / (value + rivals) - without
            if with_rival > 0:
                all_decline *= 1 - accepts
                weight += accepts
                gain += accepts * with_rival
    return (1 - all_decline) * gain / weight if weight else 0.0
