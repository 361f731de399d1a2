"""The five-rule method: sound limits on every hand, in constant space and without chances.

Each update returns False if it finds a contradiction, after which the bounds mean nothing.
"""

from ntuple.belief.ledger import BLANK, FACES, HOLDERS, PILE, Ledger, hand_size, live_world
from ntuple.compiler.intrinsics import clear
from ntuple.compiler.jit import jit
from ntuple.game.cards import KINDS, Cards, count, excess, one
from ntuple.game.rules import MAX_SEATS

_MORE_THAN_ANY = 1 << 30


@jit
def bound_worlds(ledger: Ledger) -> None:
    """Replace the worlds by the tightest bounds that contain them."""
    bounds = ledger.bounds
    clear(bounds)
    for seat in range(MAX_SEATS):
        fewest, most = _MORE_THAN_ANY, 0
        for index in range(ledger.worlds):
            size = hand_size(live_world(ledger, index).extra[seat])
            fewest, most = min(fewest, size), max(most, size)
        bounds.unknown[seat], bounds.most[seat, BLANK] = most, most - fewest
        bounds.unplaced[BLANK] += most - hand_size(live_world(ledger, 0).extra[seat])
        for resource in range(KINDS):
            bounds.most[seat, resource] = count(ledger.spread[seat], resource)
    for resource in range(KINDS):
        fewest, most = _MORE_THAN_ANY, 0
        for index in range(ledger.worlds):
            in_hands = _extra_in_hands(ledger, index, resource)
            fewest, most = min(fewest, in_hands), max(most, in_hands)
        bounds.unplaced[resource], bounds.most[PILE, resource] = most, most - fewest
        bounds.unknown[PILE] += most - _extra_in_hands(ledger, 0, resource)
    ledger.worlds = 0


@jit
def _extra_in_hands(ledger: Ledger, index: int, resource: int) -> int:
    cards = 0
    for seat in range(MAX_SEATS):
        cards += count(live_world(ledger, index).extra[seat], resource)
    return cards


@jit
def place(ledger: Ledger, holder: int, face: int, number: int) -> None:
    """So many of a holder's unknown cards turn out to have this face."""
    ledger.bounds.unknown[holder] -= number
    ledger.bounds.most[holder, face] -= number
    ledger.bounds.unplaced[face] -= number
    if holder != PILE and face != BLANK:
        ledger.sure[holder] += number * one(face)


@jit
def bound_holding(ledger: Ledger, seat: int, cards: Cards) -> bool:
    """The seat has at least these cards."""
    needed = excess(cards, ledger.sure[seat])
    for resource in range(KINDS):
        place(ledger, seat, resource, count(needed, resource))
    return apply_rules(ledger)


@jit
def bound_draw(ledger: Ledger, victim: int, taker: int) -> bool:
    """A random card goes unseen to another seat or to the PILE."""
    bounds = ledger.bounds
    for resource in range(KINDS):
        if count(ledger.sure[victim], resource):
            place(ledger, victim, resource, -1)
        if bounds.most[victim, resource]:
            bounds.most[taker, resource] += 1
    bounds.unknown[victim] -= 1
    bounds.unknown[taker] += 1
    return apply_rules(ledger)


@jit
def bound_removal(ledger: Ledger, seats: int, resource: int, number: int) -> bool:
    """A mask of seats loses its unknown cards of a resource, which were so many in all."""
    bounds = ledger.bounds
    holes = -number
    for seat in range(MAX_SEATS):
        holes += bounds.most[seat, resource] * (seats >> seat & 1)
    if holes < 0:
        return False
    for seat in range(MAX_SEATS):
        if seats >> seat & 1:
            most = min(bounds.most[seat, resource], number)
            fewest = max(bounds.most[seat, resource] - holes, 0)
            bounds.most[seat, resource] = 0
            bounds.most[seat, BLANK] += most - fewest
            bounds.unknown[seat] -= fewest
            bounds.unplaced[BLANK] -= fewest
    bounds.unplaced[resource] -= number
    bounds.unplaced[BLANK] += number
    return apply_rules(ledger)


@jit
def bound_gathering(ledger: Ledger, taker: int, resource: int) -> None:
    """A seat takes the others' unknown cards of a resource, and gives a blank for each."""
    bounds, most = ledger.bounds, 0
    for seat in range(MAX_SEATS):
        if seat != taker:
            most += bounds.most[seat, resource]
            bounds.most[seat, BLANK] += bounds.most[seat, resource]
            bounds.most[seat, resource] = 0
    most = min(most, bounds.unplaced[resource])
    bounds.unplaced[BLANK] += most
    bounds.unknown[taker] += most
    bounds.most[taker, BLANK] += most
    bounds.most[taker, resource] += most
    apply_rules(ledger)


@jit
def apply_rules(ledger: Ledger) -> bool:
    """Run the five rules until nothing changes."""
    bounds = ledger.bounds
    changed = True
    while changed:
        changed = False
        for holder in range(HOLDERS):
            for face in range(FACES):
                # Rules 3 and 4: no more than is unplaced, and no more than one's unknown cards.
                most = min(bounds.most[holder, face], bounds.unplaced[face], bounds.unknown[holder])
                changed |= most != bounds.most[holder, face]
                bounds.most[holder, face] = most
                certain = _certain(ledger, holder, face)
                if certain > most:
                    return False
                changed |= certain > 0
                place(ledger, holder, face, certain)
    return True


@jit
def _certain(ledger: Ledger, holder: int, face: int) -> int:
    """How many of a holder's unknown cards must have this face."""
    bounds = ledger.bounds
    holes, slack = -bounds.unplaced[face], -bounds.unknown[holder]
    for anyone in range(HOLDERS):
        holes += bounds.most[anyone, face]
    for any_face in range(FACES):
        slack += bounds.most[holder, any_face]
    # Rule 5: the places beyond the holes. Rule 1 is its case of no holes.
    # Rule 2: the unknown cards that no other face is left to fit.
    return max(bounds.most[holder, face] - min(holes, slack), 0)
