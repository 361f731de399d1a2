"""The compiled card tracker, held and read from Python."""

import numpy as np

from ntuple.belief.evidence import random_world
from ntuple.belief.ledger import (
    BLANK,
    WORLD,
    Ledger,
    hand_size,
    ledger_at,
    live_world,
    memory_type,
    open_ledger,
)
from ntuple.compiler.intrinsics import assign
from ntuple.compiler.jit import Array, jit
from ntuple.compiler.pointers import address_of
from ntuple.game.cards import KINDS, count
from ntuple.game.rules import MAX_SEATS

DEALS = 2000
"""How many random deals stand in for the worlds while the tracker has only bounds."""


@jit
def _most_of(ledger: Ledger, seat: int, resource: int) -> int:
    if ledger.worlds:
        return count(ledger.sure[seat] + ledger.spread[seat], resource)
    return count(ledger.sure[seat], resource) + ledger.bounds.most[seat, resource]


@jit
def _list_most(ledger: Ledger, most: Array) -> None:
    for seat in range(len(most)):
        for resource in range(KINDS):
            most[seat, resource] = _most_of(ledger, seat, resource)


@jit
def _largest_count(address: int) -> int:
    largest = 0
    for seat in range(MAX_SEATS):
        for resource in range(KINDS):
            largest = max(largest, _most_of(ledger_at(address), seat, resource))
    return largest


@jit
def _size_range(ledger: Ledger, seat: int) -> tuple[int, int]:
    sure = hand_size(ledger.sure[seat])
    if not ledger.worlds:
        most = sure + ledger.bounds.unknown[seat]
        return most - ledger.bounds.most[seat, BLANK], most
    fewest = most = hand_size(live_world(ledger, 0).extra[seat])
    for index in range(ledger.worlds):
        size = hand_size(live_world(ledger, index).extra[seat])
        fewest, most = min(fewest, size), max(most, size)
    return sure + fewest, sure + most


@jit
def _list_worlds(ledger: Ledger, worlds: Array) -> None:
    for index in range(len(worlds)):
        if ledger.worlds:
            assign(worlds[index], live_world(ledger, index))
        else:
            assign(worlds[index], random_world(ledger, index))
            worlds[index].chance = 1 / len(worlds)


def _counts(packed: Array) -> Array:
    return packed[..., None] >> 8 * np.arange(KINDS) & 0xFF


class Hands:
    """Owns a ledger, for `evidence` to update. Arrays are indexed by seat, then resource."""

    def __init__(self, players: int, cap: int) -> None:
        self._players = players
        self._memory = np.zeros(1, memory_type(cap))
        self._address = address_of(self._memory)
        self.ledger: Ledger = self._memory["ledger"][0]
        open_ledger(self._address, cap)

    @property
    def worlds(self) -> int:
        """0 while there are only bounds."""
        return int(self.ledger["worlds"])

    def fewest(self) -> Array:
        return _counts(self.ledger["sure"][: self._players])

    def most(self) -> Array:
        most = np.empty((self._players, KINDS), np.int64)
        _list_most(self.ledger, most)
        return most

    def largest_count(self) -> int:
        """The most that anyone could hold of any one resource."""
        return _largest_count(self._address)

    def size_range(self, seat: int) -> tuple[int, int]:
        return _size_range(self.ledger, seat)

    def distribution(self) -> tuple[Array, Array]:
        """Joint hands and their chances: all worlds, or else random deals within the bounds."""
        worlds = np.zeros(self.worlds or DEALS, WORLD)
        _list_worlds(self.ledger, worlds)
        return self.fewest() + _counts(worlds["extra"][:, : self._players]), worlds["chance"]
