"""What the seat to act may do. An observation is enough to tell."""

from ntuple.compiler.intrinsics import bit_count, lowest_bit
from ntuple.compiler.jit import Array, jit
from ntuple.game.actions import (
    NO_VICTIM,
    Action,
    Kind,
    action,
    bank_trade,
    bundle,
    first_of,
    kind_of,
    second_of,
)
from ntuple.game.board import GENERIC, Board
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
from ntuple.game.geometry import HEXES, VERTEX_SLOTS
from ntuple.game.pieces import GENERIC_RATE
from ntuple.game.roads import free_edges, network, road_places
from ntuple.game.state import (
    BANK_RATE,
    MAX_CITIES,
    MAX_SETTLEMENTS,
    Phase,
    State,
    buildings,
)
from ntuple.game.trades import Fault, fault_of, is_proposal, partners_of

MAX_ACTIONS = 192
"""Room for any list of legal actions: 72 roads, 60 bank trades, 22 card plays and the sites."""
ROBBABLE_POINTS = 3
"""A friendly robber stays away from a rival who shows fewer."""


@jit
def settlement_places(state: State, seat: int) -> int:
    if bit_count(state.settlements[seat]) == MAX_SETTLEMENTS:
        return 0
    return network(state, seat) & state.open_sites


@jit
def city_places(state: State, seat: int) -> int:
    return state.settlements[seat] if bit_count(state.cities[seat]) < MAX_CITIES else 0


@jit
def playable_devs(state: State) -> Cards:
    """The development cards that the mover may play now."""
    if state.dev_played:
        return 0
    return (state.dev[state.mover] - state.fresh) & ~(0xFF * one(Dev.POINT))


@jit
def victims(state: State, seat: int, tile: int) -> int:
    """A mask of the seats that this one could rob from a hex."""
    seats = 0
    for rival in range(len(state.hand)):
        seats |= ((state.stake[tile, rival] > 0) & (state.hand[rival] != 0)) << rival
    return seats & ~(1 << seat)


@jit
def robber_places(board: Board, state: State, seat: int) -> int:
    """A mask of the hexes that this seat may move the robber to."""
    others = friendly = (1 << HEXES) - 1 & ~(1 << state.robber)
    for rival in range(board.players if board.friendly_to else 0):
        if (
            rival != seat
            and board.friendly_to >> rival & 1
            and state.points[rival] < ROBBABLE_POINTS
        ):
            for tile in range(HEXES):
                friendly &= ~((state.stake[tile, rival] > 0) << tile)
    return friendly if friendly else others


@jit
def legal_actions(board: Board, state: State, found: Array) -> int:
    """List every legal action but offers and counter-offers. Returns how many."""
    seat, phase = state.actor, state.phase
    if phase == Phase.MAIN:
        found[0] = Kind.END_TURN
        return _card_plays(state, found, _purchases(board, state, found, 1))
    if phase == Phase.BEFORE_ROLL:
        found[0] = Kind.ROLL
        return _card_plays(state, found, 1)
    if phase == Phase.ROBBER:
        return _robber_moves(board, state, found)
    if phase == Phase.DISCARD:
        held = 0
        for resource in range(KINDS):
            held |= (count(state.hand[seat], resource) > 0) << resource
        return _each(Kind.DISCARD, held, 0, found, 0)
    if phase == Phase.SETUP_SETTLEMENT:
        return _each(Kind.SETTLEMENT, state.open_sites, 0, found, 0)
    if phase == Phase.SETUP_ROAD:
        return _roads(free_edges(state, 1 << state.last_settlement), found, 0)
    if phase == Phase.FREE_ROAD:
        return _roads(road_places(state, seat), found, 0)
    if phase == Phase.ANSWER:
        found[0], found[1] = Kind.DECLINE, Kind.ACCEPT
        return 2 if covers(state.hand[seat], state.wanted) else 1
    if phase == Phase.CHOOSE_PARTNER:
        found[0] = Kind.WITHDRAW
        return _each(Kind.CONFIRM, partners_of(state), 0, found, 1)
    return 0


@jit
def is_legal(board: Board, state: State, chosen: Action, scratch: Array) -> bool:
    """Whether any integer is a legal action. `scratch` has room for MAX_ACTIONS."""
    if is_proposal(chosen):
        well_formed = chosen == action(kind_of(chosen), first_of(chosen), second_of(chosen))
        return well_formed and fault_of(board, state, chosen) == Fault.NONE
    for index in range(legal_actions(board, state, scratch)):  # noqa: SIM110
        if scratch[index] == chosen:
            return True
    return False


@jit
def _each(kind: int, mask: int, offset: int, found: Array, size: int) -> int:
    while mask:
        found[size] = action(kind, offset + lowest_bit(mask), 0)
        size += 1
        mask &= mask - 1
    return size


@jit
def _roads(places: tuple[int, int], found: Array, size: int) -> int:
    size = _each(Kind.ROAD, places[0], 0, found, size)
    return _each(Kind.ROAD, places[1], VERTEX_SLOTS, found, size)


@jit
def _purchases(board: Board, state: State, found: Array, size: int) -> int:
    seat = state.mover
    hand = state.hand[seat]
    if covers(hand, ROAD_COST):
        size = _roads(road_places(state, seat), found, size)
    if covers(hand, SETTLEMENT_COST):
        size = _each(Kind.SETTLEMENT, settlement_places(state, seat), 0, found, size)
    if covers(hand, CITY_COST):
        size = _each(Kind.CITY, city_places(state, seat), 0, found, size)
    found[size] = Kind.BUY_DEV
    size += covers(hand, DEV_COST) & (state.deck != 0)

    tradable = 0
    for given in range(KINDS):
        tradable |= (count(hand, given) >= count(state.rates[seat], given)) << given
    while tradable:
        given = lowest_bit(tradable)
        tradable &= tradable - 1
        for rate in range(count(state.rates[seat], given), min(count(hand, given), BANK_RATE) + 1):
            if rate == GENERIC_RATE and not buildings(state, seat) & board.harbour_sites[GENERIC]:
                continue
            for taken in range(KINDS):
                found[size] = bank_trade(given, rate, taken)
                size += (taken != given) & (count(state.bank, taken) > 0)
    return size


@jit
def _card_plays(state: State, found: Array, size: int) -> int:
    playable = playable_devs(state)
    if not playable:
        return size
    if count(playable, Dev.KNIGHT):
        found[size] = Kind.KNIGHT
        size += 1
    if count(playable, Dev.ROAD_BUILDING):
        found[size] = Kind.ROAD_BUILDING
        size += 1
    if count(playable, Dev.MONOPOLY):
        size = _each(Kind.MONOPOLY, (1 << KINDS) - 1, 0, found, size)
    if count(playable, Dev.YEAR_OF_PLENTY):
        if total(state.bank) <= 2:
            found[size] = action(Kind.YEAR_OF_PLENTY, bundle(state.bank), 0)
            return size + 1
        for first in range(KINDS):
            for second in range(first, KINDS):
                pair = one(first) + one(second)
                found[size] = action(Kind.YEAR_OF_PLENTY, bundle(pair), 0)
                size += covers(state.bank, pair)
    return size


@jit
def _robber_moves(board: Board, state: State, found: Array) -> int:
    size, places = 0, robber_places(board, state, state.mover)
    for tile in range(HEXES):
        if places >> tile & 1:
            seats = victims(state, state.mover, tile)
            seats = seats if seats else 1 << NO_VICTIM
            while seats:
                found[size] = action(Kind.ROBBER, tile, lowest_bit(seats))
                size += 1
                seats &= seats - 1
    return size
