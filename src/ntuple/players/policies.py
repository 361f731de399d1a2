"""Two fixed policies without search, and a random player.

`fast` builds the best thing that it can afford. `eta` saves for the build that it expects to
afford soonest. They teach the first tables, fill the lineups, and play the rivals in lookahead.
"""

import numpy as np

from ntuple.compiler.intrinsics import bit_count, lowest_bit
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.actions import Action, Kind, action, bank_trade, bundle, offer
from ntuple.game.board import Board, best_sites
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    FULL_BANK,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    Dev,
    count,
    covers,
    excess,
    lots_in,
    nth_card,
    one,
    total,
)
from ntuple.game.legal import (
    MAX_ACTIONS,
    city_places,
    legal_actions,
    playable_devs,
    settlement_places,
)
from ntuple.game.roads import extend, free_edges, network
from ntuple.game.state import MAX_ROADS, MAX_SETTLEMENTS, Phase, State, seat_after
from ntuple.game.streams import below
from ntuple.game.trades import terms_with
from ntuple.players.agent import Agent
from ntuple.players.shortlists import SHORTLIST, list_roads, list_roads_among, list_robber_moves

NOTHING = -1
NEW_RESOURCE_VALUE = 1.5  # in pips, when choosing an opening site
WORTHWHILE_ROAD = 1.0  # the least shortlist score
DEV_PATIENCE = 2.0  # a development card's wait counts so many times, as it is worth less
DANGER = 2  # no trade with a rival who is within so many points of winning
MONOPOLY_HAUL = 4  # the fewest cards worth playing the card for

BUILDER_WORKSPACE = record_type(shortlist=SHORTLIST, legal=(np.int64, MAX_ACTIONS))
_workspace_at = record_reader(BUILDER_WORKSPACE)


@jit
def decide_random(agent: Agent, board: Board, seen: State) -> Action:
    legal = _workspace_at(agent.workspace).legal
    return legal[below(agent.key, legal_actions(board, seen, legal))]


@jit
def decide_fast(agent: Agent, board: Board, seen: State) -> Action:
    return _decide(agent, board, seen, False)


@jit
def decide_eta(agent: Agent, board: Board, seen: State) -> Action:
    return _decide(agent, board, seen, True)


@jit
def _decide(agent: Agent, board: Board, seen: State, saves: bool) -> Action:
    chosen = builder_action(board, seen, saves, _workspace_at(agent.workspace).shortlist)
    if chosen == Kind.END_TURN and board.trading:
        return _offer_or_end(seen, goal_of(seen, seen.mover, saves))
    return chosen


@jit
def builder_action(board: Board, state: State, saves: bool, shortlist: Record) -> Action:
    """A builder's action, offers aside. It reads no rival's hidden cards."""
    seat, phase = state.actor, state.phase
    if phase == Phase.MAIN:
        return _spend(board, state, saves, shortlist)
    if phase == Phase.BEFORE_ROLL:
        return Kind.KNIGHT if should_chase_robber(state) else Kind.ROLL
    if phase == Phase.SETUP_SETTLEMENT:
        return action(Kind.SETTLEMENT, _opening_site(board, state), 0)
    if phase == Phase.DISCARD:
        spare = excess(state.hand[seat], goal_of(state, seat, saves))
        return action(Kind.DISCARD, _most_of(spare if spare else state.hand[seat]), 0)
    if phase == Phase.ANSWER:
        return _answer(board, state, goal_of(state, seat, saves))
    if phase == Phase.CHOOSE_PARTNER:
        return _choose_partner(board, state, goal_of(state, seat, saves))
    if phase == Phase.ROBBER:
        list_robber_moves(board, state, seat, 1, shortlist)
    elif phase == Phase.FREE_ROAD:
        list_roads(board, state, seat, 1, shortlist)
    else:
        east, south = free_edges(state, 1 << state.last_settlement)
        list_roads_among(board, state, seat, east, south, 1, shortlist)
    return shortlist.actions[0]


@jit
def should_chase_robber(state: State) -> bool:
    """Whether the mover has a knight to play and a hex to free with it."""
    return (
        count(playable_devs(state), Dev.KNIGHT) > 0 and state.stake[state.robber, state.mover] > 0
    )


@jit
def opening_value(board: Board, state: State, vertex: int) -> float:
    value = float(board.site_value[vertex])
    for resource in range(KINDS):
        new = count(state.pips[state.mover], resource) == 0
        value += NEW_RESOURCE_VALUE * (new & (count(board.site_pips[vertex], resource) > 0))
    return value


@jit
def _opening_site(board: Board, state: State) -> int:
    best, highest, sites = 0, -1.0, state.open_sites
    while sites:
        vertex = lowest_bit(sites)
        sites &= sites - 1
        value = opening_value(board, state, vertex)
        if value > highest:
            best, highest = vertex, value
    return best


@jit
def _most_of(cards: Cards) -> int:
    most = 0
    for resource in range(1, KINDS):
        if count(cards, resource) > count(cards, most):
            most = resource
    return most


@jit
def _settling_cost(state: State, seat: int) -> Cards:
    """Of the nearest settlement with the roads to it, or 0 if there is none within two roads."""
    if bit_count(state.settlements[seat]) < MAX_SETTLEMENTS:
        reached = network(state, seat)
        for roads in range(min(3, MAX_ROADS - state.road_count[seat] + 1)):
            if reached & state.open_sites:
                return SETTLEMENT_COST + roads * ROAD_COST
            reached = extend(state, seat, reached)
    return 0


@jit
def _wait_for(state: State, seat: int, cost: Cards) -> float:
    """Roughly how many times 36 rolls it takes to collect the missing cards."""
    missing, pips = excess(cost, state.hand[seat]), state.pips[seat]
    by_trade = total(pips) / 16
    wait = 0.0
    for resource in range(KINDS):
        wait = max(wait, count(missing, resource) / (count(pips, resource) + by_trade + 0.1))
    return wait + 0.02 * total(missing)


@jit
def goal_of(state: State, seat: int, saves: bool) -> Cards:
    """The cost of the build that the seat is collecting cards for."""
    goal, soonest = ROAD_COST, np.inf
    for cost in (
        CITY_COST if city_places(state, seat) else 0,
        _settling_cost(state, seat),
        DEV_COST if state.deck else 0,
    ):
        if cost:
            wait = _wait_for(state, seat, cost) if saves else total(excess(cost, state.hand[seat]))
            wait = DEV_PATIENCE * wait + 0.1 if cost == DEV_COST else wait
            if wait < soonest:
                goal, soonest = cost, wait
    return goal


@jit
def _afford(state: State, cost: Cards, purchase: Action) -> Action:
    """The purchase, or a bank trade on the way to it if trades can complete it, or NOTHING."""
    hand, rates = state.hand[state.mover], state.rates[state.mover]
    missing = excess(cost, hand)
    if not missing:
        return purchase
    lots = lots_in(excess(hand, cost), rates)
    if total(lots) < total(missing) or not covers(state.bank, missing):
        return NOTHING
    return bank_trade(_most_of(lots), count(rates, _most_of(lots)), _most_of(missing))


@jit
def _build_on(board: Board, state: State, kind: int, sites: int, cost: Cards) -> Action:
    if not sites:
        return NOTHING
    return _afford(state, cost, action(kind, lowest_bit(best_sites(board, sites)[1]), 0))


@jit
def _spend(board: Board, state: State, saves: bool, shortlist: Record) -> Action:
    seat = state.mover
    chosen = _build_on(board, state, Kind.CITY, city_places(state, seat), CITY_COST)
    sites = settlement_places(state, seat)
    if chosen == NOTHING:
        chosen = _build_on(board, state, Kind.SETTLEMENT, sites, SETTLEMENT_COST)
    if chosen == NOTHING and playable_devs(state):
        chosen = _play_card(board, state, goal_of(state, seat, saves))
    if chosen != NOTHING:
        return chosen

    # A saver spends only what its goal does not need, until its hand is at risk.
    kept = 0
    if saves and total(state.hand[seat]) <= board.discard_limit:
        kept = goal_of(state, seat, True)
    wants_roads = kept != SETTLEMENT_COST and covers(kept, SETTLEMENT_COST)
    road_budget = _budget(state, ROAD_COST, 0 if wants_roads else kept)
    if not sites and _afford(state, road_budget, Kind.ROAD) != NOTHING:
        list_roads(board, state, seat, 1, shortlist)
        if shortlist.size and shortlist.scores[0] >= WORTHWHILE_ROAD:
            return _afford(state, road_budget, shortlist.actions[0])
    if state.deck:
        budget = _budget(state, DEV_COST, 0 if kept == DEV_COST else kept)
        chosen = _afford(state, budget, Kind.BUY_DEV)
    return Kind.END_TURN if chosen == NOTHING else chosen


@jit
def _budget(state: State, cost: Cards, kept: Cards) -> Cards:
    """The cost, on top of the cards that the mover already holds toward `kept`."""
    return cost + kept - excess(kept, state.hand[state.mover])


@jit
def _play_card(board: Board, state: State, goal: Cards) -> Action:
    playable, hand = playable_devs(state), state.hand[state.mover]
    missing = excess(goal, hand)
    if count(playable, Dev.YEAR_OF_PLENTY) and total(missing) >= 2:
        taken = one(nth_card(missing, total(missing) - 1)) + one(nth_card(missing, 0))
        if covers(state.bank, taken):
            return action(Kind.YEAR_OF_PLENTY, bundle(taken), 0)
    if count(playable, Dev.MONOPOLY):
        out = (
            _likely_haul(board, state)
            if board.face_down_discards
            else FULL_BANK - state.bank - hand
        )
        if count(out, _most_of(out)) >= MONOPOLY_HAUL:
            return action(Kind.MONOPOLY, _most_of(out), 0)
    if count(playable, Dev.ROAD_BUILDING) and state.road_count[state.mover] < MAX_ROADS:
        return Kind.ROAD_BUILDING
    return Kind.KNIGHT if count(playable, Dev.KNIGHT) else NOTHING


@jit
def _likely_haul(board: Board, state: State) -> Cards:
    """The rivals' cards, if each hand mirrors what its owner produces."""
    haul = 0
    for places in range(1, board.players):
        rival = seat_after(board, state.mover, places)
        cards, pips = total(state.hand[rival]), max(total(state.pips[rival]), 1)
        for resource in range(KINDS):
            haul += (cards * count(state.pips[rival], resource) + pips // 2) // pips * one(resource)
    return haul


@jit
def _offer_or_end(seen: State, goal: Cards) -> Action:
    """When near its goal a builder offers one spare card for a missing one, and then two."""
    hand = seen.hand[seen.mover]
    missing, spare = excess(goal, hand), excess(hand, goal)
    if seen.offers == 2 or total(spare) <= seen.offers or not 0 < total(missing) <= 2:
        return Kind.END_TURN
    offered = one(_most_of(spare))
    offered += seen.offers * one(_most_of(spare - offered))
    return offer(offered, one(_most_of(missing)))


@jit
def suits_builder(hand: Cards, goal: Cards, given: Cards, taken: Cards) -> bool:
    """Whether a trade brings the goal nearer, or adds a card at no cost to it."""
    if not covers(hand, given):
        return False
    nearer = total(excess(goal, hand)) - total(excess(goal, hand - given + taken))
    return nearer >= 0 and nearer + total(taken) - total(given) > 0


@jit
def is_dangerous(board: Board, state: State, seat: int) -> bool:
    return state.points[seat] + DANGER >= board.points_to_win


@jit
def _answer(board: Board, state: State, goal: Cards) -> Action:
    suits = suits_builder(state.hand[state.actor], goal, state.wanted, state.offered)
    return Kind.ACCEPT if suits and not is_dangerous(board, state, state.mover) else Kind.DECLINE


@jit
def _choose_partner(board: Board, state: State, goal: Cards) -> Action:
    """The willing rival with the fewest points. A counter-offer is judged as an offer is."""
    chosen, fewest = action(Kind.WITHDRAW, 0, 0), board.points_to_win - DANGER
    hand = state.hand[state.mover]
    for places in range(1, board.players):
        rival = seat_after(board, state.mover, places)
        given, taken = terms_with(state, rival)
        suits = not state.counters[rival] or suits_builder(hand, goal, given, taken)
        if state.willing >> rival & 1 and suits and state.points[rival] < fewest:
            chosen, fewest = action(Kind.CONFIRM, rival, 0), state.points[rival]
    return chosen
