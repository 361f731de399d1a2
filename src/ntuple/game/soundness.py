"""Checks on boards, states and moves that come from outside.

Compiled code indexes by these numbers without checking them. Road lengths, awards and points are
held only to their ranges, since other engines count them in their own ways.
"""

import numpy as np

from ntuple.compiler.intrinsics import assign, bit_count, lowest_bit
from ntuple.compiler.jit import Array, Code, Record, jit, new_record, record_type
from ntuple.errors import UserError
from ntuple.game.actions import NO_VICTIM, Action, Kind, first_of, kind_of, outcome_of, second_of
from ntuple.game.board import BOARD, Board, index_board
from ntuple.game.cards import (
    FULL_BANK,
    FULL_DECK,
    KINDS,
    ONE_OF_EACH,
    Cards,
    Dev,
    count,
    covers,
    total,
)
from ntuple.game.chance import is_possible
from ntuple.game.geometry import EAST, EAST_EDGES, HEXES, SOUTH, SOUTH_EDGES, VERTEX_SLOTS
from ntuple.game.legal import MAX_ACTIONS, legal_actions
from ntuple.game.moves import apply_move
from ntuple.game.pieces import place_city, place_settlement
from ntuple.game.records import check_tiles
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.game.state import (
    AWARD_POINTS,
    MAX_CITIES,
    MAX_ROADS,
    MAX_SETTLEMENTS,
    NOBODY,
    STATE,
    Phase,
    State,
    buildings,
    in_setup,
    reset_state,
)
from ntuple.game.trades import MAX_OFFERS, is_proposal, is_talk, terms_with

MOST_OF_A_KIND = 31
"""In all hands together where the bank is endless, as in one argument of an action."""
_MOST_POINTS = MAX_SETTLEMENTS + 2 * MAX_CITIES + 2 * AWARD_POINTS
_COUNT_MASK = MOST_OF_A_KIND * ONE_OF_EACH
_SETTINGS = ("players", "points_to_win", "discard_limit", "turn_cap")
_AFTER_THE_ROLL = tuple(map(int, (Phase.DISCARD, Phase.MAIN, Phase.ANSWER, Phase.CHOOSE_PARTNER)))
_SCRATCH = record_type(state=STATE, legal=(np.int64, MAX_ACTIONS))


class Flaw(Code):
    NONE = 0
    EMPTY_SEAT = 1
    RESOURCES = 2
    HOARD = 3
    DEV_CARDS = 4
    BUILDINGS = 5
    ROADS = 6
    TOTALS = 7
    STANDINGS = 8
    COURSE = 9
    SETUP = 10
    DISCARDS = 11
    OFFER = 12
    STUCK = 13


FLAWS = {
    Flaw.EMPTY_SEAT: "a seat that is not in the game has cards or pieces",
    Flaw.RESOURCES: "the bank and the hands do not add up to 19 of each resource",
    Flaw.HOARD: f"the hands must hold from 0 to {MOST_OF_A_KIND} of each resource in all",
    Flaw.DEV_CARDS: "the held, played and undrawn development cards do not add up to the deck",
    Flaw.BUILDINGS: "buildings are off the board, too close together or too many",
    Flaw.ROADS: "roads are off the board, on one edge or too many",
    Flaw.TOTALS: "the running totals do not follow from the pieces",
    Flaw.STANDINGS: "points, knights, road lengths or awards do not fit the pieces",
    Flaw.COURSE: "the turn, the phase, the robber or the seat to act is out of range",
    Flaw.SETUP: "the pieces do not fit this point of the setup",
    Flaw.DISCARDS: "the discards that are due do not fit the hands and the phase",
    Flaw.OFFER: "the open offer or an answer to it does not fit the hands and the phase",
    Flaw.STUCK: "the seat to act has no legal action",
}


class Inspector:
    """Refuses what cannot be on one board. It has scratch memory, so it serves one thread."""

    def __init__(self, board: Board, endless_bank: bool = False) -> None:
        """An endless bank is always full, whatever the hands hold."""
        if getattr(board, "dtype", None) != BOARD:
            raise UserError("This is not a board.")
        Rules(**{name: board[name].item() for name in _SETTINGS})  # which checks their ranges
        try:
            check_tiles(np.hstack([board["terrain"], board["token"], board["harbour"]])[None])
        except ValueError as error:
            raise UserError(f"This position cannot be played: {error}.") from error
        indexed = board.copy()
        index_board(indexed)
        if indexed != board:  # a sound one is left alone, since other threads may be playing on it
            index_board(board)
        self._board, self._endless_bank, self._scratch = board, endless_bank, new_record(_SCRATCH)

    def check_state(self, state: State) -> None:
        if getattr(state, "dtype", None) != STATE:
            raise UserError("This is not the state of a game.")
        if flaw := _flaw_of(self._board, state, self._endless_bank, self._scratch):
            raise UserError(f"This position cannot be played: {FLAWS[Flaw(flaw)]}.")

    def are_sound(self, states: Array) -> bool:
        return _are_sound(self._board, states, self._endless_bank, self._scratch)

    def check_move(self, before: State, move: Action, after: State) -> None:
        """It need not be legal by our rules, but the hands must change as it says."""
        self.check_state(before)
        self.check_state(after)
        if not (0 <= move < 1 << 60 and _fits(self._board, before, move, after, self._scratch)):
            raise UserError(f"The move with the code {move} does not lead to the next position.")


@jit
def _are_sound(board: Board, states: Array, endless_bank: bool, scratch: Record) -> bool:
    flaws = 0
    for index in range(len(states)):
        flaws |= _flaw_of(board, states[index], endless_bank, scratch)
    return not flaws


@jit
def _flaw_of(board: Board, state: State, endless_bank: bool, scratch: Record) -> int:
    """Each step relies on those before it."""
    flaw = _flaw_in_course(board, state)
    flaw = flaw or _flaw_in_cards(board, state, endless_bank)
    flaw = flaw or _flaw_in_pieces(board, state, scratch.state)
    return flaw or _flaw_in_phase(board, state, scratch.legal)


@jit
def _is_bundle(cards: Cards) -> bool:
    return cards & ~_COUNT_MASK == 0


@jit
def _flaw_in_course(board: Board, state: State) -> int:
    seats, answers = board.players, state.phase in (Phase.DISCARD, Phase.ANSWER, Phase.OVER)
    if not (
        0 <= state.turn <= board.turn_cap
        and 0 <= state.phase <= Phase.OVER
        and 0 <= state.mover < seats
        and 0 <= state.actor < seats
        and (answers or state.actor == state.mover)
        and (state.winner == NOBODY or (0 <= state.winner < seats and state.phase == Phase.OVER))
        and (state.rolled or state.phase not in _AFTER_THE_ROLL)
        and (state.phase > Phase.BEFORE_ROLL or not state.rolled)
        and 0 <= state.robber < HEXES
        and 0 <= state.free_roads <= 2
        and (
            state.phase == Phase.OVER or (state.free_roads > 0) == (state.phase == Phase.FREE_ROAD)
        )
        and 0 <= state.last_settlement < VERTEX_SLOTS
        and 0 <= state.offers <= MAX_OFFERS
    ):
        return Flaw.COURSE
    if not (NOBODY <= state.road_holder < seats and NOBODY <= state.army_holder < seats):
        return Flaw.STANDINGS
    for seat in range(MAX_SEATS):
        earned = bit_count(state.settlements[seat]) + 2 * bit_count(state.cities[seat])
        earned += AWARD_POINTS * ((state.road_holder == seat) + (state.army_holder == seat))
        if not (
            earned <= state.points[seat] <= _MOST_POINTS
            and 0 <= state.knights[seat] <= count(FULL_DECK, Dev.KNIGHT)
            and 0 <= state.road_length[seat] <= MAX_ROADS
        ):
            return Flaw.STANDINGS
    return Flaw.NONE


@jit
def _flaw_in_cards(board: Board, state: State, endless_bank: bool) -> int:
    held = bought = 0
    for seat in range(MAX_SEATS):
        pieces = buildings(state, seat) | state.roads[seat, EAST] | state.roads[seat, SOUTH]
        if seat >= board.players and state.hand[seat] | state.dev[seat] | pieces:
            return Flaw.EMPTY_SEAT
        if not _is_bundle(state.hand[seat]):
            return Flaw.HOARD if endless_bank else Flaw.RESOURCES
        if not _is_bundle(state.dev[seat]):
            return Flaw.DEV_CARDS
        held += state.hand[seat]
        bought += state.dev[seat]
    if endless_bank and not _is_bundle(held):
        return Flaw.HOARD
    if not _is_bundle(state.bank) or state.bank + (0 if endless_bank else held) != FULL_BANK:
        return Flaw.RESOURCES
    if not (
        _is_bundle(state.deck | state.played | state.fresh)
        and state.deck + state.played + bought == FULL_DECK
        and covers(state.dev[state.mover], state.fresh)
    ):
        return Flaw.DEV_CARDS
    return Flaw.NONE


@jit
def _flaw_in_pieces(board: Board, state: State, rebuilt: State) -> int:
    reset_state(board, rebuilt)
    east = south = 0
    for seat in range(board.players):
        settlements, cities = state.settlements[seat], state.cities[seat]
        crowded = bit_count(settlements) > MAX_SETTLEMENTS or bit_count(cities) > MAX_CITIES
        if crowded or settlements & cities:
            return Flaw.BUILDINGS
        sites = settlements | cities
        while sites:
            vertex = lowest_bit(sites)
            sites &= sites - 1
            if not rebuilt.open_sites >> vertex & 1:
                return Flaw.BUILDINGS
            place_settlement(board, rebuilt, seat, vertex)
            if cities >> vertex & 1:
                place_city(board, rebuilt, seat, vertex)
        own_east, own_south = state.roads[seat, EAST], state.roads[seat, SOUTH]
        rebuilt.road_count[seat] = bit_count(own_east) + bit_count(own_south)
        misplaced = own_east & (east | ~EAST_EDGES) | own_south & (south | ~SOUTH_EDGES)
        if misplaced or rebuilt.road_count[seat] > MAX_ROADS:
            return Flaw.ROADS
        east, south = east | own_east, south | own_south

    differing = state.all_roads[EAST] ^ east | state.all_roads[SOUTH] ^ south
    differing |= state.occupied ^ rebuilt.occupied | state.open_sites ^ rebuilt.open_sites
    for seat in range(MAX_SEATS):
        differing |= state.pips[seat] ^ rebuilt.pips[seat] | state.rates[seat] ^ rebuilt.rates[seat]
        differing |= state.road_count[seat] ^ rebuilt.road_count[seat]
        for tile in range(HEXES):
            differing |= state.stake[tile, seat] ^ rebuilt.stake[tile, seat]
    return Flaw.TOTALS if differing else Flaw.NONE


@jit
def _flaw_in_phase(board: Board, state: State, legal: Array) -> int:
    phase = state.phase
    if phase == Phase.OVER:
        return Flaw.NONE
    if in_setup(state) and not _fits_setup(board, state):
        return Flaw.SETUP
    for seat in range(MAX_SEATS):
        most = total(state.hand[seat]) if phase == Phase.DISCARD else 0
        least = phase == Phase.DISCARD and seat == state.actor
        if not least <= state.to_discard[seat] <= most:
            return Flaw.DISCARDS
    if phase == Phase.ANSWER or phase == Phase.CHOOSE_PARTNER:
        if not _fits_offer(board, state):
            return Flaw.OFFER
    else:
        talk = state.offered | state.wanted | state.willing
        for seat in range(MAX_SEATS):
            talk |= state.counters[seat]
        if talk:
            return Flaw.OFFER
    return Flaw.NONE if legal_actions(board, state, legal) else Flaw.STUCK


@jit
def _fits_setup(board: Board, state: State) -> bool:
    paving = state.phase == Phase.SETUP_ROAD
    done, last = bit_count(state.occupied) - paving, 2 * board.players - 1
    if not 0 <= done <= last or state.mover != min(done, last - done) or state.turn:
        return False
    for seat in range(board.players):
        roads = (seat < done) + (last - seat < done)
        settlements = roads + (paving and seat == state.mover)
        if bit_count(state.settlements[seat]) != settlements or state.road_count[seat] != roads:
            return False
    return not paving or state.settlements[state.mover] >> state.last_settlement & 1 != 0


@jit
def _fits_offer(board: Board, state: State) -> bool:
    rivals = (1 << board.players) - 1 & ~(1 << state.mover)
    if not (
        _is_bundle(state.offered | state.wanted)
        and covers(state.hand[state.mover], state.offered)
        and state.willing & ~rivals == 0
        and (state.phase == Phase.ANSWER) == (state.actor != state.mover)
    ):
        return False
    for seat in range(MAX_SEATS):
        willing, countered = state.willing >> seat & 1, state.counters[seat]
        if countered and not (willing and kind_of(countered) == Kind.COUNTER):
            return False
        if willing and not covers(state.hand[seat], terms_with(state, seat)[1]):
            return False
    return True


@jit
def _fits(board: Board, before: State, move: Action, after: State, scratch: Record) -> bool:
    """A belief reads most moves off the hands. These are the ones whose own fields it trusts."""
    kind, first, second, seat = kind_of(move), first_of(move), second_of(move), before.actor
    if kind > Kind.COUNTER:
        return False
    if is_talk(move):
        for each in range(MAX_SEATS):
            if before.hand[each] != after.hand[each]:
                return False
        answers = kind != Kind.OFFER and kind != Kind.WITHDRAW
        if kind == Kind.OFFER and not covers(before.hand[seat], after.offered):
            return False
        if kind == Kind.ACCEPT or (answers and is_proposal(move)):
            return before.phase == Phase.ANSWER and after.willing >> seat & 1 != 0
        return not answers or before.phase == Phase.ANSWER
    if kind == Kind.ROBBER:
        robs = second < board.players and second != seat and outcome_of(move) < KINDS
        if first >= HEXES or not (second == NO_VICTIM or (robs and is_possible(before, move))):
            return False
    elif kind != Kind.MONOPOLY and kind != Kind.DISCARD:
        return True
    elif first >= KINDS:
        return False
    assign(scratch.state, before)
    apply_move(board, scratch.state, move)
    differing = 0
    for each in range(MAX_SEATS):
        differing |= scratch.state.hand[each] ^ after.hand[each]
    return differing == 0 and (kind != Kind.MONOPOLY or seat == before.mover)
