"""A seat's view with the events that led to it, from which that seat has counted cards."""

import json
from collections.abc import Mapping
from typing import Any

from ntuple.analysis.pieces import require
from ntuple.analysis.setting_up import SetUp
from ntuple.belief.engine import SEARCH_CAP
from ntuple.belief.events import Monopoly, Start
from ntuple.belief.evidence import random_world
from ntuple.belief.export import SEAT_NAMES
from ntuple.belief.keeping import save_belief
from ntuple.belief.ledger import ledger_at
from ntuple.belief.log import parse_event
from ntuple.belief.tracker import Tracker
from ntuple.compiler.jit import Array, jit
from ntuple.compiler.pointers import address_of
from ntuple.errors import UserError
from ntuple.game.cards import FULL_BANK, covers, total, unpack
from ntuple.game.soundness import Inspector
from ntuple.game.streams import draw

_HANDS = -1  # the stream of the seed that deals them
# A bot asks at each decision, with the same events and a few more. This is where it left off.
_latest: list[tuple[list[Any], Tracker]] = []


def deal_by_events(found: SetUp, view: Mapping[str, Any], events: object) -> dict[int, Any]:
    """Deal the rivals' hands anew. Returns the saved belief of the view's seat, by that seat."""
    own = [number for number, seat in enumerate(view["seats"]) if seat.get("cards") is None]
    require(len(own) == 1, "with events, one seat has its hand and all others have cards")
    if not isinstance(events, list | tuple):
        raise UserError("events takes a list: all that the seat has seen since the game began.")
    read, tracker = _caught_up(list(events), found.rules.players)
    address, state = address_of(tracker.hands.ledger), found.state
    hands, dealt = state["hand"].tolist(), state["hand"].copy()
    _deal(address, draw(found.seed, _HANDS), dealt)
    known = save_belief({"reset": True, "memory": address})
    is_sound = tracker.hands.largest_count() <= max(unpack(FULL_BANK))
    _latest[:] = [(read, tracker)]
    require(
        known is not None
        and known["sure"][0, own[0]] == hands[own[0]]
        and list(map(total, hands)) == list(map(total, dealt.tolist()))
        and is_sound
        and covers(FULL_BANK, dealt.sum()),
        f"the events do not lead to these hands. Give all that seat {own[0]} has seen of the game",
    )
    state["hand"], state["bank"] = dealt, FULL_BANK - dealt.sum()
    Inspector(found.board).check_state(state)
    return {own[0]: known}


def _caught_up(events: list[Any], players: int) -> tuple[list[Any], Tracker]:
    """A copy of the events, and a tracker that has followed them and that no other thread has."""
    try:
        read, tracker = _latest.pop()
    except IndexError:
        read, tracker = [], None
    if not tracker or len(tracker.players) != players or events[: len(read)] != read:
        read, tracker = [], Tracker(SEAT_NAMES[:players], SEARCH_CAP)
    for number in range(len(read), len(events)):
        try:
            event = parse_event(line := json.dumps(events[number]))
            if isinstance(event, Monopoly) and event.taken is None:
                raise UserError("here a monopoly needs 'taken'")
            if not isinstance(event, Start):
                tracker.observe(event)
        except (UserError, TypeError, ValueError) as error:
            raise UserError(f"Event {number} cannot be followed: {error}.") from error
        read.append(json.loads(line))
    return read, tracker


@jit
def _deal(address: int, key: int, hands: Array) -> None:
    ledger = ledger_at(address)
    world = random_world(ledger, key)
    for seat in range(len(hands)):
        hands[seat] = ledger.sure[seat] + world.extra[seat]
