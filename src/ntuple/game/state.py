"""Everything that changes during a game, as one record, and what one seat sees of it."""

from typing import TypeAlias

import numpy as np

from ntuple.compiler.intrinsics import assign, bit_count, clear
from ntuple.compiler.jit import Code, Record, jit, new_record, record_type
from ntuple.game.board import DESERT, Board
from ntuple.game.cards import (
    FACE_DOWN,
    FULL_BANK,
    FULL_DECK,
    KINDS,
    ONE_OF_EACH,
    Dev,
    count,
    one,
    total,
)
from ntuple.game.geometry import ALL_VERTICES, HEXES
from ntuple.game.rules import MAX_SEATS

State: TypeAlias = Record

NOBODY = -1
MAX_ROADS, MAX_SETTLEMENTS, MAX_CITIES = 15, 5, 4
AWARD_POINTS = 2
MIN_LONGEST_ROAD, MIN_LARGEST_ARMY = 5, 3
BANK_RATE = 4
LOW_PILE = 2
"""With face-down discards, a pile of the bank looks full until it has fewer cards than this.

Its size would give the discards away, and no single action takes more.
"""


class Phase(Code):
    SETUP_SETTLEMENT = 0
    SETUP_ROAD = 1
    BEFORE_ROLL = 2
    DISCARD = 3
    ROBBER = 4
    MAIN = 5
    FREE_ROAD = 6
    ANSWER = 7  # a rival answers the mover's offer
    CHOOSE_PARTNER = 8  # the mover picks among those who are willing
    OVER = 9


STATE = record_type(
    # Bundles of cards
    hand=(np.int64, MAX_SEATS),
    bank=np.int64,
    dev=(np.int64, MAX_SEATS),  # unplayed development cards
    fresh=np.int64,  # those of the mover's that were bought this turn
    deck=np.int64,
    played=np.int64,  # by all seats
    offered=np.int64,  # by the mover, in the open offer
    wanted=np.int64,
    counters=(np.int64, MAX_SEATS),  # each rival's counter-offer to it, as an action, or 0
    # Masks of vertices and edges
    settlements=(np.int64, MAX_SEATS),
    cities=(np.int64, MAX_SEATS),
    roads=(np.int64, (MAX_SEATS, 2)),  # EAST and SOUTH
    all_roads=(np.int64, 2),
    occupied=np.int64,
    open_sites=np.int64,  # where the distance rule allows a settlement
    # Running totals
    pips=(np.int64, MAX_SEATS),  # by resource, packed as cards; cities twice; robber ignored
    rates=(np.int64, MAX_SEATS),  # the best bank rate by resource, packed as cards
    stake=(np.int8, (HEXES, MAX_SEATS)),  # cards that a hex pays a seat
    points=(np.int8, MAX_SEATS),  # public: without point cards
    knights=(np.int8, MAX_SEATS),
    road_length=(np.int8, MAX_SEATS),
    road_count=(np.int8, MAX_SEATS),
    road_holder=np.int8,
    army_holder=np.int8,
    robber=np.int8,
    # The course of play
    turn=np.int16,  # turns ended since setup
    phase=np.int8,
    mover=np.int8,  # whose turn it is
    actor=np.int8,  # who acts next
    winner=np.int8,
    rolled=np.bool_,
    dev_played=np.bool_,
    free_roads=np.int8,
    last_settlement=np.int8,
    offers=np.int8,  # made in this turn
    willing=np.int8,  # a mask of the seats that accepted or countered the open offer
    to_discard=(np.int8, MAX_SEATS),
)


def new_state(board: Board) -> State:
    state = new_record(STATE)
    reset_state(board, state)
    return state


@jit
def reset_state(board: Board, state: State) -> None:
    clear(state)
    state.bank = FULL_BANK
    state.deck = FULL_DECK
    state.open_sites = ALL_VERTICES
    state.rates.fill(BANK_RATE * ONE_OF_EACH)
    state.road_holder = state.army_holder = state.winner = NOBODY
    for tile in range(HEXES):
        if board.terrain[tile] == DESERT:
            state.robber = tile


@jit
def observe(board: Board, state: State, seat: int, seen: State) -> None:
    """Copy the state as this seat sees it: what it cannot see is counted as FACE_DOWN."""
    assign(seen, state)
    seen.deck = total(state.deck) * one(FACE_DOWN)
    for other in range(MAX_SEATS):
        if other != seat:
            seen.hand[other] = total(state.hand[other]) * one(FACE_DOWN)
            seen.dev[other] = total(state.dev[other]) * one(FACE_DOWN)
    if seat != state.mover:
        seen.fresh = total(state.fresh) * one(FACE_DOWN)
    if board.face_down_discards:
        seen.bank = 0
        for resource in range(KINDS):
            pile = state.bank if count(state.bank, resource) < LOW_PILE else FULL_BANK
            seen.bank += count(pile, resource) * one(resource)


@jit
def seat_after(board: Board, seat: int, places: int) -> int:
    """The seat so many places on in turn order; `places` is at most one lap."""
    seat += places
    return seat - board.players if seat >= board.players else seat


@jit
def all_points(state: State, seat: int) -> int:
    """Public points and point cards."""
    return state.points[seat] + count(state.dev[seat], Dev.POINT)


@jit
def buildings(state: State, seat: int) -> int:
    return state.settlements[seat] | state.cities[seat]


@jit
def in_setup(state: State) -> bool:
    return state.phase <= Phase.SETUP_ROAD


@jit
def setup_placements(state: State) -> int:
    """During setup: how many settlements have been placed."""
    return bit_count(state.occupied)
