"""The best way to spend a hand: a breadth-first search over builds.

The bank is asked only for what a build lacks, and at the end for whatever improves the hand. Of the
places for one build, only the best is followed in full. Buying a development card ends a plan, with
the exact mean over the cards as its value.
"""

from ntuple.compiler.intrinsics import unsigned_shift, wrapping_add, wrapping_mul
from ntuple.compiler.jit import Record, jit
from ntuple.compiler.pointers import Slot
from ntuple.game.actions import Action, Kind, bank_trade, kind_of
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    count,
    covers,
    excess,
    lots_in,
    next_part,
    nth_card,
    one,
    total,
)
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.seam import odds_of, score_hand
from ntuple.players.seam import AGENT, Agent
from ntuple.players.search.desk import (
    DESK,
    MAX_STEPS,
    MET_SLOTS,
    NONE,
    Desk,
    add_choice,
    is_wanted,
    misjudgement,
    prepend,
)
from ntuple.players.search.tree import Build, expand, expand_draw, is_forbidden

LAST_TRADES_MARGIN = 0.12
"""Trades at the end of a turn are tried for plans whose odds are within this share of the best."""
MAX_PAYMENTS = 4
"""How many ways to pay for one build are tried."""
_DEV = 3  # follows the members of Build
_COSTS = (ROAD_COST, SETTLEMENT_COST, CITY_COST, DEV_COST)
_SCATTER = 0x2545F4914F6CDD1D
_END, _BUY = 0, 1

PLANNER = Slot(float, AGENT, DESK, BOARD)
"""Numba compiles a callee again into each of its callers, unless they reach it by address."""
_run_planner = PLANNER.call


@jit
def begin_plan(desk: Desk) -> None:
    desk.planning += 1
    desk.step_count = desk.reached_count = 0
    desk.best_value = -1.0


@jit
def start_at(agent: Agent, desk: Desk, node: int, hand: Cards, option: Action) -> None:
    """Let plans start with this hand at a root, which an action (or NONE) leads to."""
    index = _add_step(agent, desk, node, hand, NONE, option, 0, 0)
    if index != NONE:
        desk.steps[index].leads = True
        _judge_ending(agent, desk, index)


@jit
def plan_from(agent: Agent, desk: Desk, board: Board, node: int, hand: Cards) -> float:
    """The planner's chance to win with this hand, best spent."""
    begin_plan(desk)
    start_at(agent, desk, node, hand, NONE)
    return finish_plan(agent, desk, board)


@jit
def finish_plan(agent: Agent, desk: Desk, board: Board) -> float:
    """Follow up all starts. Returns the best chance to win, or -1 if there is no plan."""
    return _run_planner(agent.planner, (agent, desk, board))


@jit
def run_planner(agent: Agent, desk: Desk, board: Board) -> float:
    index = 0
    while index < desk.step_count and desk.best_value < 1.0:
        step = desk.steps[index]
        if desk.nodes[step.node].state.free_roads:
            _build(agent, desk, board, index, Build.ROAD, step.hand, 0, 0)
        elif total(step.hand) >= total(ROAD_COST) and step.action != Kind.BUY_DEV:
            # A lesser road may still lead somewhere; a lesser site does not.
            lesser = Build.CITY if kind_of(step.action) == Kind.ROAD else 0
            for purchase in range(len(_COSTS) if step.leads else lesser):
                _pay(agent, desk, board, index, purchase)
        index += 1

    least = within(desk.best_value, LAST_TRADES_MARGIN)
    for reached in range(desk.reached_count if desk.best_value < 1.0 else 0):
        node = desk.nodes[desk.reached[reached]]
        if node.best_value[_END] >= least:
            _trade_last(agent, desk, node)
    return desk.best_value


@jit
def within(chance: float, margin: float) -> float:
    """The chance whose odds are lower by this share."""
    return chance * (1 - margin) / (1 - chance * margin + 1e-12)


@jit
def rivals_odds(desk: Desk, node: Record) -> float:
    odds = 0.0
    for rival in range(MAX_SEATS):
        odds += node.odds[rival] * desk.scale[rival]
    return odds


@jit
def _add_step(
    agent: Agent,
    desk: Desk,
    node: int,
    hand: Cards,
    parent: int,
    option: Action,
    lots: Cards,
    taken: Cards,
) -> int:
    """The new step's index, or NONE if this planning has met it already or may not take it."""
    identity = (hand << 1 | (option == Kind.BUY_DEV)) << 16 | node
    met = desk.met[unsigned_shift(wrapping_mul(identity, _SCATTER), 40) % MET_SLOTS]
    if (met[0] == identity and met[1] == desk.planning) or desk.step_count == MAX_STEPS:
        return NONE
    if agent.forbidden[0] and is_forbidden(agent, option):
        return NONE
    met[0], met[1] = identity, desk.planning
    step = desk.steps[desk.step_count]
    step.node, step.hand, step.parent, step.action = node, hand, parent, option
    step.lots, step.taken, step.leads = lots, taken, False
    desk.step_count += 1
    return desk.step_count - 1


@jit
def _in_bank(desk: Desk, node: Record, hand: Cards) -> Cards:
    return excess(node.state.bank + node.state.hand[desk.seat], hand)


@jit
def _pay(agent: Agent, desk: Desk, board: Board, index: int, purchase: int) -> None:
    """Make a purchase, with each way to get the missing cards from the bank."""
    step, cost = desk.steps[index], _COSTS[purchase]
    node = desk.nodes[step.node]
    missing, spare = excess(cost, step.hand), excess(step.hand, cost)
    rates, lots, tradable = node.state.rates[desk.seat], 0, 0
    if missing:
        if total(spare) < 2 * total(missing):
            return
        tradable = lots_in(spare, rates)
        if total(tradable) < total(missing) or not covers(_in_bank(desk, node, step.hand), missing):
            return
    for _ in range(MAX_PAYMENTS if missing else 1):
        left = spare
        if missing:
            lots = next_part(lots, tradable, total(missing))
            if not lots:
                return
            for given in range(KINDS):
                left -= count(lots, given) * count(rates, given) * one(given)
        if purchase == _DEV:
            _buy_card(agent, desk, board, index, left, lots, missing)
        else:
            _build(agent, desk, board, index, purchase, left, lots, missing)


@jit
def _build(
    agent: Agent,
    desk: Desk,
    board: Board,
    index: int,
    build: int,
    left: Cards,
    lots: Cards,
    taken: Cards,
) -> None:
    parent = desk.steps[index].node
    node = desk.nodes[parent]
    if node.children[build] == NONE:
        expand(agent, desk, board, parent, build)
    leader, highest = NONE, -1.0
    for place in range(node.children[build]):
        child, option = node.child[build, place], node.child_action[build, place]
        added = _add_step(agent, desk, child, left, index, option, lots, taken)
        if added != NONE:
            value = _judge_ending(agent, desk, added)
            if value > highest:
                leader, highest = added, value
    if leader != NONE:
        desk.steps[leader].leads = True


@jit
def _chance(score: int, rivals: float) -> float:
    """Under 1 however high the score, so that only a win is worth 1."""
    own = odds_of(score)
    return own / (own * (1 + 1e-9) + rivals)


@jit
def _record(desk: Desk, index: int, ending: int, value: float) -> None:
    at = desk.steps[index].node
    node = desk.nodes[at]
    if node.planning != desk.planning:
        node.planning = desk.planning
        node.best_value[_END] = node.best_value[_BUY] = -1.0
        desk.reached[desk.reached_count] = at
        desk.reached_count += 1
    if value > node.best_value[ending]:
        node.best_value[ending], node.best_step[ending] = value, index
        if value > desk.best_value:
            desk.best_value, desk.best_node = value, at


@jit
def _judge_ending(agent: Agent, desk: Desk, index: int) -> float:
    """The value of ending the turn at this step, or -1 while a free road is still to be placed."""
    step = desk.steps[index]
    node = desk.nodes[step.node]
    if node.state.free_roads:
        return -1.0
    score = score_hand(agent.leaf, node.own, step.hand)
    score += misjudgement(desk, wrapping_add(desk.node_keys[step.node], step.hand))
    value = 1.0 if node.won else _chance(score, rivals_odds(desk, node))
    _record(desk, index, _END, value)
    return value


@jit
def _buy_card(
    agent: Agent, desk: Desk, board: Board, index: int, left: Cards, lots: Cards, taken: Cards
) -> None:
    at = desk.steps[index].node
    node = desk.nodes[at]
    if node.state.deck and node.draw == NONE:
        expand_draw(agent, desk, board, node)
    if node.draw == NONE:
        return
    added = _add_step(agent, desk, at, left, index, Kind.BUY_DEV, lots, taken)
    if added != NONE:
        drawn, error = desk.draws[node.draw], misjudgement(desk, ~desk.node_keys[at])
        value, rivals = drawn.winning, rivals_odds(desk, node)
        for card in range(KINDS):
            if drawn.chance[card]:
                score = score_hand(agent.leaf, drawn.views[card], left)
                value += drawn.chance[card] * _chance(score + error, rivals)
        _record(desk, added, _BUY, value)


@jit
def _trade_last(agent: Agent, desk: Desk, node: Record) -> None:
    """Make the best bank trade after the node's best plan, for as long as one helps."""
    rates, index = node.state.rates[desk.seat], NONE
    while index != node.best_step[_END]:
        index = node.best_step[_END]
        at, hand = desk.steps[index].node, desk.steps[index].hand
        for given in range(KINDS):
            if count(hand, given) >= count(rates, given):
                left, bank = hand - count(rates, given) * one(given), _in_bank(desk, node, hand)
                for taken in range(KINDS):
                    if taken != given and count(bank, taken):
                        after = left + one(taken)
                        added = _add_step(
                            agent, desk, at, after, index, NONE, one(given), one(taken)
                        )
                        if added != NONE:
                            _judge_ending(agent, desk, added)


@jit
def keep_plans(desk: Desk) -> None:
    """Add the last planning's best plan for each set of builds to the choices."""
    for reached in range(desk.reached_count):
        node = desk.nodes[desk.reached[reached]]
        for ending in (_END, _BUY):
            if node.best_value[ending] >= 0 and is_wanted(desk, node.best_value[ending]):
                choice = add_choice(desk, node.best_value[ending])
                if ending == _END:
                    prepend(choice, Kind.END_TURN)
                _spell_out(desk, node.best_step[ending], choice)


@jit
def _spell_out(desk: Desk, index: int, choice: Record) -> None:
    while index != NONE:
        step = desk.steps[index]
        if step.action != NONE:
            prepend(choice, step.action)
        for trade in range(total(step.lots)):
            rates = desk.nodes[desk.steps[step.parent].node].state.rates[desk.seat]
            given, taken = nth_card(step.lots, trade), nth_card(step.taken, trade)
            prepend(choice, bank_trade(given, count(rates, given), taken))
        index = step.parent
