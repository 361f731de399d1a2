"""Between the engine's codes and actions in words, by lookup."""

from functools import cache, lru_cache
from itertools import combinations_with_replacement, permutations, product

from ntuple.game.actions import NO_VICTIM, Kind, action, bank_trade, bundle
from ntuple.game.cards import KINDS, one
from ntuple.game.geometry import EDGES, HEXES, VERTICES
from ntuple.game.named_actions import Action
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import BANK_RATE

NO_CODE = -1
_BEST_RATE = 2

named = lru_cache(1 << 14)(Action.from_code)


def code_of(chosen: Action) -> int:
    """NO_CODE for an action that is legal in no position."""
    codes = _codes()
    return codes[chosen] if chosen in codes else _unlisted_code(chosen)


@cache
def listed_codes() -> tuple[int, ...]:
    """All that `legal_actions` can list, kind by kind."""
    # A Year of Plenty takes fewer than two cards from a bank that has no more.
    plenty = (combinations_with_replacement(range(KINDS), cards) for cards in (2, 1, 0))
    arguments = {
        Kind.ROAD: product(EDGES, [0]),
        Kind.SETTLEMENT: product(VERTICES, [0]),
        Kind.CITY: product(VERTICES, [0]),
        Kind.YEAR_OF_PLENTY: [(bundle(sum(map(one, cards))), 0) for way in plenty for cards in way],
        Kind.MONOPOLY: product(range(KINDS), [0]),
        Kind.ROBBER: product(range(HEXES), [NO_VICTIM, *range(MAX_SEATS)]),
        Kind.DISCARD: product(range(KINDS), [0]),
        Kind.CONFIRM: product(range(MAX_SEATS), [0]),
    }
    codes = []
    for kind in Kind:
        if kind == Kind.BANK_TRADE:
            trades = product(range(_BEST_RATE, BANK_RATE + 1), permutations(range(KINDS), 2))
            codes += [bank_trade(given, rate, taken) for rate, (given, taken) in trades]
        elif kind not in (Kind.OFFER, Kind.COUNTER):
            codes += [action(int(kind), *pair) for pair in arguments.get(kind, [(0, 0)])]
    return tuple(codes)


@cache
def _codes() -> dict[Action, int]:
    return {named(code): code for code in listed_codes()}


@lru_cache(4096)
def _unlisted_code(chosen: Action) -> int:
    return chosen.proposal_code() or _codes().get(chosen.in_order(), NO_CODE)
