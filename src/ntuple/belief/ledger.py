"""The card tracker's memory: what each seat holds for sure, and what is known of the rest.

The rest is either a list of worlds (`posterior`) or, past the cap on worlds, bounds (`bounds`).
Both are kept on top of the sure cards, so a gain, or a payment from sure cards, touches neither.
"""

from typing import TypeAlias

import numpy as np

from ntuple.compiler.intrinsics import clear
from ntuple.compiler.jit import Record, jit, record_type
from ntuple.compiler.pointers import record_reader
from ntuple.game.cards import KINDS, Cards, count
from ntuple.game.rules import MAX_SEATS

Ledger: TypeAlias = Record
World: TypeAlias = Record
Bounds: TypeAlias = Record

PILE = MAX_SEATS
"""The holder of the cards that were discarded face down."""
HOLDERS = MAX_SEATS + 1
BLANK = KINDS
"""A stand-in for a card lost to a Monopoly of which only the total is known.

Such a Monopoly leaves the size of each hand in doubt. Blanks keep the bounds' sizes fixed.
"""
FACES = KINDS + 1

WORLD = record_type(extra=(np.int64, MAX_SEATS), chance=np.float64)
"""One joint hand: each seat's cards beyond its sure ones."""
BOUNDS = record_type(
    unknown=(np.int64, HOLDERS),  # how many cards beyond the sure ones
    most=(np.int64, (HOLDERS, FACES)),  # how many of those could be of each resource
    unplaced=(np.int64, FACES),  # how many unknown cards, of all holders, are of each resource
)
LEDGER = record_type(
    sure=(np.int64, MAX_SEATS),
    spread=(np.int64, MAX_SEATS),  # the most extra cards in any world, resource by resource
    worlds=np.int64,  # how many; 0 while the bounds stand in for them
    cap=np.int64,  # on worlds; with 0, the five rules work alone
    # Addresses inside the storage that follows this record
    live=np.int64,  # the worlds
    spare=np.int64,  # where their successors are gathered
    table=np.int64,  # a hash table of the successors
    bounds=BOUNDS,
    scratch=BOUNDS,
)
TABLE_ENTRY = np.int32

ledger_at = record_reader(LEDGER)
_world_at = record_reader(WORLD)
_LEDGER_BYTES, _WORLD_BYTES = LEDGER.itemsize, WORLD.itemsize


def memory_type(cap: int) -> np.dtype:
    """A ledger with storage for so many worlds."""
    # A successor is written before it is merged, so each list has room for one over the cap.
    # The table's size is a power of two under four times the cap.
    return record_type(ledger=LEDGER, worlds=(WORLD, 2 * (cap + 1)), table=(TABLE_ENTRY, 4 * cap))


@jit
def open_ledger(address: int, cap: int) -> None:
    """Start with empty hands, in memory of `memory_type(cap)`."""
    ledger = ledger_at(address)
    ledger.cap = cap
    ledger.live = address + _LEDGER_BYTES
    ledger.spare = ledger.live + (cap + 1) * _WORLD_BYTES
    ledger.table = ledger.spare + (cap + 1) * _WORLD_BYTES
    ledger.sure.fill(0)
    keep_sure_cards_only(ledger)
    if cap == 0:
        ledger.worlds = 0
        clear(ledger.bounds)


@jit
def keep_sure_cards_only(ledger: Ledger) -> None:
    ledger.worlds = 1
    ledger.spread.fill(0)
    world = live_world(ledger, 0)
    clear(world)
    world.chance = 1.0


@jit
def live_world(ledger: Ledger, index: int) -> World:
    return _world_at(ledger.live + index * _WORLD_BYTES)


@jit
def spare_world(ledger: Ledger, index: int) -> World:
    return _world_at(ledger.spare + index * _WORLD_BYTES)


@jit
def hand_size(cards: Cards) -> int:
    """Unlike `total`, right past 255 cards, which a log with an unlimited bank can reach."""
    size = 0
    for resource in range(KINDS):
        size += count(cards, resource)
    return size
