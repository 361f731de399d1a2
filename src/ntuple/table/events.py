"""A game at the table as an event log."""

from collections.abc import Iterator

from ntuple.belief import events
from ntuple.belief.events import DEV_NAMES
from ntuple.belief.export import SEAT_NAMES, move_events, named_cards
from ntuple.game.cards import DEV_COST, Dev, unpack
from ntuple.game.state import State
from ntuple.table.course import course_of
from ntuple.table.saved import Record


def record_events(record: Record, observer: int | None) -> Iterator[events.Event]:
    course = course_of(record)
    yield events.Start(players=list(SEAT_NAMES[: record.rules.players]))
    for seat in range(record.rules.players):
        yield from _dealt(course.states[0], seat, observer)
    for index, move in enumerate(record.moves):
        before, after = course.states[index : index + 2]
        yield from move_events(record.rules, before, move, after, observer)


def _dealt(first: State, seat: int, observer: int | None) -> Iterator[events.Play]:
    """A log begins with empty hands, so a seat first gains what it holds in the position."""
    name, knight = SEAT_NAMES[seat], DEV_NAMES[Dev.KNIGHT]
    held = [
        card
        for card, n in zip(DEV_NAMES, unpack(first["dev"][seat]), strict=True)
        for _ in range(n)
    ]
    for number, card in enumerate([*held, *[knight] * first["knights"][seat]]):
        yield events.Gain(player=name, cards=named_cards(DEV_COST))
        yield events.BuyDev(player=name, card=card if observer == seat else None)
        if number >= len(held):
            yield events.PlayDev(player=name, card=knight)
    if first["hand"][seat]:
        yield events.Gain(player=name, cards=named_cards(first["hand"][seat]))
