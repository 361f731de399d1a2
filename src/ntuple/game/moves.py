"""What each move does to the state."""

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import jit
from ntuple.game.actions import (
    NO_VICTIM,
    Action,
    Kind,
    cards_in,
    first_of,
    kind_of,
    outcome_of,
    second_of,
)
from ntuple.game.board import DESERT, NO_HEX, Board
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    Dev,
    count,
    covers,
    one,
    total,
)
from ntuple.game.geometry import VERTEX_HEXES
from ntuple.game.pieces import add_knight, place_city, place_road, place_settlement
from ntuple.game.roads import road_places
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import Phase, State, all_points, seat_after, setup_placements
from ntuple.game.trades import terms_with


@jit
def apply_move(board: Board, state: State, move: Action) -> None:
    """Play a move, which must be legal and carry its outcome."""
    kind, first, seat = kind_of(move), first_of(move), state.actor
    if kind == Kind.ROLL:
        _roll(board, state, outcome_of(move))
    elif kind == Kind.END_TURN:
        end_turn(board, state)
    elif kind == Kind.ROAD:
        _build_road(board, state, first)
    elif kind == Kind.SETTLEMENT:
        _build_settlement(board, state, first)
    elif kind == Kind.CITY:
        pay(state, seat, CITY_COST)
        place_city(board, state, seat, first)
    elif kind == Kind.BUY_DEV:
        pay(state, seat, DEV_COST)
        draw_dev(state, outcome_of(move))
    elif kind == Kind.BANK_TRADE:
        pay(state, seat, cards_in(first) - cards_in(second_of(move)))
    elif kind == Kind.DISCARD:
        pay(state, seat, one(first))
        state.to_discard[seat] -= 1
        _next_discard(board, state)
    elif kind == Kind.ROBBER:
        state.robber = first
        if second_of(move) != NO_VICTIM:
            _hand_over(state, second_of(move), seat, one(outcome_of(move)))
        _resume_turn(state)
    elif kind >= Kind.OFFER:
        _negotiate(board, state, move)
    else:
        _play_dev(board, state, kind, first)
    # Only the mover can win, which after END_TURN is the seat whose turn begins.
    if all_points(state, state.mover) >= board.points_to_win and state.turn < board.turn_cap:
        state.winner = state.mover
        state.phase = Phase.OVER


@jit
def pay(state: State, seat: int, cards: Cards) -> None:
    """Move cards from a seat to the bank, or back where counts are negative."""
    state.hand[seat] -= cards
    state.bank += cards


@jit
def draw_dev(state: State, card: int) -> None:
    state.deck -= one(card)
    state.dev[state.mover] += one(card)
    state.fresh += one(card)


@jit
def end_turn(board: Board, state: State) -> None:
    state.mover = state.actor = seat_after(board, state.mover, 1)
    state.rolled = state.dev_played = False
    state.fresh = state.offers = 0
    state.turn += 1
    state.phase = Phase.BEFORE_ROLL if state.turn < board.turn_cap else Phase.OVER


@jit
def owed(board: Board, state: State, seat: int, rolled: int) -> Cards:
    """What a roll pays a seat if the bank has enough."""
    cards = 0
    for place in range(2):
        tile = board.hexes_with[rolled, place]
        if tile != NO_HEX and tile != state.robber:
            cards += state.stake[tile, seat] * one(board.terrain[tile])
    return cards


@jit
def _hand_over(state: State, giver: int, taker: int, cards: Cards) -> None:
    state.hand[giver] -= cards
    state.hand[taker] += cards


@jit
def _resume_turn(state: State) -> None:
    state.actor = state.mover
    state.phase = Phase.MAIN if state.rolled else Phase.BEFORE_ROLL


@jit
def _roll(board: Board, state: State, rolled: int) -> None:
    state.rolled = True
    if rolled == 7:
        for seat in range(MAX_SEATS):
            cards = total(state.hand[seat])
            state.to_discard[seat] = cards // 2 if cards > board.discard_limit else 0
        _next_discard(board, state)
        return
    state.phase = Phase.MAIN
    claims = 0
    for seat in range(MAX_SEATS):
        claims += owed(board, state, seat, rolled)
    if covers(state.bank, claims):
        for seat in range(MAX_SEATS):
            pay(state, seat, -owed(board, state, seat, rolled))
        return
    for resource in range(KINDS):
        supply, demand = count(state.bank, resource), count(claims, resource)
        for seat in range(MAX_SEATS):
            claim = count(owed(board, state, seat, rolled), resource)
            # A bank that runs short pays only a seat that is alone in being owed.
            if demand <= supply or claim == demand:
                pay(state, seat, -min(claim, supply) * one(resource))


@jit
def _next_discard(board: Board, state: State) -> None:
    for places in range(board.players):
        seat = seat_after(board, state.mover, places)
        if state.to_discard[seat]:
            state.actor, state.phase = seat, Phase.DISCARD
            return
    state.actor, state.phase = state.mover, Phase.ROBBER


@jit
def _build_settlement(board: Board, state: State, vertex: int) -> None:
    seat = state.mover
    place_settlement(board, state, seat, vertex)
    if state.phase != Phase.SETUP_SETTLEMENT:
        pay(state, seat, SETTLEMENT_COST)
        return
    state.last_settlement = vertex
    state.phase = Phase.SETUP_ROAD
    tiles = VERTEX_HEXES[vertex] if setup_placements(state) > board.players else 0
    while tiles:
        terrain = board.terrain[lowest_bit(tiles)]
        tiles &= tiles - 1
        if terrain != DESERT:
            pay(state, seat, -one(terrain))


@jit
def _build_road(board: Board, state: State, edge: int) -> None:
    place_road(board, state, state.mover, edge)
    if state.phase == Phase.MAIN:
        pay(state, state.mover, ROAD_COST)
    elif state.phase == Phase.FREE_ROAD:
        _grant_roads(state, state.free_roads - 1)
    else:
        placed, last = setup_placements(state), 2 * board.players - 1
        state.mover = state.actor = max(0, min(placed, last - placed))
        state.phase = Phase.SETUP_SETTLEMENT if placed <= last else Phase.BEFORE_ROLL


@jit
def _grant_roads(state: State, roads: int) -> None:
    east, south = road_places(state, state.mover)
    state.free_roads = roads if east | south else 0
    if state.free_roads:
        state.phase = Phase.FREE_ROAD
    else:
        _resume_turn(state)


@jit
def _play_dev(board: Board, state: State, kind: int, argument: int) -> None:
    seat = state.mover
    if kind == Kind.KNIGHT:
        card = Dev.KNIGHT
        add_knight(state, seat)
        state.phase = Phase.ROBBER
    elif kind == Kind.ROAD_BUILDING:
        card = Dev.ROAD_BUILDING
        _grant_roads(state, 2)
    elif kind == Kind.YEAR_OF_PLENTY:
        card = Dev.YEAR_OF_PLENTY
        pay(state, seat, -cards_in(argument))
    else:
        card = Dev.MONOPOLY
        for rival in range(board.players):
            _hand_over(state, rival, seat, count(state.hand[rival], argument) * one(argument))
    state.dev[seat] -= one(card)
    state.played += one(card)
    state.dev_played = True


@jit
def _negotiate(board: Board, state: State, move: Action) -> None:
    kind = kind_of(move)
    if kind == Kind.OFFER:
        state.offered, state.wanted = cards_in(first_of(move)), cards_in(second_of(move))
        state.offers += 1
    elif kind == Kind.ACCEPT or kind == Kind.COUNTER:
        state.willing |= 1 << state.actor
        state.counters[state.actor] = move if kind == Kind.COUNTER else 0
    elif kind == Kind.CONFIRM:
        given, taken = terms_with(state, first_of(move))
        _hand_over(state, state.mover, first_of(move), given - taken)
    if state.phase != Phase.CHOOSE_PARTNER:
        state.actor = seat_after(board, state.actor, 1)
        state.phase = Phase.CHOOSE_PARTNER if state.actor == state.mover else Phase.ANSWER
        if state.phase == Phase.ANSWER or state.willing:
            return
    state.offered = state.wanted = state.willing = 0
    state.counters.fill(0)
    _resume_turn(state)
