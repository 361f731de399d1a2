"""The shipped features that are functions. Each has a row in `catalogue.py`.

This module is never imported: it is read and compiled as a user's is, and may import as little.
"""

import math

from ntuple.features import BRICK, ORE, SHEEP, WHEAT, WOOD, SeatView

NO_CARDS = (0, 0, 0, 0, 0)


def lead(view: SeatView) -> int:
    return view.points(view.me) - view.points(view.leader)


def pips_lead(view: SeatView) -> int:
    own = most = 0
    for seat in range(view.players):
        pips = 0
        for resource in range(5):
            pips += view.production(seat, resource)
        own, most = (pips, most) if seat == view.me else (own, max(most, pips))
    return own - most


def way_time(view: SeatView) -> int:
    return root(view.rolls_until(view.quickest_way, NO_CARDS))


def way_cards(view: SeatView) -> int:
    return root(sum(view.shortest_way))


def time_to_win(view: SeatView) -> int:
    held = view.hand(WOOD), view.hand(BRICK), view.hand(SHEEP), view.hand(WHEAT), view.hand(ORE)
    return root(view.rolls_until(view.quickest_way, held))


def cards_to_win(view: SeatView) -> int:
    lacking = 0
    for resource, needed in enumerate(view.shortest_way):
        lacking += max(needed - view.hand(resource), 0)
    return root(lacking)


def best_prospect(view: SeatView) -> int:
    return view.prospects[0]


def prospects(view: SeatView) -> int:
    return view.prospects[1]


def road_race(view: SeatView) -> int:
    length, holds = view.road_length(view.me), view.longest_road == view.me
    if holds:
        by_one, by_two = view.rivals_longer_road
        return 5 - (by_one > length) - (by_two > length)
    longest = 4
    for rival in range(view.players):
        longest = longest if rival == view.me else max(longest, view.road_length(rival))
    if view.roads(view.me) + 2 <= longest:
        return 0
    by_one, by_two = view.longer_road
    return (by_one > longest) + (by_two > longest)


def road_growth(view: SeatView) -> int:
    return view.longer_road[1] - view.road_length(view.me)


def road_outlook(view: SeatView) -> int:
    return view.longer_road[1] - view.rivals_longer_road[1]


def final_worth(view: SeatView) -> int:
    return view.setup_worth


def lasting_sites(view: SeatView) -> int:
    return sum(view.lasting_sites)


def root(amount: float) -> int:
    """A step counts for more near the end. On this scale a leaf learns much more from it."""
    return int(20 * math.sqrt(amount))
