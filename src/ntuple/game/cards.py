"""Bundles of cards, packed into one integer with a byte for each kind.

Bundles add and subtract as integers do. Resources and development cards use the same packing, and
so does anything else that has one small number for each resource.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from ntuple.compiler.intrinsics import wrapping_mul
from ntuple.compiler.jit import Code, jit

Cards: TypeAlias = int


class Resource(Code):
    WOOD = 0
    BRICK = 1
    SHEEP = 2
    WHEAT = 3
    ORE = 4


class Dev(Code):
    KNIGHT = 0
    POINT = 1
    ROAD_BUILDING = 2
    YEAR_OF_PLENTY = 3
    MONOPOLY = 4


KINDS = 5
FACE_DOWN = 5
"""A sixth kind, under which an observation counts the cards that it cannot see."""


def pack(counts: Iterable[int]) -> Cards:
    return sum(int(number) << 8 * kind for kind, number in enumerate(counts))


def unpack(cards: Cards) -> list[int]:
    return [int(cards) >> 8 * kind & 0xFF for kind in range(KINDS)]


ONE_OF_EACH = pack([1] * KINDS)
ROAD_COST = pack([1, 1, 0, 0, 0])
SETTLEMENT_COST = pack([1, 1, 1, 1, 0])
CITY_COST = pack([0, 0, 0, 2, 3])
DEV_COST = pack([0, 0, 1, 1, 1])
FULL_BANK = 19 * ONE_OF_EACH
FULL_DECK = pack([14, 5, 2, 2, 2])

_QUOTIENTS = np.arange(256) // np.array([[1], [1], [2], [3], [4]])
_HIGH_BITS = 0x80 * ONE_OF_EACH
_SUM_OF_BYTES = pack([1] * (KINDS + 1))


@jit
def one(kind: int) -> Cards:
    return 1 << 8 * kind


@jit
def count(cards: Cards, kind: int) -> int:
    return cards >> 8 * kind & 0xFF


@jit
def total(cards: Cards) -> int:
    """How many cards, the face-down ones included."""
    return wrapping_mul(cards, _SUM_OF_BYTES) >> 8 * KINDS & 0xFF


@jit
def covers(cards: Cards, cost: Cards) -> bool:
    """Whether `cost` can be paid from `cards`. Counts must be under 128."""
    return ((cards | _HIGH_BITS) - cost) & _HIGH_BITS == _HIGH_BITS


@jit
def excess(cards: Cards, other: Cards) -> Cards:
    """What `cards` has beyond `other`, kind by kind: `excess(cost, hand)` is what is missing."""
    difference = (cards | _HIGH_BITS) - other
    ahead = difference & _HIGH_BITS
    return difference & (ahead - (ahead >> 7))


@jit
def kinds_reaching(cards: Cards, least: Cards) -> Cards:
    """One card of each kind of which `cards` has as many as `least`, or more."""
    return ((cards | _HIGH_BITS) - least) >> 7 & ONE_OF_EACH


@jit
def next_part(part: Cards, cards: Cards, size: int) -> Cards:
    """Count through the ways to pick so many cards from a bundle. Starts from 0, and ends at 0."""
    kind = 0
    while kind < KINDS:
        if count(part, kind) < count(cards, kind) and total(part) < size:
            part += one(kind)
            if total(part) == size:
                return part
            kind = 0
        else:
            part -= count(part, kind) * one(kind)
            kind += 1
    return 0


@jit
def lots_in(cards: Cards, rates: Cards) -> Cards:
    """How many times each resource can be traded at its rate."""
    lots = 0
    for kind in range(KINDS):
        lots += _QUOTIENTS[count(rates, kind), count(cards, kind)] * one(kind)
    return lots


@jit
def nth_card(cards: Cards, position: int) -> int:
    """The kind of the card at this position, with the bundle laid out kind by kind."""
    kind = 0
    for earlier in range(KINDS - 1):
        position -= count(cards, earlier)
        kind += position >= 0
    return kind
