"""What each trade that the mover could offer is worth, to it and to each rival."""

from ntuple.compiler.intrinsics import assign, lowest_bit
from ntuple.compiler.jit import Record, jit
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, Cards, covers, nth_card, total
from ntuple.game.state import all_points
from ntuple.players.agent import MAX_DEALS, Agent
from ntuple.players.policies import DANGER
from ntuple.players.search.decision import Decision
from ntuple.players.search.planner import plan_from
from ntuple.players.search.rivals import exchange_factor
from ntuple.players.search.trading.danger import danger_factor
from ntuple.players.search.trading.deals import acceptance, keep_deal, prospect
from ntuple.players.search.trading.guesses import LEAST_APPEAL, make_guesses, note_holders, takers
from ntuple.players.search.trading.terms import (
    BUNDLES,
    CONTAINING,
    SHARING,
    UP_TO,
    bundles_held,
    bundles_in,
    card_bonus,
    chances_after,
    rise,
    share_of,
)
from ntuple.players.search.turn import PLAIN_ROOT

_UNAWARE = 0.02
"""A rival may not see what the mover gains, so this share of its own gain always counts."""
_FEW_DEALS = 48  # enough without collectors, who might take almost any trade
_LONG_SHOT = 0.1  # a trade that wins the game is tried as if the rival gained this much
_LIKELY = 0.5  # the least chance of each trade of a pair
_SEQUEL_SHARE = 0.8  # of what a second trade would add, since it may cost more than it does now


@jit
def list_deals(agent: Agent, decision: Decision, board: Board) -> None:
    """Fill the agent's `haggle`. The turn must have been planned."""
    hand, pricing = decision.worlds[0].hand[decision.seat], decision.pricing
    without = plan_from(agent, decision, board, PLAIN_ROOT, hand)
    wanted = agent.memory.haggle.deal_count = 0
    agent.memory.haggle.room = MAX_DEALS if agent.settings.collectors else _FEW_DEALS
    for rival in range(board.players):
        if _is_partner(decision, rival):
            make_guesses(agent, decision, board, rival)
            pricing.chances[rival] = (1 - without) * share_of(decision, rival)
            wanted |= bundles_held(decision, rival)
    sizes = UP_TO[agent.settings.trade_cards]
    wanted, offered = wanted & sizes, bundles_in(hand) & sizes
    pricing.buy_chances.fill(0.0)
    while wanted:
        taken, left = BUNDLES[lowest_bit(wanted)], offered & ~SHARING[lowest_bit(wanted)]
        wanted &= wanted - 1
        while left:
            given, dearer = BUNDLES[lowest_bit(left)], CONTAINING[lowest_bit(left)]
            left &= left - 1
            if not _price(agent, decision, board, given, taken, without):
                left &= ~dearer
    if agent.settings.trade_pairs:
        _list_pairs(agent, decision, board, without)


@jit
def _is_partner(decision: Decision, rival: int) -> bool:
    return rival != decision.seat and not decision.shunned >> rival & 1


@jit
def _price(
    agent: Agent, decision: Decision, board: Board, given: Cards, taken: Cards, without: float
) -> bool:
    """List one trade if it may pay. Returns False if giving even more for these cards cannot."""
    haggle, pricing = agent.memory.haggle, decision.pricing
    deal, tempting = pricing.deal, False
    may_win = all_points(decision.worlds[0], decision.seat) + DANGER >= board.points_to_win
    for rival in range(board.players):
        side = deal.sides[rival]
        side.judges = side.builders = 0
        if _is_partner(decision, rival):
            note_holders(decision, rival, taken, given, side)
        if side.judges | side.builders:
            pricing.factors[rival] = exchange_factor(agent, decision, board, rival, taken, given)
            tempting |= may_win or takers(haggle, rival, side, pricing.factors[rival] - 1) != 0
    if not tempting:  # which spares the plan
        return True

    hand = decision.worlds[0].hand[decision.seat] - given + taken
    value, bonus = (
        plan_from(agent, decision, board, PLAIN_ROOT, hand),
        card_bonus(agent, given, taken),
    )
    deal.given, deal.taken, deal.value, deal.sequel = given, taken, value, 0.0
    for rival in range(board.players):
        side = deal.sides[rival]
        if side.judges | side.builders:
            share, factor = share_of(decision, rival), pricing.factors[rival]
            danger = danger_factor(agent, decision, board, rival, taken, given)
            own, _ = chances_after(value, share, factor * danger)
            _, theirs = chances_after(value, share, factor)
            seen = max(factor - 1, _LONG_SHOT * (value >= 1))
            side.gain = rise(without, own) + bonus
            side.appeal = max(rise(pricing.chances[rival], theirs), LEAST_APPEAL + _UNAWARE * seen)
    if agent.settings.trade_pairs and total(taken) == 1:
        _note_buy(haggle, pricing, board)
    keep_deal(haggle, board, deal)
    return rise(without, value) + bonus > 0


@jit
def _note_buy(haggle: Record, pricing: Record, board: Board) -> None:
    """Keep the best way to get each card that is likely to work, even if alone it is a loss."""
    deal, resource = pricing.deal, nth_card(pricing.deal.taken, 0)
    chance, deal.gain = prospect(haggle, board, deal, -1.0)
    is_better = not pricing.buy_chances[resource] or deal.gain > pricing.buys[resource].gain
    if chance > _LIKELY and is_better:
        pricing.buy_chances[resource] = chance
        assign(pricing.buys[resource], deal)


@jit
def _list_pairs(agent: Agent, decision: Decision, board: Board, without: float) -> None:
    """List each of those again, with what the best second one would add beyond its own worth."""
    hand, pricing = decision.worlds[0].hand[decision.seat], decision.pricing
    haggle = agent.memory.haggle
    for resource in range(KINDS):
        first = pricing.buys[resource]
        for other in range(KINDS if pricing.buy_chances[resource] else 0):
            second = pricing.buys[other]
            chance = (
                _chance_of_sequel(haggle, board, first, second)
                if pricing.buy_chances[other]
                else 0.0
            )
            if chance > _LIKELY and covers(hand, first.given + second.given):
                after = hand - first.given - second.given + first.taken + second.taken
                added = rise(without, plan_from(agent, decision, board, PLAIN_ROOT, after))
                added -= rise(without, first.value) + rise(without, second.value)
                added += min(second.gain, 0.0)
                first.sequel = max(first.sequel, _SEQUEL_SHARE * chance * added)
        if pricing.buy_chances[resource] and first.sequel:
            keep_deal(haggle, board, first)


@jit
def _chance_of_sequel(haggle: Record, board: Board, first: Record, second: Record) -> float:
    """That another rival than the first trade's takes the second. One rival gets one offer."""
    together = weighted = 0.0
    for partner in range(board.players):
        all_decline = 1.0
        for rival in range(board.players):
            all_decline *= 1 - (rival != partner) * acceptance(haggle, rival, second)
        together += acceptance(haggle, partner, first)
        weighted += acceptance(haggle, partner, first) * (1 - all_decline)
    return weighted / together
