"""Guesses at the cards that JSettlers does not show us, so that our engine can follow its game.

The guesses fit all that has been shown, and are mended when something new contradicts them. Our
player never sees them: it gets its seat's observation, and keeps a belief of its own.
"""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from ntuple.game.cards import KINDS, Cards, Dev, count, nth_card, one, pack, total, unpack
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State


class Disagreement(Exception):
    """The host has told of something that cannot happen in our state."""


class HiddenDraws:
    """The resource cards that left a hand face down: stolen by another rival, or discarded."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.kinds: list[int] = []
        self._flows = np.zeros((0, MAX_SEATS), np.int64)  # -1 for the giver, 1 for the taker
        self._net = np.zeros((MAX_SEATS, KINDS), np.int64)  # their part in each hand
        # The least and the most that the first so many draws added to a seat's hand
        self._limits: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}

    def guess(self, giver: int) -> int:
        held = unpack(self._state.hand[giver])
        if not any(held):
            raise Disagreement(f"seat {giver} loses a card, and has none")
        return held.index(max(held))

    def note(self, giver: int, taker: int | None, kind: int) -> None:
        """A guessed card has just moved in the state."""
        flow = np.zeros(MAX_SEATS, np.int64)
        flow[giver] = -1
        if taker is not None:
            flow[taker] = 1
        self.kinds.append(kind)
        self._flows = np.vstack([self._flows, flow])
        self._net[:, kind] += flow
        self.holds(giver, 0)

    def holds(self, seat: int, least: Cards, exactly: range | tuple[int, ...] = ()) -> None:
        """The seat has at least these cards, and no more of the resources in `exactly`."""
        hand, needed = np.array(unpack(self._state.hand[seat])), np.array(unpack(least), float)
        most = np.full(KINDS, np.inf)
        most[list(exactly)] = needed[list(exactly)]
        shown, key = hand - self._net[seat], (len(self.kinds), seat)
        low, high = self._limits.get(key, (-np.inf, np.inf))
        self._limits[key] = np.maximum(low, needed - shown), np.minimum(high, most - shown)
        if ((hand < needed) | (hand > most)).any() and not self._guess_again():
            raise Disagreement(f"seat {seat} holds {unpack(least)}, which no hidden card explains")

    def _guess_again(self) -> bool:
        """An integer programme, with a yes or no for each draw and kind."""
        if not (draws := len(self.kinds)):
            return False
        flows = [self._flows[:, seat] * (np.arange(draws) < made) for made, seat in self._limits]
        low, high = (np.concatenate(side) for side in zip(*self._limits.values(), strict=True))
        found = milp(
            np.zeros(draws * KINDS),
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=[
                LinearConstraint(np.kron(np.eye(draws), np.ones(KINDS)), 1, 1),
                LinearConstraint(np.kron(flows, np.eye(KINDS)), low, high),
            ],
        )
        if not found.success:
            return False
        chosen = found.x.round().astype(np.int64).reshape(draws, KINDS)
        net = self._flows.T @ chosen
        for seat in range(MAX_SEATS):
            self._state.hand[seat] = pack(unpack(self._state.hand[seat]) + (net - self._net)[seat])
        self.kinds, self._net = chosen.argmax(axis=1).tolist(), net
        return True


def turn_up(state: State, me: int, holder: int | None, card: int) -> None:
    """Deal the unseen development cards again, so that a rival or the deck has this one to give."""
    rivals = [seat for seat in range(MAX_SEATS) if seat != me]
    piles: dict[int | None, int] = {None: int(state.deck)}
    piles |= {seat: int(state.dev[seat]) for seat in rivals}
    unseen, fresh = sum(piles.values()), total(state.fresh)
    if not count(unseen, card) or total(piles[holder]) <= fresh * (holder == state.mover):
        owner = "the deck" if holder is None else f"seat {holder}"
        raise Disagreement(f"{owner} gives a {Dev(card).name} card, and cannot have one")
    unseen -= one(card)
    cards = [card, *(nth_card(unseen, place) for place in range(total(unseen)))]
    for seat in sorted(piles, key=lambda seat: seat != holder):
        dealt, cards = cards[: total(piles[seat])], cards[total(piles[seat]) :]
        if seat is None:
            state.deck = sum(map(one, dealt))
        else:
            state.dev[seat] = sum(map(one, dealt))
        if seat == state.mover:
            state.fresh = sum(map(one, dealt[len(dealt) - fresh :]))
