"""Actions and moves as integers. A move is an action together with its chance outcome.

Stored games hold these numbers, so the layout is part of their format:
bits 0-4 the kind, bits 5-29 the first argument, 30-54 the second, and 56-59 the outcome.
"""

from typing import TypeAlias

from ntuple.compiler.jit import Code, jit
from ntuple.game.cards import KINDS, Cards, count, one

Action: TypeAlias = int


class Kind(Code):
    """Each kind, with its first and second argument."""

    END_TURN = 0
    ROLL = 1  # outcome: the total
    ROAD = 2  # edge
    SETTLEMENT = 3  # vertex
    CITY = 4  # vertex
    BUY_DEV = 5  # outcome: the card
    KNIGHT = 6
    ROAD_BUILDING = 7
    YEAR_OF_PLENTY = 8  # bundle taken
    MONOPOLY = 9  # resource
    ROBBER = 10  # hex, victim or NO_VICTIM; outcome: the stolen resource
    DISCARD = 11  # resource; one card at a time
    BANK_TRADE = 12  # bundle given, bundle taken
    OFFER = 13  # bundle offered, bundle wanted
    ACCEPT = 14
    DECLINE = 15
    CONFIRM = 16  # partner
    WITHDRAW = 17
    COUNTER = 18  # bundle that the rival would give, bundle that it would take


NO_VICTIM = 4
_KIND_BITS = 5
_COUNT_BITS = 5
_ARGUMENT_BITS = KINDS * _COUNT_BITS
_OUTCOME_SHIFT = 56


@jit
def action(kind: int, first: int, second: int) -> Action:
    return kind | first << _KIND_BITS | second << _KIND_BITS + _ARGUMENT_BITS


@jit
def kind_of(move: Action) -> int:
    return move & (1 << _KIND_BITS) - 1


@jit
def first_of(move: Action) -> int:
    return move >> _KIND_BITS & (1 << _ARGUMENT_BITS) - 1


@jit
def second_of(move: Action) -> int:
    return move >> _KIND_BITS + _ARGUMENT_BITS & (1 << _ARGUMENT_BITS) - 1


@jit
def with_outcome(chosen: Action, outcome: int) -> Action:
    return chosen | outcome << _OUTCOME_SHIFT


@jit
def outcome_of(move: Action) -> int:
    return move >> _OUTCOME_SHIFT


@jit
def without_outcome(move: Action) -> Action:
    return move & (1 << _OUTCOME_SHIFT) - 1


@jit
def bundle(cards: Cards) -> int:
    """Cards as an argument."""
    argument = 0
    for kind in range(KINDS):
        argument |= count(cards, kind) << _COUNT_BITS * kind
    return argument


@jit
def cards_in(argument: int) -> Cards:
    cards = 0
    for kind in range(KINDS):
        cards += (argument >> _COUNT_BITS * kind & (1 << _COUNT_BITS) - 1) * one(kind)
    return cards


@jit
def bank_trade(given: int, rate: int, taken: int) -> Action:
    """So many cards of one resource for one of another."""
    return action(Kind.BANK_TRADE, rate << _COUNT_BITS * given, 1 << _COUNT_BITS * taken)


@jit
def offer(offered: Cards, wanted: Cards) -> Action:
    return action(Kind.OFFER, bundle(offered), bundle(wanted))
