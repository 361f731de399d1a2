"""What an observer can learn about hands, applied to the worlds or to the bounds that replace them.

Each update returns False if it cannot have happened, after which the ledger means nothing.
"""

from ntuple.belief.bounds import (
    apply_rules,
    bound_draw,
    bound_gathering,
    bound_holding,
    bound_removal,
    bound_worlds,
)
from ntuple.belief.deals import deal, place_forced_cards, shortfall
from ntuple.belief.ledger import Ledger, World, keep_sure_cards_only, spare_world
from ntuple.belief.posterior import (
    Branching,
    branch_on_draw,
    gather_extra,
    keep_holding,
    pick_world,
    remove_extra,
    weigh_drawn,
)
from ntuple.compiler.jit import jit
from ntuple.game.cards import Cards, count, covers, one
from ntuple.game.rules import MAX_SEATS


@jit
def holds(ledger: Ledger, seat: int, cards: Cards) -> bool:
    """The seat has at least these cards, which are among its sure ones afterwards."""
    return covers(ledger.sure[seat], cards) or _learn_holding(ledger, seat, cards)


@jit
def _learn_holding(ledger: Ledger, seat: int, cards: Cards) -> bool:
    if ledger.worlds:
        return keep_holding(ledger, seat, cards)
    return bound_holding(ledger, seat, cards) and revise_bounds(ledger)


@jit
def exchanges(ledger: Ledger, seat: int, given: Cards, received: Cards) -> bool:
    if not holds(ledger, seat, given):
        return False
    ledger.sure[seat] += received - given
    return True


@jit
def steals_seen(ledger: Ledger, thief: int, victim: int, resource: int) -> bool:
    if ledger.worlds and ledger.spread[victim] and not weigh_drawn(ledger, victim, resource):
        return False
    ledger.sure[thief] += one(resource)
    return exchanges(ledger, victim, one(resource), 0)


@jit
def draws_unseen(ledger: Ledger, taker: int, victim: int) -> bool:
    """A random card of the victim's goes face down to a seat or to the PILE."""
    if ledger.worlds:
        outcome = branch_on_draw(ledger, victim, taker)
        if outcome != Branching.TOO_MANY:
            return outcome == Branching.DONE
        bound_worlds(ledger)
    return bound_draw(ledger, victim, taker) and revise_bounds(ledger)


@jit
def monopolises(ledger: Ledger, taker: int, victims: int, resource: int, taken: int) -> bool:
    """A mask of seats hands over all it has of a resource, which is `taken` cards in all."""
    extra, in_doubt = taken, 0
    for seat in range(MAX_SEATS):
        if victims >> seat & 1:
            extra -= count(ledger.sure[seat], resource)
            ledger.sure[seat] &= ~(0xFF * one(resource))
            in_doubt += count(ledger.spread[seat], resource)
    if extra < 0:
        return False
    ledger.sure[taker] += taken * one(resource)
    if not ledger.worlds:
        return bound_removal(ledger, victims, resource, extra) and revise_bounds(ledger)
    return remove_extra(ledger, victims, resource, extra) if in_doubt else extra == 0


@jit
def monopolises_unseen(ledger: Ledger, taker: int, resource: int) -> None:
    """Every other seat hands over all it has of a resource, and nobody says how much that is."""
    for seat in range(MAX_SEATS):
        taken = count(ledger.sure[seat], resource) * one(resource)
        ledger.sure[seat] -= taken
        ledger.sure[taker] += taken
    if ledger.worlds:
        gather_extra(ledger, taker, resource)
    else:
        bound_gathering(ledger, taker, resource)
        revise_bounds(ledger)


@jit
def random_world(ledger: Ledger, key: int) -> World:
    """A world by its chance, or else a deal within the bounds, which lasts until the next call."""
    if ledger.worlds:
        return pick_world(ledger, key)
    deal(ledger, key, spare_world(ledger, 0))
    return spare_world(ledger, 0)


@jit
def revise_bounds(ledger: Ledger) -> bool:
    """Check that some deal fits the bounds, and become exact again if only one joint hand does."""
    if shortfall(ledger.bounds):
        return False
    if ledger.cap == 0:
        return True
    place_forced_cards(ledger)
    apply_rules(ledger)
    unknown = 0
    for seat in range(MAX_SEATS):
        unknown += ledger.bounds.unknown[seat]
    if unknown == 0:
        keep_sure_cards_only(ledger)
    return True
