"""What each trade that the mover could offer is worth, to it and to each rival."""

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import jit
from ntuple.game.board import Board
from ntuple.game.state import all_points
from ntuple.players.agent import MAX_DEALS, Agent
from ntuple.players.policies import DANGER
from ntuple.players.search.decision import Decision, plan_briefly
from ntuple.players.search.planner import plan_from
from ntuple.players.search.rivals import exchange_factor
from ntuple.players.search.trading.danger import danger_factor
from ntuple.players.search.trading.deals import keep_deal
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


@jit
def list_deals(agent: Agent, decision: Decision, board: Board) -> None:
    """Fill the agent's `haggle`. The turn must have been planned."""
    hand, pricing = decision.worlds[0].hand[decision.seat], decision.pricing
    if agent.settings.prunes_trades:
        plan_briefly(decision)
    pricing.too_dear.fill(0)
    without = plan_from(agent, decision, board, PLAIN_ROOT, hand)
    wanted = agent.memory.haggle.deal_count = agent.memory.haggle.standby = 0
    agent.memory.haggle.room = MAX_DEALS if agent.settings.collectors else _FEW_DEALS
    for rival in range(board.players):
        if _is_partner(decision, rival):
            make_guesses(agent, decision, board, rival)
            pricing.chances[rival] = (1 - without) * share_of(agent, decision, rival)
            wanted |= bundles_held(decision, rival)
    sizes = UP_TO[agent.settings.trade_cards]
    wanted, offered = wanted & sizes, bundles_in(hand) & sizes
    while wanted:
        asked = lowest_bit(wanted)
        left = offered & ~SHARING[asked]
        wanted &= wanted - 1
        while left:
            paid = lowest_bit(left)
            left &= left - 1
            if not _price(agent, decision, board, paid, asked, without):
                left &= ~CONTAINING[paid]


@jit
def _is_partner(decision: Decision, rival: int) -> bool:
    return rival != decision.seat and not decision.shunned >> rival & 1


@jit
def _price(
    agent: Agent, decision: Decision, board: Board, paid: int, asked: int, without: float
) -> bool:
    """List a trade of two BUNDLES if it may pay. Returns False if paying even more cannot."""
    haggle, pricing = agent.memory.haggle, decision.pricing
    deal, tempting, given, taken = pricing.deal, False, BUNDLES[paid], BUNDLES[asked]
    may_win = all_points(decision.worlds[0], decision.seat) + DANGER >= board.points_to_win
    for rival in range(board.players):
        side = deal.sides[rival]
        side.judges = side.builders = 0
        if _is_partner(decision, rival):
            note_holders(decision, rival, taken, given, side)
        if pricing.too_dear[rival, paid] >> asked & 1:
            side.judges = 0
        if side.judges | side.builders:
            pricing.factors[rival] = exchange_factor(agent, decision, board, rival, taken, given)
            tempting |= may_win or takers(haggle, rival, side, pricing.factors[rival] - 1) != 0
            spurned = pricing.factors[rival] - 1 < LEAST_APPEAL and not may_win
            if spurned and agent.settings.prunes_trades:
                pricing.too_dear[rival, paid] |= CONTAINING[asked]
    if not tempting:  # which spares the plan
        return True

    hand = decision.worlds[0].hand[decision.seat] - given + taken
    value = plan_from(agent, decision, board, PLAIN_ROOT, hand)
    bonus = card_bonus(agent, given, taken)
    deal.given, deal.taken = given, taken
    least_seen = _LONG_SHOT if value >= 1 else 0.0
    for rival in range(board.players):
        side = deal.sides[rival]
        if side.judges | side.builders:
            share, factor = share_of(agent, decision, rival), pricing.factors[rival]
            danger = danger_factor(agent, decision, board, rival, taken, given)
            own, _ = chances_after(value, share, factor * danger)
            _, theirs = chances_after(value, share, factor)
            seen = max(factor - 1, least_seen)
            side.gain = rise(without, own) + bonus
            side.appeal = max(rise(pricing.chances[rival], theirs), LEAST_APPEAL + _UNAWARE * seen)
    keep_deal(haggle, board, deal)
    return rise(without, value) + bonus > 0
