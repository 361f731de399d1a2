"""From the planner's steps to choices, whose actions can be played."""

from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Kind, bank_trade
from ntuple.game.cards import count, nth_card, total
from ntuple.players.search.decision import NONE, Decision, Ending, add_choice, is_wanted, prepend


@jit
def keep_plans(decision: Decision) -> None:
    """Add the last planning's best plan for each set of builds to the choices."""
    for reached in range(decision.reached_count):
        node = decision.nodes[decision.reached[reached]]
        for ending in (Ending.PASS, Ending.BUY):
            if node.best_value[ending] >= 0 and is_wanted(decision, node.best_value[ending]):
                choice = add_choice(decision, node.best_value[ending])
                if ending == Ending.PASS:
                    prepend(choice, Kind.END_TURN)
                _spell_out(decision, node.best_step[ending], choice)


@jit
def _spell_out(decision: Decision, index: int, choice: Record) -> None:
    while index != NONE:
        step = decision.steps[index]
        if step.action != NONE:
            prepend(choice, step.action)
        for trade in range(total(step.lots)):
            rates = decision.nodes[decision.steps[step.parent].node].state.rates[decision.seat]
            given, taken = nth_card(step.lots, trade), nth_card(step.taken, trade)
            prepend(choice, bank_trade(given, count(rates, given), taken))
        index = step.parent
