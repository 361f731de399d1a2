"""A stored game as the log that one seat, or a spectator, would have kept."""

from collections.abc import Iterator
from typing import Any

from ntuple.belief import events
from ntuple.belief.events import DEV_NAMES, RESOURCE_NAMES
from ntuple.game.actions import NO_VICTIM, Action, Kind, first_of, kind_of, outcome_of, second_of
from ntuple.game.cards import Cards, excess, unpack
from ntuple.game.records import Games
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.game.state import State
from ntuple.game.trades import terms_with

SEAT_NAMES = ("red", "blue", "white", "orange")
_CARD_PLAYS = (Kind.KNIGHT, Kind.ROAD_BUILDING, Kind.YEAR_OF_PLENTY, Kind.MONOPOLY)


def game_events(games: Games, index: int, observer: int | None) -> Iterator[events.Event]:
    """An observer of None is a spectator, who sees no stolen or bought card."""
    yield events.Start(players=list(SEAT_NAMES[: games.rules.players]))
    for before, move, after in replay(games, index):
        yield from move_events(games.rules, before, move, after, observer)


def logged_events(
    rules: Rules, before: State, move: Action, after: State, observer: int | None
) -> list[dict[str, Any]]:
    """As the lines of a log hold them."""
    found = move_events(rules, before, move, after, observer)
    return [event.model_dump(by_alias=True, exclude_none=True) for event in found]


def move_events(
    rules: Rules, before: State, move: Action, after: State, observer: int | None
) -> Iterator[events.Play]:
    kind, actor = Kind(kind_of(move)), int(before["actor"])
    name = SEAT_NAMES[actor]
    if kind == Kind.ROLL:
        yield events.Roll(player=name, total=outcome_of(move))
    elif kind in _CARD_PLAYS:
        yield events.PlayDev(player=name, card=kind.name)

    if kind == Kind.ROBBER:
        victim = second_of(move)
        if victim != NO_VICTIM:
            card = RESOURCE_NAMES[outcome_of(move)] if observer in (actor, victim) else None
            yield events.Steal(player=name, victim=SEAT_NAMES[victim], card=card)
    elif kind == Kind.BUY_DEV:
        card = DEV_NAMES[outcome_of(move)] if observer == actor else None
        yield events.BuyDev(player=name, card=card)
    elif kind == Kind.DISCARD and rules.face_down_discards and observer != actor:
        yield events.Discard(player=name, count=1)
    elif kind == Kind.DISCARD:
        yield events.Discard(player=name, cards={RESOURCE_NAMES[first_of(move)]: 1})
    elif kind == Kind.MONOPOLY:
        resource = first_of(move)
        held = [unpack(hand)[resource] for hand in before["hand"]]
        taken = {SEAT_NAMES[seat]: held[seat] for seat in range(rules.players) if seat != actor}
        yield events.Monopoly(player=name, resource=RESOURCE_NAMES[resource], taken=taken)
    elif kind == Kind.OFFER:
        yield events.Holds(player=name, cards=named_cards(after["offered"]))
    elif kind in (Kind.ACCEPT, Kind.COUNTER):
        yield events.Holds(player=name, cards=named_cards(terms_with(after, actor)[1]))
    elif kind == Kind.CONFIRM:
        gives, gets = map(named_cards, terms_with(before, first_of(move)))
        yield events.Trade(player=name, partner=SEAT_NAMES[first_of(move)], gives=gives, gets=gets)
    else:
        for player, old, new in zip(SEAT_NAMES, before["hand"], after["hand"], strict=True):
            if spent := excess(old, new):
                yield events.Spend(player=player, cards=named_cards(spent))
            if gained := excess(new, old):
                yield events.Gain(player=player, cards=named_cards(gained))


def named_cards(cards: Cards) -> dict[str, int]:
    named = zip(RESOURCE_NAMES, unpack(cards), strict=True)
    return {name: number for name, number in named if number}
