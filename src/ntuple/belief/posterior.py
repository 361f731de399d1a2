"""Every joint hand that fits the evidence, with its chance.

An update that no world survives changes nothing. After any other, the worlds are distinct, their
chances add up to 1, and whatever they all share has moved to the ledger's sure cards.
"""

from ntuple.belief.ledger import (
    PILE,
    TABLE_ENTRY,
    Ledger,
    World,
    hand_size,
    live_world,
    spare_world,
)
from ntuple.compiler.intrinsics import assign, unsigned_shift, wrapping_add, wrapping_mul
from ntuple.compiler.jit import Code, jit
from ntuple.compiler.pointers import array_reader
from ntuple.game.cards import KINDS, ONE_OF_EACH, Cards, count, covers, excess, one
from ntuple.game.rules import MAX_SEATS
from ntuple.game.streams import fraction


class Branching(Code):
    IMPOSSIBLE = 0
    DONE = 1
    TOO_MANY = 2  # nothing was changed


_table_at = array_reader(TABLE_ENTRY)
_EMPTY = -1
_HASH_FACTOR = 0x2545F4914F6CDD1D
# A long run of unlikely events must not round the chance of the true world to zero.
_LEAST_CHANCE = 1e-200


@jit
def keep_holding(ledger: Ledger, seat: int, cards: Cards) -> bool:
    """Keep the worlds in which the seat has at least these cards."""
    needed, kept = excess(cards, ledger.sure[seat]), 0
    for index in range(ledger.worlds):
        world = live_world(ledger, index)
        if covers(world.extra[seat], needed):
            assign(live_world(ledger, kept), world)
            kept += 1
    return _conclude(ledger, kept)


@jit
def weigh_drawn(ledger: Ledger, seat: int, resource: int) -> bool:
    """Bayes' rule for a random card of this seat's that turned out to be this resource."""
    kept = 0
    for index in range(ledger.worlds):
        world = live_world(ledger, index)
        hand = ledger.sure[seat] + world.extra[seat]
        if count(hand, resource):
            world.chance *= count(hand, resource) / hand_size(hand)
            assign(live_world(ledger, kept), world)
            kept += 1
    return _conclude(ledger, kept)


@jit
def remove_extra(ledger: Ledger, seats: int, resource: int, number: int) -> bool:
    """A mask of seats loses its extra cards of a resource, which were so many in all."""
    slots, kept = _clear_table(ledger, ledger.worlds), 0
    for index in range(ledger.worlds):
        successor = spare_world(ledger, kept)
        assign(successor, live_world(ledger, index))
        lost = 0
        for seat in range(MAX_SEATS):
            held = count(successor.extra[seat], resource) * (seats >> seat & 1)
            successor.extra[seat] -= held * one(resource)
            lost += held
        if lost == number:
            kept += _merge(ledger, slots, kept)
    if kept:
        ledger.live, ledger.spare = ledger.spare, ledger.live
    return _conclude(ledger, kept)


@jit
def gather_extra(ledger: Ledger, taker: int, resource: int) -> None:
    """In each world, one seat gets all the extra cards of a resource."""
    kept, slots = 0, _clear_table(ledger, ledger.worlds)
    for index in range(ledger.worlds):
        successor = spare_world(ledger, kept)
        assign(successor, live_world(ledger, index))
        for seat in range(MAX_SEATS):
            taken = count(successor.extra[seat], resource) * one(resource)
            successor.extra[seat] -= taken
            successor.extra[taker] += taken
        kept += _merge(ledger, slots, kept)
    ledger.live, ledger.spare = ledger.spare, ledger.live
    _conclude(ledger, kept)


@jit
def branch_on_draw(ledger: Ledger, victim: int, taker: int) -> int:
    """A random card goes unseen to another seat or to the PILE. Returns a `Branching`."""
    sure = ledger.sure[victim]
    doubted = ONE_OF_EACH - excess(ONE_OF_EACH, sure)
    slots, kept = _clear_table(ledger, min(ledger.cap, KINDS * ledger.worlds)), 0
    for index in range(ledger.worlds):
        world = live_world(ledger, index)
        hand = sure + world.extra[victim]
        chance_of_one = world.chance / max(hand_size(hand), 1)
        for resource in range(KINDS):
            if count(hand, resource):
                successor = spare_world(ledger, kept)
                assign(successor, world)
                successor.extra[victim] += doubted - one(resource)
                if taker != PILE:
                    successor.extra[taker] += one(resource)
                successor.chance = chance_of_one * count(hand, resource)
                kept += _merge(ledger, slots, kept)
                if kept > ledger.cap:
                    return Branching.TOO_MANY
    if kept == 0:
        return Branching.IMPOSSIBLE
    ledger.sure[victim] -= doubted
    ledger.live, ledger.spare = ledger.spare, ledger.live
    _conclude(ledger, kept)
    return Branching.DONE


@jit
def pick_world(ledger: Ledger, bits: int) -> World:
    """One of the worlds, each by its chance."""
    left = fraction(bits)
    for index in range(ledger.worlds - 1):
        left -= live_world(ledger, index).chance
        if left < 0:
            return live_world(ledger, index)
    return live_world(ledger, ledger.worlds - 1)


@jit
def _clear_table(ledger: Ledger, entries: int) -> int:
    """Empty as much of the table as so many entries need. Returns its size, a power of two."""
    slots, table = 2, _table_at(ledger.table)
    while slots < 2 * entries:
        slots *= 2
    for slot in range(slots):
        table[slot] = _EMPTY
    return slots


@jit
def _merge(ledger: Ledger, slots: int, newest: int) -> bool:
    """Add the newest successor's chance to an equal one, if any. Returns whether it is new."""
    successor, table = spare_world(ledger, newest), _table_at(ledger.table)
    bits = 0
    for seat in range(MAX_SEATS):
        bits = wrapping_mul(wrapping_add(bits, successor.extra[seat]), _HASH_FACTOR)
    slot = unsigned_shift(bits, 40) & slots - 1
    while table[slot] != _EMPTY:
        other = spare_world(ledger, table[slot])
        differences = 0
        for seat in range(MAX_SEATS):
            differences |= other.extra[seat] ^ successor.extra[seat]
        if differences == 0:
            other.chance += successor.chance
            return False
        slot = slot + 1 & slots - 1
    table[slot] = newest
    return True


@jit
def _conclude(ledger: Ledger, worlds: int) -> bool:
    """Make the first so many live worlds the new posterior, unless there are none."""
    if worlds == 0:
        return False
    ledger.worlds = worlds
    for seat in range(MAX_SEATS):
        least = most = live_world(ledger, 0).extra[seat]
        for index in range(1, worlds):
            extra = live_world(ledger, index).extra[seat]
            least -= excess(least, extra)
            most += excess(extra, most)
        ledger.sure[seat] += least
        ledger.spread[seat] = most - least
        if least:
            for index in range(worlds):
                live_world(ledger, index).extra[seat] -= least
    surviving = 0.0
    for index in range(worlds):
        surviving += live_world(ledger, index).chance
    for index in range(worlds):
        world = live_world(ledger, index)
        world.chance = max(world.chance / surviving, _LEAST_CHANCE)
    return True
