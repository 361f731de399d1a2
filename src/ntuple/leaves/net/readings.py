"""What a net can read of one seat: small integers, packed eight to a word as cards are.

Of a rival it reads only what is on the board. Even their card counts are left out: the search
does not judge the rivals anew for each hand and each card that the planner may end its turn with.
A released reading never changes its meaning.
"""

import itertools

import numpy as np

from ntuple.compiler.intrinsics import bit_count, lowest_bit
from ntuple.compiler.jit import Array, Code, Record, jit, record_type
from ntuple.game.board import DESERT, Board, best_sites
from ntuple.game.cards import (
    CITY_COST,
    DEV_COST,
    KINDS,
    ROAD_COST,
    SETTLEMENT_COST,
    Cards,
    count,
    one,
    unpack,
)
from ntuple.game.geometry import HEXES
from ntuple.game.pieces import SPECIAL_RATE
from ntuple.game.roads import extend, network
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import BANK_RATE, State, in_setup, seat_after
from ntuple.leaves.features.measures import HAND_LEVELS, HAND_MEASURES, measure_hand
from ntuple.leaves.features.setups import coming_pips, elbow_room, final_worth, lasting_sites
from ntuple.leaves.features.trails import longer_trails, rival_trails, road_chance

WORD_BYTES = 8
SEAT_WORDS = 32
SEAT_READINGS = SEAT_WORDS * WORD_BYTES
HAND_READINGS = HAND_MEASURES + 4
RIVAL_WORDS = 2


class Word(Code):
    """`inputs.py` names the bytes of each."""

    MEASURES = 0  # eight words: those of `Measure`
    STANDING = 8
    BLOCKED = 9
    SITES = 10  # three words: 0, 1 and 2 roads away
    CITY_SITE = 13
    HARBOURS = 14
    ROLLS = 15
    TRADE_INCOME = 16
    BOARD_PIPS = 17
    RIVALS = 18  # RIVAL_WORDS for each, in turn order
    # Only a net that reads these takes them: see `read_foresight`.
    TRAILS = 24
    COMING = 25
    ROOM = 26


READINGS = record_type(
    words=(np.int64, SEAT_WORDS),
    # What the readings of income were last taken from: they seldom change.
    board=np.int64,
    settlements=np.int64,
    cities=np.int64,
    robber=np.int64,
)


@jit
def read_seat(board: Board, state: State, seat: int, readings: Record) -> None:
    """Bring the words from STANDING to the last rival's up to date with the position."""
    if (
        readings.settlements != state.settlements[seat]
        or readings.cities != state.cities[seat]
        or readings.robber != state.robber
        or readings.board != board.key
    ):
        _read_income(board, state, seat, readings)
    words, wait = readings.words, seat - state.mover
    words[Word.STANDING] = one(wait + board.players if wait < 0 else wait) + _bytes_from(
        MAX_SEATS, state.road_holder == seat, state.army_holder == seat, in_setup(state)
    )

    reached = network(state, seat)
    one_road = extend(state, seat, reached)
    within_0, within_1 = reached & state.open_sites, one_road & state.open_sites
    within_2 = extend(state, seat, one_road) & state.open_sites
    words[Word.SITES] = _best_pips(board, within_0)
    words[Word.SITES + 1] = _best_pips(board, within_1 & ~within_0)
    words[Word.SITES + 2] = _best_pips(board, within_2 & ~within_1)
    harbours = 0
    for kind in range(KINDS):
        sites = board.harbour_sites[kind]
        nearness = (sites & within_0 != 0) + (sites & within_1 != 0) + (sites & within_2 != 0)
        harbours += nearness * one(kind)
    words[Word.HARBOURS] = harbours

    for place in range(1, MAX_SEATS):
        first = Word.RIVALS + RIVAL_WORDS * (place - 1)
        if place < board.players:
            _read_rival(board, state, seat_after(board, seat, place), within_1, words, first)
        else:
            words[first] = words[first + 1] = 0


@jit
def read_foresight(board: Board, state: State, seat: int, readings: Record, memo: Record) -> None:
    """The words that look ahead: to two more roads, and to the end of the setup."""
    words, length = readings.words, state.road_length[seat]
    own, rivals = longer_trails(state, seat, memo), rival_trails(state, seat, memo)
    risk = (state.road_holder == seat) * ((rivals[0] > length) + (rivals[1] > length))
    words[Word.TRAILS] = _bytes_from(
        0, own[0] - length, own[1] - length, road_chance(state, seat, *own)
    ) + _bytes_from(3, rivals[0], rivals[1], risk)
    words[Word.COMING] = words[Word.ROOM] = 0
    if in_setup(state):
        worth = final_worth(board, state, seat, memo)
        words[Word.COMING] = coming_pips(board, state, seat, memo) + worth * one(KINDS)
        words[Word.ROOM] = _bytes_from(0, *lasting_sites(board, state, seat, memo))
        words[Word.ROOM] += _bytes_from(3, *elbow_room(board, state, seat, memo))


def _hand_parts() -> np.ndarray:
    """By resource, bank rate and count: the bank trades that it allows, at once and after each of
    three purchases; then the cards of it that each of four purchases lacks. A byte for each."""
    parts = np.zeros((KINDS, BANK_RATE + 1, _COUNTS), np.int64)
    costs = np.array(
        [unpack(cost) for cost in (0, CITY_COST, SETTLEMENT_COST, DEV_COST, ROAD_COST)]
    )
    for kind, rate in itertools.product(range(KINDS), range(SPECIAL_RATE, BANK_RATE + 1)):
        left = np.arange(_COUNTS)[:, None] - costs[:, kind]
        both = np.hstack([left[:, :-1].clip(0) // rate, (-left[:, 1:]).clip(0)])
        parts[kind, rate] = both @ 256 ** np.arange(WORD_BYTES)
    return parts


_COUNTS = 32  # more than there are cards of a resource
_HAND_PARTS = _hand_parts()


@jit
def read_hand(hand: Cards, rates: Cards) -> tuple[int, ...]:
    """The hand's measures; its bank trades; and what three purchases lack after such trades."""
    parts, most = 0, HAND_LEVELS - 1
    for kind in range(KINDS):
        parts += _HAND_PARTS[kind, count(rates, kind), min(count(hand, kind), _COUNTS - 1)]
    city, settlement, dev, road = count(parts, 4), count(parts, 5), count(parts, 6), count(parts, 7)
    return (
        *measure_hand(hand)[:6],
        city,
        settlement,
        dev,
        road,
        min(count(parts, 0), most),
        max(city - count(parts, 1), 0),
        max(settlement - count(parts, 2), 0),
        max(dev - count(parts, 3), 0),
    )


@jit
def _bytes_from(place: int, first: int, second: int, third: int) -> int:
    return (first + second * one(1) + third * one(2)) * one(place)


@jit
def _best_pips(board: Board, sites: int) -> Cards:
    """By resource. Of sites with the same value, the lowest vertex stands for all."""
    return board.site_pips[lowest_bit(best_sites(board, sites)[1])] if sites else 0


@jit
def _read_rival(
    board: Board, state: State, rival: int, wanted: int, words: Array, first: int
) -> None:
    reached = network(state, rival)
    words[first] = state.pips[rival] + _bytes_from(
        KINDS, state.points[rival], state.road_length[rival], state.knights[rival]
    )
    words[first + 1] = _bytes_from(
        0,
        bit_count(state.cities[rival]),
        state.road_count[rival],
        state.stake[state.robber, rival] * board.hex_pips[state.robber],
    ) + _bytes_from(
        3,
        state.road_holder == rival,
        bit_count(reached & state.open_sites),
        best_sites(board, extend(state, rival, reached) & wanted)[0],
    )


@jit
def _read_income(board: Board, state: State, seat: int, readings: Record) -> None:
    words = readings.words
    readings.board, readings.robber = board.key, state.robber
    readings.settlements, readings.cities = state.settlements[seat], state.cities[seat]
    words[Word.CITY_SITE] = _best_pips(board, state.settlements[seat])
    blocked = state.stake[state.robber, seat] * board.hex_pips[state.robber]
    words[Word.BLOCKED] = blocked * one(board.terrain[state.robber])

    rolls = board_pips = any_tokens = 0
    for tile in range(HEXES):
        kind, token, pips = board.terrain[tile], board.token[tile], board.hex_pips[tile]
        board_pips += pips * one(kind)
        if state.stake[tile, seat] and tile != state.robber and kind != DESERT:
            twin = board.hexes_with[token, 0]
            repeated = any_tokens >> token & 1
            rolls += pips * one(kind) * (not repeated or board.terrain[twin] != kind)
            rolls += pips * one(KINDS) * (not repeated)
            any_tokens |= 1 << token
    words[Word.ROLLS], words[Word.BOARD_PIPS] = rolls, board_pips

    traded = 0
    for kind in range(KINDS):
        traded += 2 * count(state.pips[seat], kind) // count(state.rates[seat], kind) * one(kind)
    words[Word.TRADE_INCOME] = traded
