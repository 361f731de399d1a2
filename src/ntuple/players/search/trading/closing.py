"""The mover's choice among the rivals who accepted or countered."""

from ntuple.compiler.jit import jit
from ntuple.game.actions import Action, Kind, action
from ntuple.game.board import Board
from ntuple.game.state import seat_after
from ntuple.game.trades import partners_of, terms_with
from ntuple.players.agent import Agent
from ntuple.players.search.decision import Decision
from ntuple.players.search.planner import plan_from
from ntuple.players.search.rivals import note_exchange, reset_scale
from ntuple.players.search.trading.danger import danger_factor
from ntuple.players.search.trading.terms import card_bonus
from ntuple.players.search.turn import PLAIN_ROOT, plan_plainly
from ntuple.players.shortlists import consider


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
    return chosen
