"""The features that layouts name: an amount, cut into buckets.

To add one, write its function in `shipped.py`, and give it a row in `_FUNCTIONS`.
A released feature never changes its meaning. A better one gets a new name.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ntuple.compiler.user_function import UserFunction
from ntuple.game.cards import Dev, Resource
from ntuple.leaves.features.feature import Feature, FunctionFeature, MeasuredFeature
from ntuple.leaves.features.measures import EVEN, SETUP_STAGES, HandMeasure, Measure


def _up_to(highest: int, lowest: int = 0) -> range:
    return range(lowest + 1, highest + 1)


def _feature(
    name: str, measure: int, meaning: str, fine: Iterable[int], coarse: Iterable[int] = ()
) -> Iterator[Feature]:
    """A feature and, if it has coarse edges, a second one whose name ends in `_coarse`."""
    of_hand = isinstance(measure, _OfHand | HandMeasure)
    yield MeasuredFeature(name, tuple(fine), int(measure), of_hand, meaning)
    if coarse:
        yield MeasuredFeature(f"{name}_coarse", tuple(coarse), int(measure), of_hand, meaning)


class _OfHand(int):
    """A HandMeasure that has no name of its own."""


_POINTS = _up_to(12, 2), (4, 6, 8, 9)
_SITE = (1, 3, 5, 6, 7, 8, 9, 10, 11, 12), (1, 6, 9)
_GAP = _up_to(EVEN + 3, EVEN - 5), _up_to(EVEN + 1, EVEN - 3)
_PIPS = (*_up_to(12), 14, 16, 19, 23), (1, 4, 7, 11)
_STAGES = (*_up_to(SETUP_STAGES), *range(SETUP_STAGES + 1, SETUP_STAGES + 24, 2))
_COARSE_STAGES = (SETUP_STAGES, SETUP_STAGES + 4, SETUP_STAGES + 9, SETUP_STAGES + 14)

# fmt: off
_TABLE: list[tuple] = [
    ("points", Measure.POINTS, "points, point cards included", *_POINTS),
    ("rival_points", Measure.RIVAL_POINTS, "the best rival's public points", *_POINTS),
    ("top_points", Measure.TOP_POINTS, "the higher of points and rival_points", *_POINTS),
    ("wait", Measure.WAIT, "turns until the seat moves", _up_to(3)),
    ("stage", Measure.STAGE, "setup placements made, then 8 + turns / 4", _STAGES, _COARSE_STAGES),
    ("deck", Measure.DECK, "development cards left", (1, 3, 6, 10, 15, 20), (1, 6)),
    ("trading", Measure.TRADING, "whether player trades are on", (1,)),
    ("settlements", Measure.SETTLEMENTS, "settlements on the board", _up_to(5), (1, 4, 5)),
    ("cities", Measure.CITIES, "cities on the board", _up_to(4)),
    ("roads", Measure.ROADS, "roads on the board", _up_to(15, 2), (5, 9, 13, 15)),
    ("road_length", Measure.ROAD_LENGTH, "the seat's longest road", _up_to(12, 1), (3, 4, 5, 8)),
    ("road_gap", Measure.ROAD_GAP, "8 + road length - the best rival's", *_GAP),
    ("road_ends", Measure.ROAD_ENDS, "loose road ends with room to build on", _up_to(3)),
    ("longest_road", Measure.LONGEST_ROAD, "held by nobody, a rival or the seat", _up_to(2)),
    ("knights", Measure.KNIGHTS, "knights played", _up_to(5), _up_to(3)),
    ("army_gap", Measure.ARMY_GAP, "8 + knights played - the best rival's", *_GAP),
    ("army_outlook", Measure.ARMY_OUTLOOK, "army_gap with unplayed knights, guessed for rivals",
     *_GAP),
    ("largest_army", Measure.LARGEST_ARMY, "held by nobody, a rival or the seat", _up_to(2)),
    ("devs", Measure.DEVS, "unplayed development cards, point cards aside", _up_to(3)),
    ("pips", Measure.TOTAL_PIPS, "half of all pips, cities twice",
     (*_up_to(24, 3), 26, 28, 31, 34), (9, 12, 16, 21, 27)),
    ("variety", Measure.VARIETY, "resources produced", _up_to(5, 2)),
    ("numbers", Measure.NUMBERS, "different rolls that pay", _up_to(9, 3)),
    ("exposure", Measure.EXPOSURE, "pips on the seat's best hex", (5, 6, 9, 11, 13, 16, 21)),
    ("city_pips", Measure.CITY_PIPS, "the lower of ore pips and 1.5 x wheat pips", *_PIPS),
    ("road_pips", Measure.ROAD_PIPS, "the lower of wood and brick pips", *_PIPS),
    ("dev_pips", Measure.DEV_PIPS, "the lowest of sheep, wheat and ore pips", *_PIPS),
    ("harbour_pips", Measure.HARBOUR_PIPS, "pips that trade 2:1, and a third of those at 3:1",
     (1, 4, 7, 10, 13, 17, 22, 28), (1, 8, 15)),
    ("blocked_pips", Measure.BLOCKED_PIPS, "pips under the robber", (1, 3, 4, 5, 6, 9, 11, 15),
     (1, 5, 9)),
    ("blocked_resource", Measure.BLOCKED_RESOURCE, "the resource under the robber, or 5",
     _up_to(5)),
    ("site_0", Measure.SITE_0, "the value of the best site that needs no road", *_SITE),
    ("site_1", Measure.SITE_1, "the value of the best site one road away", *_SITE),
    ("site_2", Measure.SITE_2, "the value of the best site two roads away", *_SITE),
    ("safe_site_0", Measure.SAFE_SITE_0, "site_0 among sites two edges from rivals' roads", *_SITE),
    ("safe_site_1", Measure.SAFE_SITE_1, "site_1 among sites two edges from rivals' roads", *_SITE),
    ("sites_0", Measure.SITES_0, "sites that need no road", _up_to(3), (1,)),
    ("sites_1", Measure.SITES_1, "sites within one road", _up_to(5), (1,)),
    ("sites_2", Measure.SITES_2, "sites within two roads", (1, 2, 3, 4, 6, 8), (1, 3)),
    ("city_site", Measure.CITY_SITE, "the value of the best settlement's site", *_SITE),
    ("new_resource", Measure.NEW_RESOURCE, "roads to a site with a new resource; 3 if more",
     _up_to(3)),
    ("generic_harbour", Measure.GENERIC_HARBOUR, "roads to a 3:1 harbour; 3 if more, 4 if owned",
     _up_to(4)),
    ("special_harbour", Measure.SPECIAL_HARBOUR, "own pips for a 2:1 harbour within one road",
     (1, 4, 6, 8, 11, 15)),
    ("cards", HandMeasure.TOTAL_CARDS, "resource cards", (*_up_to(12), 14, 17), (3, 6, 8, 10)),
    ("city_need", HandMeasure.CITY_NEED, "cards missing for a city", _up_to(5)),
    ("settlement_need", HandMeasure.SETTLEMENT_NEED, "cards missing for a settlement", _up_to(4)),
    ("dev_need", HandMeasure.DEV_NEED, "cards missing for a development card", _up_to(3)),
    ("road_need", HandMeasure.ROAD_NEED, "cards missing for a road", _up_to(2)),
]
# fmt: on
for _resource in Resource:
    _name = _resource.name.lower()
    _held = (1, 2, 3) if _resource >= Resource.WHEAT else (1, 2)
    _TABLE += [
        (f"{_name}_pips", Measure.PIPS + _resource, f"{_name} pips, cities twice", *_PIPS),
        (f"{_name}_rate", Measure.RATE + _resource, f"the bank rate for {_name}, less 2", (1, 2)),
        (_name, _OfHand(HandMeasure.CARDS + _resource), f"{_name} cards", _up_to(7), _held),
    ]
for _card in Dev:
    _name = _card.name.lower()
    _most = 3 if _card <= Dev.POINT else 1
    _TABLE.append((f"{_name}_cards", Measure.DEV + _card, f"unplayed {_name} cards", _up_to(_most)))

_TIMES, _CARDS = range(8, 241, 8), (20, 28, 34, *range(40, 141, 5))
_FUNCTIONS = [
    ("lead", "public points less the best rival's", _up_to(3, -5)),
    ("pips_lead", "pips less the most that a rival has", (-20, -14, -9, -5, -2, 1, 4, 8, 13)),
    ("way_time", "20 x the root of the rolls that the quickest way to win takes", _TIMES),
    ("way_cards", "20 x the root of the cards that the shortest way to win takes", _CARDS),
    ("time_to_win", "way_time, with the cards in hand", _TIMES),
    ("cards_to_win", "way_cards, with the cards in hand", _CARDS),
    (
        "best_prospect",
        "the worth of the best site within three roads",
        (1, *range(3, 9), 10, 12, 14),
    ),
    ("prospects", "that of up to three sites that fit together", (1, 4, 7, 10, 13, 16, 20, 25)),
    (
        "road_race",
        "1, 2: two roads or one win Longest Road; 3, 4: a rival takes it with one, two; 5: safe",
        _up_to(5),
    ),
    ("road_growth", "what two more roads add to the seat's longest", _up_to(4)),
    ("road_outlook", "its length with those two, less the best rival's with two", _up_to(3, -4)),
    ("final_worth", "in the setup, the expected worth of its production", (1, *range(140, 191, 2))),
    ("lasting_sites", "in the setup, the best sites that will stay open", (1, *range(20, 201, 20))),
]
_SOURCE = Path(__file__).with_name("shipped.py").read_text(encoding="utf-8")

FEATURES = {feature.name: feature for row in _TABLE for feature in _feature(*row)} | {
    name: FunctionFeature(name, tuple(edges), UserFunction("shipped", name, _SOURCE), meaning)
    for name, meaning, edges in _FUNCTIONS
}
