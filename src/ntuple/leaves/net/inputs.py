"""The named inputs of a net. Each is one reading, cut to a range.

A released input never changes its meaning. A better one gets a new name. Nor does a released
group change its members, so a net can always go on training.
"""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ntuple.errors import UserError
from ntuple.game.cards import Dev, Resource
from ntuple.game.rules import MAX_SEATS
from ntuple.leaves.features.calls import MAX_FUNCTIONS
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.features.measures import HandMeasure, Measure
from ntuple.leaves.interface import Unknown
from ntuple.leaves.net.readings import RIVAL_WORDS, SEAT_READINGS, WORD_BYTES, Word

GROUPS = ("measures", "hand", "board", "rivals", "race", "trails", "setup")
_RACE = ("lead", "pips_lead", "way_time", "way_cards", "time_to_win", "cards_to_win")
OWN = "own"  # the group of a user's features


@dataclass(frozen=True)
class Input:
    """Its value is min(max(reading, low), high) - low. Only readings of the hand are cut."""

    name: str
    group: str
    reading: int  # the seat's readings come first, then the hand's
    low: int = 0
    high: int = 255


def _by_resource(name: str) -> list[str]:
    return [f"{resource.name.lower()}_{name}" for resource in Resource]


def _measures() -> Iterator[Input]:
    runs = {
        Measure.PIPS: _by_resource("pips"),
        Measure.RATE: _by_resource("rate"),
        Measure.DEV: [f"{card.name.lower()}_cards" for card in Dev],
    }
    for measure in Measure:
        # The blocked resource is a name, not an amount. A later measure joins no released group.
        if measure != Measure.BLOCKED_RESOURCE and measure <= Measure.TRADING:
            for place, name in enumerate(runs.get(measure, [measure.name.lower()])):
                yield Input(name, "measures", measure + place)


def _words() -> Iterator[Input]:
    waits = [f"wait_{turns}" for turns in range(MAX_SEATS)]
    own_trails = ["road_gain_1", "road_gain_2", "road_chance"]
    lasting = ["lasting_site_1", "lasting_site_2", "coming_site"]
    words: list[tuple[str, int, list[str]]] = [
        ("measures", Word.STANDING, [*waits, "holds_road", "holds_army", "in_setup"]),
        ("board", Word.BLOCKED, _by_resource("blocked")),
        *(("board", Word.SITES + far, _by_resource(f"at_site_{far}")) for far in range(3)),
        ("board", Word.CITY_SITE, _by_resource("at_city_site")),
        ("board", Word.HARBOURS, _by_resource("harbour_nearness")),
        ("board", Word.ROLLS, [*_by_resource("rolls"), "paying_rolls"]),
        ("board", Word.TRADE_INCOME, _by_resource("trade_income")),
        ("board", Word.BOARD_PIPS, _by_resource("on_board")),
        ("trails", Word.TRAILS, [*own_trails, "longest_rival_1", "longest_rival_2", "road_risk"]),
        ("setup", Word.COMING, [*_by_resource("coming"), "setup_worth"]),
        ("setup", Word.ROOM, [*lasting, "room_near", "room_far", "crowding"]),
    ]
    rival_words = (
        [*_by_resource("pips"), "points", "road_length", "knights"],
        ["cities", "roads", "blocked_pips", "holds_road", "sites_0", "contested_site"],
    )
    for place in range(1, MAX_SEATS):
        for word, names in enumerate(rival_words, Word.RIVALS + RIVAL_WORDS * (place - 1)):
            words.append(("rivals", word, [f"rival_{place}_{name}" for name in names]))
    for group, word, names in words:
        for byte, name in enumerate(names):
            yield Input(name, group, word * WORD_BYTES + byte)


def _hand() -> Iterator[Input]:
    """Each reading as an amount, and as steps at the amounts where a rule changes."""
    purchases = ("city", "settlement", "dev")
    steps = {
        **{resource.name.lower(): (1, 2, 3) for resource in Resource},
        "cards": (6, 7, 8),
        **{f"{purchase}_need": (1, 2) for purchase in purchases},
        "road_need": (1,),
        "bank_trades": (),
        **{f"{purchase}_short": (1, 2) for purchase in purchases},
    }
    for reading, (name, edges) in enumerate(steps.items(), SEAT_READINGS + HandMeasure.CARDS):
        yield Input(name, "hand", reading)
        for edge in edges:
            yield Input(f"{name}_from_{edge}", "hand", reading, edge - 1, edge)


INPUTS = {each.name: each for each in (*_measures(), *_words(), *_hand())}


def inputs_in(wanted: Sequence[str], own: Sequence[FunctionFeature] = ()) -> tuple[str, ...]:
    """The inputs that a list of groups and single names stands for, in a fixed order."""
    groups = {name: _group(source, own) for name, source in _known(own).items()}
    for name in wanted:
        if name not in (*GROUPS, OWN, *groups):
            close = difflib.get_close_matches(name, groups, n=1)
            raise UserError(
                f"Unknown input {name!r}.{f' Did you mean {close[0]}?' if close else ''} Name a "
                f"group ({', '.join(GROUPS)}, {OWN}), an input, or a feature of your layout."
            )
    return tuple(name for name, group in groups.items() if name in wanted or group in wanted)


def sources_of(
    names: Sequence[str], own: Sequence[FunctionFeature]
) -> list[Input | FunctionFeature]:
    known = _known(own)
    for name in names:
        if name not in known:
            raise Unknown(f"the input {name!r}")
    if sum(isinstance(known[name], FunctionFeature) for name in names) > MAX_FUNCTIONS:
        raise UserError(f"A net reads at most {MAX_FUNCTIONS} features that are functions.")
    return [known[name] for name in names]


def needs_foresight(sources: Iterable[object]) -> bool:
    readings = range(Word.TRAILS * WORD_BYTES, SEAT_READINGS)
    return any(isinstance(each, Input) and each.reading in readings for each in sources)


def _group(source: Input | FunctionFeature, own: Sequence[FunctionFeature]) -> str | None:
    if isinstance(source, Input):
        return source.group
    return OWN if source in own else "race" if source.name in _RACE else None


def _known(own: Sequence[FunctionFeature]) -> dict[str, Input | FunctionFeature]:
    """A user's feature hides an input of its name."""
    shipped = (each for each in FEATURES.values() if isinstance(each, FunctionFeature))
    return {**INPUTS, **{each.name: each for each in (*shipped, *own)}}
