"""Which counts of a card tracker are knowledge, and which are guesses."""

from ntuple.belief.evidence import holds
from ntuple.belief.interface import Belief
from ntuple.belief.ledger import ledger_at, live_world
from ntuple.compiler.jit import Array, jit
from ntuple.game.cards import KINDS, Cards, count
from ntuple.game.rules import MAX_SEATS


@jit
def hand_ranges(tracker: Belief, fewest: Array, most: Array) -> None:
    """By seat and resource. Past the cap on worlds they are bounds, which may be too wide."""
    ledger = ledger_at(tracker.memory)
    for seat in range(MAX_SEATS):
        for resource in range(KINDS):
            low, high = 0, ledger.bounds.most[seat, resource]
            for index in range(ledger.worlds):
                extra = count(live_world(ledger, index).extra[seat], resource)
                low = min(low, extra) if index else extra
                high = max(high, extra) if index else extra
            sure = count(ledger.sure[seat], resource)
            fewest[seat, resource], most[seat, resource] = sure + low, sure + high


@jit
def turn_up(tracker: Belief, seat: int, hand: Cards) -> None:
    """Show it a seat's true resources."""
    holds(ledger_at(tracker.memory), seat, hand)
