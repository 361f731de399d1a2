"""One observer's knowledge of a game, event by event."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import assert_never

from ntuple.belief import events, evidence
from ntuple.belief.deck import Deck
from ntuple.belief.events import DEV_NAMES, MAX_COUNT, RESOURCE_NAMES
from ntuple.belief.hands import Hands
from ntuple.belief.ledger import PILE
from ntuple.belief.log import LogError
from ntuple.errors import UserError
from ntuple.game.cards import DEV_COST, Cards, pack, unpack


class Tracker:
    """Follows hands, development cards and dice. It is of no use after an impossible event."""

    def __init__(self, players: Sequence[str], max_worlds: int) -> None:
        self.players = list(players)
        self.hands = Hands(len(players), max_worlds)
        self.deck = Deck(len(players))
        self.rolls: Counter[int] = Counter()
        self.events = 1  # the start
        self._ledger = self.hands.ledger

    def observe(self, event: events.Play) -> None:
        """Raises a `UserError` if the event cannot have happened."""
        seat = self._seat(event.player)
        match event:
            case events.Roll():
                self.rolls[event.total] += 1
            case events.Gain():
                evidence.exchanges(self._ledger, seat, 0, _packed(event.cards))
            case events.Spend():
                self._pay(seat, _packed(event.cards), "spend")
            case events.Holds():
                cards = _packed(event.cards)
                self._pay(seat, cards, "hold", received=cards)
            case events.Trade():
                self._trade(seat, self._rival(seat, event.partner), event)
            case events.Steal():
                self._steal(seat, self._rival(seat, event.victim), event.card)
            case events.Discard():
                self._discard(seat, event)
            case events.Monopoly():
                self._monopoly(seat, event)
            case events.BuyDev():
                self.deck.buy(seat, DEV_NAMES.index(event.card) if event.card else None)
                self._pay(seat, DEV_COST, "buy a development card for")
            case events.PlayDev():
                self.deck.play(seat, DEV_NAMES.index(event.card))
            case _:
                assert_never(event)
        if self.hands.largest_count() > MAX_COUNT:
            raise UserError(f"a hand could now pass the limit of {MAX_COUNT} cards of one resource")
        self.events += 1

    def _seat(self, name: str) -> int:
        if name in self.players:
            return self.players.index(name)
        alike = [seat for seat, known in enumerate(self.players) if _fold(known) == _fold(name)]
        if len(alike) != 1:
            raise UserError(f"unknown player {name!r}; the players are {', '.join(self.players)}")
        return alike[0]

    def _rival(self, seat: int, name: str) -> int:
        rival = self._seat(name)
        if rival == seat:
            raise UserError(f"{self.players[seat]} cannot be on both sides of this event")
        return rival

    def _pay(self, seat: int, cards: Cards, verb: str, received: Cards = 0) -> None:
        if not evidence.exchanges(self._ledger, seat, cards, received):
            raise UserError(
                f"{self.players[seat]} cannot {verb} {describe_cards(unpack(cards))}: "
                "no hand that fits the earlier events has that much"
            )

    def _trade(self, seat: int, partner: int, trade: events.Trade) -> None:
        gives, gets = _packed(trade.gives), _packed(trade.gets)
        self._pay(seat, gives, "give")
        self._pay(partner, gets, "give")
        evidence.exchanges(self._ledger, seat, 0, gets)
        evidence.exchanges(self._ledger, partner, 0, gives)

    def _steal(self, thief: int, victim: int, card: str | None) -> None:
        if card is None:
            possible = evidence.draws_unseen(self._ledger, thief, victim)
        else:
            possible = evidence.steals_seen(self._ledger, thief, victim, RESOURCE_NAMES.index(card))
        if not possible:
            raise UserError(f"{self.players[victim]} has no {card or 'card'} to steal")

    def _discard(self, seat: int, discard: events.Discard) -> None:
        if discard.cards is not None:
            self._pay(seat, _packed(discard.cards), "discard")
            return
        # Drawing one card after another gives the hypergeometric distribution.
        for _ in range(discard.count or 0):
            if not evidence.draws_unseen(self._ledger, PILE, seat):
                raise UserError(
                    f"{self.players[seat]} has too few cards to discard {discard.count}"
                )

    def _monopoly(self, seat: int, monopoly: events.Monopoly) -> None:
        rivals = [rival for rival in range(len(self.players)) if rival != seat]
        resource = RESOURCE_NAMES.index(monopoly.resource)
        if monopoly.taken is None:
            if monopoly.total is None:
                evidence.monopolises_unseen(self._ledger, seat, resource)
                return
            takings = [(rivals, monopoly.total)]
        else:
            taken = {self._seat(name): number for name, number in monopoly.taken.items()}
            if len(taken) < len(monopoly.taken):
                raise UserError("'taken' names a player twice")
            if taken.get(seat):
                raise UserError(f"{self.players[seat]} cannot be on both sides of this event")
            takings = [([rival], taken.get(rival, 0)) for rival in rivals]
        for victims, number in takings:
            mask = sum(1 << victim for victim in victims)
            if not evidence.monopolises(self._ledger, seat, mask, resource, number):
                names = " and ".join(self.players[victim] for victim in victims)
                raise UserError(f"{names} cannot have held exactly {number} {monopoly.resource}")


def advance(tracker: Tracker | None, line: int, event: events.Event, max_worlds: int) -> Tracker:
    """Take in a line of a log. There is no tracker before the first."""
    if isinstance(event, events.Start):
        if tracker is not None:
            raise LogError(line, "a second start event; a log holds one game")
        return Tracker(event.players, max_worlds)
    if tracker is None:
        raise LogError(line, "the first event must be start, which names the players")
    try:
        tracker.observe(event)
    except UserError as error:
        raise LogError(line, error) from error
    return tracker


def describe_cards(counts: Sequence[int]) -> str:
    named = zip(counts, RESOURCE_NAMES, strict=True)
    return ", ".join(f"{number} {name}" for number, name in named if number)


def _packed(cards: Mapping[str, int]) -> Cards:
    return pack(cards.get(name, 0) for name in RESOURCE_NAMES)


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().casefold())
