"""The shipped features that are functions. Each has a row in `catalogue.py`.

This module is never imported: it is read and compiled as a user's is, and may import as little.
"""

import math

from ntuple.features import BRICK, GENERIC, NO_HARBOUR, ORE, SHEEP, WHEAT, WOOD, SeatView

NO_CARDS = (0, 0, 0, 0, 0)
LEFT_AFTER_ROADS = (1.0, 0.7, 0.49, 0.34)  # of a site's worth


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
    return int(best_sites(view, 1))


def prospects(view: SeatView) -> int:
    return int(best_sites(view, 3))


def best_sites(view: SeatView, most: int) -> float:
    """The worth of up to three sites that fit together, each the best that is left."""
    within = view.reach(view.me, 0), view.reach(view.me, 1), view.reach(view.me, 2)
    left = view.reach(view.me, 3) & view.open_sites
    pips = pip(view, WOOD), pip(view, BRICK), pip(view, SHEEP), pip(view, WHEAT), pip(view, ORE)
    worth, last, before_last = 0.0, -1, -1
    for _ in range(most):
        best, choice = 0.0, -1
        for site in left:
            roads = 3 - (site in within[0]) - (site in within[1]) - (site in within[2])
            value = site_worth(view, site, pips) * LEFT_AFTER_ROADS[roads]
            if value > best and site != last and site != before_last:
                best, choice = value, site
        if choice < 0:
            break
        worth, last, before_last = worth + best, choice, last
        left -= view.neighbours(choice)
    return worth


def pip(view: SeatView, resource: int) -> float:
    """What one more pip is worth: more where the seat has few, or sells at a good rate."""
    return 0.4 + 1 / view.rate(view.me, resource) + 4 / (4 + view.production(view.me, resource))


def site_worth(view: SeatView, site: int, pips: tuple[float, ...]) -> float:
    worth, harbour = 0.0, view.harbour(site)
    for resource in range(5):
        worth += view.site_pips(site, resource) * pips[resource]
    for resource in range(5 if harbour != NO_HARBOUR else 0):
        if harbour in (resource, GENERIC):
            saved = (1 / 2 if harbour == resource else 1 / 3) - 1 / view.rate(view.me, resource)
            sold = view.site_pips(site, resource) + 2 * view.production(view.me, resource)
            worth += sold * max(saved, 0.0)
    return worth


def root(amount: float) -> int:
    """A step counts for more near the end. On this scale a leaf learns much more from it."""
    return int(20 * math.sqrt(amount))
