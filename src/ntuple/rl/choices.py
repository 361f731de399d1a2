"""The discrete actions. Each names a seat by how many places it sits after the one that acts."""

from itertools import permutations

import numpy as np

from ntuple.compiler.intrinsics import clear, lowest_bit
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.action_codes import NO_CODE, listed_codes
from ntuple.game.actions import (
    NO_VICTIM,
    Action,
    Kind,
    action,
    bank_trade,
    cards_in,
    first_of,
    kind_of,
    offer,
    second_of,
)
from ntuple.game.board import Board
from ntuple.game.cards import KINDS, count, covers, one, total
from ntuple.game.legal import legal_actions
from ntuple.game.state import BANK_RATE, Phase, State

OFFERS_A_TURN = 3
_OFFER_SIZES = ((1, 1), (2, 1), (1, 2))  # cards given and taken, each of one resource
_KEYS = 256


@jit
def _resource_in(argument: int) -> int:
    return lowest_bit(cards_in(argument)) >> 3


@jit
def _key(code: Action) -> int:
    """Tells the choices of one kind apart. Bank trades at any rate are one choice."""
    kind, first = kind_of(code), first_of(code)
    if kind == Kind.ROBBER:
        return first * (NO_VICTIM + 1) + second_of(code)
    if kind == Kind.BANK_TRADE:
        return _resource_in(first) * KINDS + _resource_in(second_of(code))
    if kind == Kind.YEAR_OF_PLENTY:
        key = 0
        for resource in range(KINDS):
            key = 3 * key + count(cards_in(first), resource)
        return key
    return first


def _is_choice(code: Action) -> bool:
    kind = kind_of(code)
    if kind == Kind.BANK_TRADE:
        return total(cards_in(first_of(code))) == BANK_RATE
    return {Kind.ROBBER: second_of(code), Kind.CONFIRM: first_of(code)}.get(Kind(kind)) != 0


_LISTED = list(filter(_is_choice, listed_codes()))
_OFFERS = [
    offer(gives * one(given), takes * one(taken))
    for gives, takes in _OFFER_SIZES
    for given, taken in permutations(range(KINDS), 2)
]
CODES = np.array(_LISTED + _OFFERS)
"""Of each choice, for seat 0 at a table of four."""
MASK = record_type(allowed=(np.int8, len(CODES)))
_FIRST_OFFER = len(_LISTED)
_OFFERED = np.array([cards_in(first_of(code)) for code in _OFFERS])
_PLACES = np.zeros((len(Kind), _KEYS), np.int16)
_PLACES[list(map(kind_of, _LISTED)), list(map(_key, _LISTED))] = range(len(_LISTED))


@jit
def fill_mask(board: Board, seen: State, scratch: Array, mask: Record) -> None:
    """For the seat to act."""
    clear(mask)
    places_back = board.players - seen.actor
    for index in range(legal_actions(board, seen, scratch)):
        code = _turned(board, scratch[index], places_back)
        mask.allowed[_PLACES[kind_of(code), _key(code)]] = 1
    if board.trading and seen.phase == Phase.MAIN and seen.offers < OFFERS_A_TURN:
        hand = seen.hand[seen.actor]
        for index in range(len(_OFFERED)):
            mask.allowed[_FIRST_OFFER + index] = covers(hand, _OFFERED[index])


@jit
def code_of_choice(board: Board, state: State, choice: int) -> Action:
    """The action that a choice stands for now. The game judges whether that is legal."""
    code, seat = CODES[choice], state.actor
    kind = kind_of(code)
    if kind == Kind.BANK_TRADE:
        given = _resource_in(first_of(code))
        return bank_trade(given, count(state.rates[seat], given), _resource_in(second_of(code)))
    if kind == Kind.OFFER and state.offers >= OFFERS_A_TURN:
        return NO_CODE
    return _turned(board, code, seat)


@jit
def _turned(board: Board, code: Action, places: int) -> Action:
    """With the seat that it names moved on by so many places."""
    kind = kind_of(code)
    seat = first_of(code) if kind == Kind.CONFIRM else second_of(code)
    if kind != Kind.CONFIRM and (kind != Kind.ROBBER or seat == NO_VICTIM):
        return code
    if seat >= board.players:
        return NO_CODE
    seat = (seat + places) % board.players
    return action(kind, seat, 0) if kind == Kind.CONFIRM else action(kind, first_of(code), seat)
