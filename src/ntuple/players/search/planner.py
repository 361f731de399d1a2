"""The best way to spend a hand: a breadth-first search over builds and bank trades.

Buying a development card ends a plan, with the exact mean over the cards as its value.
"""

from ntuple.compiler.intrinsics import unsigned_shift, wrapping_add, wrapping_mul
from ntuple.compiler.jit import Record, jit
from ntuple.game.actions import Action, Kind, bank_trade
from ntuple.game.board import Board
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    count,
    covers,
    one,
)
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.seam import odds_of, score_hand
from ntuple.players.seam import Agent
from ntuple.players.search.desk import (
    BUILD_KINDS,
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

_COSTS = (ROAD_COST, SETTLEMENT_COST, CITY_COST)
_SCATTER = 0x2545F4914F6CDD1D
_END, _BUY = 0, 1


@jit
def begin_plan(desk: Desk) -> None:
    desk.planning += 1
    desk.step_count = desk.reached_count = 0


@jit
def add_step(
    agent: Agent, desk: Desk, node: int, hand: Cards, parent: int, option: Action, taken: int
) -> None:
    """Queue a hand at a node, unless this planning has met it already."""
    identity = hand << 16 | node
    met = desk.met[unsigned_shift(wrapping_mul(identity, _SCATTER), 40) % MET_SLOTS]
    if (met[0] == identity and met[1] == desk.planning) or desk.step_count == MAX_STEPS:
        return
    if agent.forbidden[0] and is_forbidden(agent, option):
        return
    met[0], met[1] = identity, desk.planning
    step = desk.steps[desk.step_count]
    desk.step_count += 1
    step.node, step.hand, step.parent, step.action, step.taken = node, hand, parent, option, taken


@jit
def plan_from(agent: Agent, desk: Desk, board: Board, node: int, hand: Cards) -> float:
    """The planner's chance to win with this hand, best spent."""
    begin_plan(desk)
    add_step(agent, desk, node, hand, NONE, NONE, 0)
    return finish_plan(agent, desk, board)


@jit
def finish_plan(agent: Agent, desk: Desk, board: Board) -> float:
    """Follow up all queued steps. Returns the best chance to win, or -1 if there is no plan."""
    best, index = -1.0, 0
    while index < desk.step_count and best < 1.0:
        step = desk.steps[index]
        node = desk.nodes[step.node]
        if node.state.free_roads:
            _build(agent, desk, board, index, Build.ROAD, 0)
        else:
            value = _judge_step(agent, desk, board, index)
            if value > best:
                best, desk.best_node = value, step.node
            for build in range(BUILD_KINDS):
                if covers(step.hand, _COSTS[build]):
                    _build(agent, desk, board, index, build, _COSTS[build])
            _trade_with_bank(agent, desk, index)
        index += 1
    return best


@jit
def rivals_odds(desk: Desk, node: Record) -> float:
    odds = 0.0
    for rival in range(MAX_SEATS):
        odds += node.odds[rival] * desk.scale[rival]
    return odds


@jit
def _chance(score: int, rivals: float) -> float:
    """Under 1 however high the score, so that only a win is worth 1."""
    own = odds_of(score)
    return own / (own * (1 + 1e-9) + rivals)


@jit
def _judge_step(agent: Agent, desk: Desk, board: Board, index: int) -> float:
    step = desk.steps[index]
    node = desk.nodes[step.node]
    if node.planning != desk.planning:
        node.planning = desk.planning
        node.best_value.fill(-1.0)
        desk.reached[desk.reached_count] = step.node
        desk.reached_count += 1
    rivals = rivals_odds(desk, node)
    option = wrapping_add(desk.node_keys[step.node], step.hand)
    score = score_hand(agent.leaf, node.own, step.hand) + misjudgement(desk, option)
    ending = 1.0 if node.won else _chance(score, rivals)
    if ending > node.best_value[_END]:
        node.best_value[_END], node.best_step[_END] = ending, index
    if node.won or not (covers(step.hand, DEV_COST) and node.state.deck):
        return ending

    if node.draw == NONE:
        expand_draw(agent, desk, board, node)
        if node.draw == NONE:
            return ending
    drawn, error = desk.draws[node.draw], misjudgement(desk, ~option)
    buying = drawn.winning
    for card in range(KINDS):
        if drawn.chance[card]:
            score = score_hand(agent.leaf, drawn.views[card], step.hand - DEV_COST)
            buying += drawn.chance[card] * _chance(score + error, rivals)
    if buying > node.best_value[_BUY]:
        node.best_value[_BUY], node.best_step[_BUY] = buying, index
    return max(ending, buying)


@jit
def _build(agent: Agent, desk: Desk, board: Board, index: int, build: int, cost: Cards) -> None:
    step = desk.steps[index]
    node = desk.nodes[step.node]
    if node.children[build] == NONE:
        expand(agent, desk, board, step.node, build)
    for place in range(node.children[build]):
        child, option = node.child[build, place], node.child_action[build, place]
        add_step(agent, desk, child, step.hand - cost, index, option, step.taken)


@jit
def _trade_with_bank(agent: Agent, desk: Desk, index: int) -> None:
    step = desk.steps[index]
    state = desk.nodes[step.node].state
    rates = state.rates[desk.seat]
    for given in range(KINDS):
        rate = count(rates, given)
        # Giving back what was just bought from the bank is never the cheapest way.
        if count(step.hand, given) >= rate and not step.taken >> given & 1:
            supply = state.bank + state.hand[desk.seat]
            for taken in range(KINDS):
                if taken != given and count(supply, taken) > count(step.hand, taken):
                    hand = step.hand - rate * one(given) + one(taken)
                    option = bank_trade(given, rate, taken)
                    add_step(agent, desk, step.node, hand, index, option, step.taken | 1 << taken)


@jit
def keep_plans(desk: Desk) -> None:
    """Add the last planning's best plan for each set of builds to the choices."""
    for reached in range(desk.reached_count):
        node = desk.nodes[desk.reached[reached]]
        for ending in (_END, _BUY):
            if node.best_value[ending] >= 0 and is_wanted(desk, node.best_value[ending]):
                choice = add_choice(desk, node.best_value[ending])
                prepend(choice, Kind.BUY_DEV if ending == _BUY else Kind.END_TURN)
                index = node.best_step[ending]
                while index != NONE:
                    if desk.steps[index].action != NONE:
                        prepend(choice, desk.steps[index].action)
                    index = desk.steps[index].parent
