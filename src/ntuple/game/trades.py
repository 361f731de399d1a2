"""Trades between players.

An offer goes once round the table. Each rival accepts, declines or counters with other terms. The
mover then trades with one of them or withdraws, so a counter-offer cannot be countered.
"""

from ntuple.compiler.jit import Code, jit
from ntuple.game.actions import Action, Kind, action, bundle, cards_in, first_of, kind_of, second_of
from ntuple.game.board import Board
from ntuple.game.cards import Cards, covers, excess
from ntuple.game.state import Phase, State

MAX_OFFERS = 100
"""In one turn, so that every turn ends."""


class Fault(Code):
    """Why an offer or a counter-offer cannot be made."""

    NONE = 0
    TRADES_OFF = 1
    NOT_NOW = 2
    TOO_MANY = 3
    GIFT = 4
    LIKE_FOR_LIKE = 5
    NOT_HELD = 6
    SAME_TERMS = 7


FAULTS = {
    Fault.TRADES_OFF: "player trades are off",
    Fault.NOT_NOW: "the mover offers after its roll, and a rival counters when asked to answer",
    Fault.TOO_MANY: f"a turn has at most {MAX_OFFERS} offers",
    Fault.GIFT: "each side must give a card",
    Fault.LIKE_FOR_LIKE: "no resource may be on both sides",
    Fault.NOT_HELD: "the seat does not hold the cards that it would give",
    Fault.SAME_TERMS: "these are the terms of the offer, so accept it",
}


@jit
def is_proposal(move: Action) -> bool:
    return kind_of(move) == Kind.OFFER or kind_of(move) == Kind.COUNTER


@jit
def is_talk(move: Action) -> bool:
    """Whether a move belongs to a negotiation, and moves no card."""
    return kind_of(move) >= Kind.OFFER and kind_of(move) != Kind.CONFIRM


@jit
def counter(given: Cards, taken: Cards) -> Action:
    """By the rival who would give and take these cards."""
    return action(Kind.COUNTER, bundle(given), bundle(taken))


@jit
def fault_of(board: Board, state: State, proposal: Action) -> int:
    given, taken = cards_in(first_of(proposal)), cards_in(second_of(proposal))
    counters = kind_of(proposal) == Kind.COUNTER
    if not board.trading:
        return Fault.TRADES_OFF
    if state.phase != (Phase.ANSWER if counters else Phase.MAIN):
        return Fault.NOT_NOW
    if not counters and state.offers == MAX_OFFERS:
        return Fault.TOO_MANY
    if not (given and taken):
        return Fault.GIFT
    if excess(given, taken) != given:
        return Fault.LIKE_FOR_LIKE
    if not covers(state.hand[state.actor], given):
        return Fault.NOT_HELD
    if counters and given == state.wanted and taken == state.offered:
        return Fault.SAME_TERMS
    return Fault.NONE


@jit
def terms_with(state: State, rival: int) -> tuple[Cards, Cards]:
    """What the mover would give and get in a trade with a rival who accepted or countered."""
    countered = state.counters[rival]
    if countered:
        return cards_in(second_of(countered)), cards_in(first_of(countered))
    return state.offered, state.wanted


@jit
def partners_of(state: State) -> int:
    """A mask of the rivals who are willing, and whose terms the mover can meet."""
    partners = 0
    for rival in range(len(state.counters)):
        partners |= covers(state.hand[state.mover], terms_with(state, rival)[0]) << rival
    return partners & state.willing
