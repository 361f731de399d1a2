"""The mover's choice among the rivals who accepted or countered."""

from ntuple.compiler.jit import jit
from ntuple.game.actions import Action, Kind, action, first_of, offer
from ntuple.game.board import Board
from ntuple.game.state import State, seat_after
from ntuple.game.trades import partners_of, terms_with
from ntuple.players.agent import Agent
from ntuple.players.search.decision import Decision
from ntuple.players.search.planner import plan_from
from ntuple.players.search.rivals import note_exchange, reset_scale
from ntuple.players.search.trading.danger import danger_factor
from ntuple.players.search.trading.deals import holds_out
from ntuple.players.search.trading.terms import card_bonus, rise
from ntuple.players.search.turn import PLAIN_ROOT, plan_plainly
from ntuple.players.shortlists import consider

_TIE_BREAK = 1e-9  # so that the choice that is made is listed first


@jit
def choose_partner(agent: Agent, decision: Decision, board: Board) -> Action:
    """The trade that leaves the best chance to win, if any beats withdrawing."""
    state, without = decision.worlds[0], plan_plainly(agent, decision, board)
    chosen, highest = action(Kind.WITHDRAW, 0, 0), without
    consider(decision.weighed, chosen, without)
    for places in range(1, board.players):
        rival = seat_after(board, decision.seat, places)
        if (partners_of(state) & ~decision.shunned) >> rival & 1:
            given, taken = terms_with(state, rival)
            reset_scale(decision)
            note_exchange(agent, decision, board, rival, taken, given)
            decision.scale[rival] *= danger_factor(agent, decision, board, rival, taken, given)
            hand = state.hand[decision.seat] - given + taken
            value = plan_from(agent, decision, board, PLAIN_ROOT, hand)
            bonus = card_bonus(agent, given, taken)
            if state.counters[rival]:
                bonus -= agent.settings.trade_margin
            value += bonus * without * (1 - without)
            consider(decision.weighed, action(Kind.CONFIRM, rival, 0), value)
            if value > highest:
                chosen, highest = action(Kind.CONFIRM, rival, 0), value
    if chosen != Kind.WITHDRAW and highest < 1:
        gain = rise(without, highest) + agent.settings.trade_margin
        if _waits(agent, board, state, first_of(chosen), gain):
            chosen = action(Kind.WITHDRAW, 0, 0)
            consider(decision.weighed, chosen, highest + _TIE_BREAK)
    return chosen


@jit
def _waits(agent: Agent, board: Board, state: State, rival: int, gain: float) -> bool:
    """Whether to turn down this rival's counter-offer, for now."""
    settings, memory, left = agent.settings, agent.memory, agent.settings.offers - state.offers
    priced = settings.haggles and memory.priced_hand == state.hand[agent.seat]
    if not (settings.holds_out and state.counters[rival] and priced and left > 0):
        return False
    given, taken = terms_with(state, rival)
    return holds_out(memory.haggle, board, left, offer(given, taken), gain)
