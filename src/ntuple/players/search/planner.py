"""The best way to spend a hand: a breadth-first search over builds.

The bank is asked only for what a build lacks, and at the end for whatever improves the hand. Of the
places for one build, only the best is followed in full. Buying a development card ends a plan, with
the exact mean over the cards as its value.
"""

import numpy as np

from ntuple.compiler.intrinsics import (
    either,
    lowest_bit,
    unsigned_shift,
    wrapping_add,
    wrapping_mul,
)
from ntuple.compiler.jit import Record, hot, inlined, jit
from ntuple.compiler.pointers import Slot
from ntuple.game.actions import Action, Kind
from ntuple.game.board import BOARD, Board
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ONE_OF_EACH,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    count,
    covers,
    excess,
    kinds_reaching,
    lots_in,
    next_part,
    one,
    total,
)
from ntuple.game.legal import settlement_places
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import all_points
from ntuple.leaves.evaluator import odds_of
from ntuple.players.agent import AGENT, Agent
from ntuple.players.search.cache import score_of
from ntuple.players.search.counted import note_shares, score_counted
from ntuple.players.search.decision import (
    DECISION,
    MAX_STEPS,
    MET_SLOTS,
    NONE,
    POINT_LEVELS,
    Decision,
    Ending,
    misjudgement,
)
from ntuple.players.search.tree import Build, expand, expand_draw, is_forbidden

MAX_PAYMENTS = 4
"""How many ways to pay for one build are tried."""
_DEV = 3  # follows the members of Build
_COSTS = np.array([ROAD_COST, SETTLEMENT_COST, CITY_COST, DEV_COST])
_ANY_PURCHASE = (1 << len(_COSTS)) - 1
# After a place that was not the best: a lesser road may still lead somewhere, a lesser site not.
_AFTER_LESSER_ROAD = 1 << Build.ROAD | 1 << Build.SETTLEMENT
_SCATTER = 0x2545F4914F6CDD1D

PLANNER = Slot(float, AGENT, DECISION, BOARD)
"""Numba compiles a callee again into each of its callers, unless they reach it by address."""
_run_planner = PLANNER.call


@jit
def begin_plan(decision: Decision) -> None:
    decision.planning += 1
    decision.step_count = decision.reached_count = 0
    decision.best_value = -1.0


@jit
def start_at(
    agent: Agent, decision: Decision, board: Board, node: int, hand: Cards, option: Action
) -> None:
    """Let plans start with this hand at a root, which an action (or NONE) leads to."""
    _add_step(agent, decision, node, hand, NONE, option, 0, 0)


@jit
def plan_from(agent: Agent, decision: Decision, board: Board, node: int, hand: Cards) -> float:
    """The planner's chance to win with this hand, best spent."""
    begin_plan(decision)
    start_at(agent, decision, board, node, hand, NONE)
    return finish_plan(agent, decision, board)


@jit
def finish_plan(agent: Agent, decision: Decision, board: Board) -> float:
    """Follow up all starts. Returns the best chance to win, or -1 if there is no plan."""
    return _run_planner(agent.planner, (agent, decision, board))


@hot
def run_planner(agent: Agent, decision: Decision, board: Board) -> float:
    for index in range(decision.step_count):
        step = decision.steps[index]
        step.purchases = _within_means(decision, decision.nodes[step.node], step.hand)
        _judge_ending(agent, decision, board, index)

    index = 0
    while index < decision.step_count and decision.best_value < 1.0:
        purchases = np.int64(decision.steps[index].purchases)
        while purchases:
            _pay(agent, decision, board, index, lowest_bit(purchases))
            purchases &= purchases - 1
        index += 1

    least = within(decision.best_value, decision.last_trades_margin)
    for reached in range(decision.reached_count if decision.best_value < 1.0 else 0):
        node = decision.nodes[decision.reached[reached]]
        hand = decision.steps[node.best_step[Ending.PASS]].hand
        rates = node.state.rates[decision.seat]
        if (node.best_value[Ending.PASS] >= least) & (kinds_reaching(hand, rates) != 0):
            _trade_last(agent, decision, board, node)
    return decision.best_value


@jit
def within(chance: float, margin: float) -> float:
    """The chance whose odds are lower by this share."""
    return chance * (1 - margin) / (1 - chance * margin + 1e-12)


@jit
def rivals_odds(decision: Decision, node: Record) -> float:
    odds = 0.0
    for rival in range(MAX_SEATS):
        odds += node.odds[rival] * decision.scale[rival]
    return odds


@inlined
def score_ending(
    agent: Agent, decision: Decision, board: Board, node: Record, hand: Cards
) -> tuple[int, float]:
    """The planner's score and its rivals' odds, if the turn ends at this node with this hand."""
    if agent.leaf_counts_cards:
        return score_counted(agent, decision, board, node, hand, 0)
    return score_of(agent, board, node.state, node.own, hand), rivals_odds(decision, node)


@inlined
def _add_step(
    agent: Agent,
    decision: Decision,
    node: int,
    hand: Cards,
    parent: int,
    option: Action,
    lots: Cards,
    taken: Cards,
) -> int:
    """The new step's index, or NONE if this planning has met it already or may not take it."""
    identity = (hand << 1 | (option == Kind.BUY_DEV)) << 16 | node
    scattered = wrapping_mul(identity, _SCATTER)
    slot = unsigned_shift(scattered, 40) & (MET_SLOTS - 1)
    mark = wrapping_add(scattered, decision.planning)
    if decision.met[slot] == mark or decision.step_count == MAX_STEPS:
        return NONE
    if agent.forbidden[0] and is_forbidden(agent, option):
        return NONE
    decision.met[slot] = mark
    step = decision.steps[decision.step_count]
    step.node, step.hand, step.parent, step.action = node, hand, parent, option
    step.lots, step.taken, step.purchases = lots, taken, 0
    decision.step_count += 1
    return decision.step_count - 1


@jit
def _in_bank(decision: Decision, node: Record, hand: Cards) -> Cards:
    return excess(node.state.bank + node.state.hand[decision.seat], hand)


@inlined
def _within_means(decision: Decision, node: Record, hand: Cards) -> int:
    """A mask of the purchases that the hand might pay for. A free road comes before all else."""
    if node.state.free_roads:
        return 1 << Build.ROAD
    trades, purchases = total(lots_in(hand, node.state.rates[decision.seat])), 0
    for purchase in range(len(_COSTS)):
        purchases |= (total(excess(_COSTS[purchase], hand)) <= trades) << purchase
    return purchases


@inlined
def _pay(agent: Agent, decision: Decision, board: Board, index: int, purchase: int) -> None:
    """Make a purchase, with each way to get the missing cards from the bank."""
    step = decision.steps[index]
    node = decision.nodes[step.node]
    cost = 0 if node.state.free_roads else _COSTS[purchase]
    missing, spare = excess(cost, step.hand), excess(step.hand, cost)
    rates, lots, tradable = node.state.rates[decision.seat], 0, 0
    if missing:
        tradable = lots_in(spare, rates)
        in_stock = covers(_in_bank(decision, node, step.hand), missing)
        if total(tradable) < total(missing) or not in_stock:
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
            _buy_card(agent, decision, board, index, left, lots, missing)
        else:
            _build(agent, decision, board, index, purchase, left, lots, missing)


@inlined
def _build(
    agent: Agent,
    decision: Decision,
    board: Board,
    index: int,
    build: int,
    left: Cards,
    lots: Cards,
    taken: Cards,
) -> None:
    parent = decision.steps[index].node
    node = decision.nodes[parent]
    if node.children[build] == NONE:
        expand(agent, decision, board, parent, build)
    leader, highest, first = NONE, -1.0, decision.step_count
    places = _places_for(decision, node, build, left)
    while places:
        place = lowest_bit(places)
        places &= places - 1
        child, option = node.child[build, place], node.child_action[build, place]
        added = _add_step(agent, decision, child, left, index, option, lots, taken)
        if added != NONE:
            value = _judge_ending(agent, decision, board, added)
            leader, highest = either(value > highest, added, leader), max(value, highest)
    all_judged = decision.step_count - first == node.children[build] and not node.state.free_roads
    if agent.settings.prunes_plans and all_judged and leader != NONE:
        node.best_place[build] = leader - first
    if first == decision.step_count or (
        total(left) < total(ROAD_COST) and not node.state.free_roads
    ):
        return
    if build == Build.ROAD:
        means = 0
        for added in range(first, decision.step_count):
            step = decision.steps[added]
            if added == first or node.state.free_roads:
                means = _within_means(decision, decision.nodes[step.node], left)
            step.purchases = means & either(added == leader, _ANY_PURCHASE, _AFTER_LESSER_ROAD)
    else:
        step = decision.steps[leader]
        step.purchases = _within_means(decision, decision.nodes[step.node], left)


@inlined
def _places_for(decision: Decision, node: Record, build: int, left: Cards) -> int:
    """A mask of the children to try. The best with one hand stands for all, but for roads that
    the cards left could follow up."""
    best, seat = node.best_place[build], decision.seat
    if best == NONE or (build == Build.ROAD and covers(left, ROAD_COST)):
        return (1 << node.children[build]) - 1
    places = 1 << best
    if build == Build.ROAD and _within_means(decision, node, left) >> Build.SETTLEMENT & 1:
        sites = settlement_places(node.state, seat)
        for place in range(node.children[build]):
            child = decision.nodes[node.child[build, place]]
            places |= (settlement_places(child.state, seat) != sites) << place
    return places


@inlined
def _chance(score: int, rivals: float) -> float:
    """Under 1 however high the score, so that only a win is worth 1."""
    own = odds_of(score)
    return own / (own * (1 + 1e-9) + rivals)


@inlined
def _record(decision: Decision, index: int, ending: int, value: float) -> None:
    at = decision.steps[index].node
    node = decision.nodes[at]
    fresh, node.planning = node.planning != decision.planning, decision.planning
    decision.reached[decision.reached_count] = at
    decision.reached_count += fresh
    if fresh:
        node.best_value[Ending.PASS] = node.best_value[Ending.BUY] = -1.0
    node.best_step[ending] = either(value > node.best_value[ending], index, node.best_step[ending])
    node.best_value[ending] = max(value, node.best_value[ending])
    decision.best_node = either(value > decision.best_value, at, decision.best_node)
    decision.best_value = max(value, decision.best_value)


@inlined
def _judge_ending(agent: Agent, decision: Decision, board: Board, index: int) -> float:
    """The value of ending the turn at this step, or -1 while a free road is still to be placed."""
    step = decision.steps[index]
    node = decision.nodes[step.node]
    if node.state.free_roads:
        return -1.0
    score, rivals = score_ending(agent, decision, board, node, step.hand)
    score += misjudgement(decision, wrapping_add(decision.node_keys[step.node], step.hand))
    value = 1.0 if node.won else _chance(score, rivals)
    if agent.leaf_counts_cards and value > decision.best_value:
        note_shares(decision, board, rivals)
    _record(decision, index, Ending.PASS, value)
    return value


@inlined
def _buy_card(
    agent: Agent,
    decision: Decision,
    board: Board,
    index: int,
    left: Cards,
    lots: Cards,
    taken: Cards,
) -> None:
    at = decision.steps[index].node
    node = decision.nodes[at]
    points = all_points(node.state, decision.seat)
    level = points % POINT_LEVELS
    shared = agent.settings.prunes_plans and not agent.leaf_counts_cards
    shared &= points + 1 < board.points_to_win
    boost = decision.card_boosts[level] if shared else 0.0
    if node.state.deck and node.draw == NONE and not boost:
        expand_draw(agent, decision, board, node)
    if not node.state.deck or (node.draw == NONE and not boost):
        return
    added = _add_step(agent, decision, at, left, index, Kind.BUY_DEV, lots, taken)
    if added == NONE:
        return
    error = misjudgement(decision, ~decision.node_keys[at])
    value = 0.0 if boost else _mean_over_cards(agent, decision, board, node, left, error)
    if shared:
        score, rivals = score_ending(agent, decision, board, node, left)
        if boost:
            value = _chance(score + error, rivals / boost)
        else:
            decision.card_boosts[level] = value / (1 - value) * rivals / odds_of(score + error)
    _record(decision, added, Ending.BUY, value)


@inlined
def _mean_over_cards(
    agent: Agent, decision: Decision, board: Board, node: Record, left: Cards, error: int
) -> float:
    drawn = decision.draws[node.draw]
    value, rivals = drawn.winning, rivals_odds(decision, node)
    for card in range(KINDS):
        if drawn.chance[card]:
            if agent.leaf_counts_cards:
                score, rivals = score_counted(agent, decision, board, node, left, one(card))
            else:
                score = score_of(agent, board, node.state, drawn.views[card], left)
            value += drawn.chance[card] * _chance(score + error, rivals)
    # A card that is sure to win is not scored, and leaves the rivals nothing to share.
    if agent.leaf_counts_cards and decision.best_value < value < 1:
        note_shares(decision, board, rivals)
    return value


@jit
def _trade_last(agent: Agent, decision: Decision, board: Board, node: Record) -> None:
    """Make the best bank trade after the node's best plan, for as long as one helps."""
    rates, index = node.state.rates[decision.seat], NONE
    while index != node.best_step[Ending.PASS]:
        index = node.best_step[Ending.PASS]
        at, hand = decision.steps[index].node, decision.steps[index].hand
        lots = kinds_reaching(hand, rates)
        stock = kinds_reaching(_in_bank(decision, node, hand), ONE_OF_EACH)
        while lots:
            lot = lots & -lots
            lots -= lot
            left, wanted = hand - (rates & 0xFF * lot), stock & ~lot
            while wanted:
                taken = wanted & -wanted
                wanted -= taken
                added = _add_step(agent, decision, at, left + taken, index, NONE, lot, taken)
                if added != NONE:
                    _judge_ending(agent, decision, board, added)
