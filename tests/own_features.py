"""Shipped features, written as a user would write them. Each has the name of its original."""

from ntuple.features import (
    BRICK,
    GENERIC,
    KNIGHT,
    NOBODY,
    ORE,
    POINT,
    TILES,
    WHEAT,
    SeatView,
)

EVEN = 8


def best_value(view, sites):
    best = 0
    for site in sites:
        best = max(best, view.site_value(site))
    return best


def points(view: SeatView) -> int:
    return view.points(view.me) + view.dev_hand(POINT)


def stage(view: SeatView) -> int:
    placed = 0
    for vertex in view.vertices:
        placed += view.owner(vertex) != NOBODY
    return placed if view.in_setup else min(8 + view.turn // 4, 63)


def wait(view: SeatView) -> int:
    return (view.me - view.mover) % view.players


def army_outlook(view: SeatView) -> int:
    best = 0
    for seat in range(view.players):
        if seat != view.me:
            best = max(best, view.knights(seat) + (view.dev_cards(seat) + 1) // 2)
    return min(max(view.knights(view.me) + view.dev_hand(KNIGHT) - best + EVEN, 0), 2 * EVEN)


def longest_road(view: SeatView) -> int:
    return (view.longest_road != NOBODY) + (view.longest_road == view.me)


def blocked_pips(view: SeatView) -> int:
    return view.stake(view.me, view.robber) * view.pips(view.robber)


def numbers(view: SeatView) -> int:
    paying = 0
    for token in range(2, 13):
        for tile in range(TILES):
            if view.token(tile) == token and view.corners(tile) & (
                view.settlements(view.me) | view.cities(view.me)
            ):
                paying += 1
                break
    return paying


def site_1(view: SeatView) -> int:
    return best_value(view, (view.reach(view.me, 1) - view.reach(view.me, 0)) & view.open_sites)


def sites_2(view: SeatView) -> int:
    return len(view.reach(view.me, 2) & view.open_sites)


def safe_site_0(view: SeatView) -> int:
    best = 0
    for site in view.reach(view.me, 0) & view.open_sites:
        contested = False
        for seat in range(view.players):
            for end in view.road_vertices(seat):
                if seat != view.me and view.owner(end) == NOBODY:
                    beside = site in view.neighbours(end) and view.road_owner(end, site) == NOBODY
                    contested |= site == end or beside
        best = best if contested else max(best, view.site_value(site))
    return best


def generic_harbour(view: SeatView) -> int:
    nearest = 3
    for vertex in view.vertices:
        if view.harbour(vertex) == GENERIC:
            if view.owner(vertex) == view.me:
                return 4
            for roads in range(nearest):
                if view.is_open(vertex) and vertex in view.reach(view.me, roads):
                    nearest = min(nearest, roads)
    return nearest


def road_ends(view: SeatView) -> int:
    ends = 0
    for vertex in view.reach(view.me, 0):
        own = free = 0
        for neighbour in view.neighbours(vertex):
            own += view.road_owner(vertex, neighbour) == view.me
            free += view.road_owner(vertex, neighbour) == NOBODY
        ends += own % 2 == 1 and free > 0
    return ends


def brick_rate(view: SeatView) -> int:
    return view.rate(view.me, BRICK) - 2


def deck(view: SeatView) -> int:
    return view.deck


def ore_pips(view: SeatView) -> int:
    return view.production(view.me, ORE)


def city_need(view: SeatView) -> int:
    return max(2 - view.hand(WHEAT), 0) + max(3 - view.hand(ORE), 0)


def cards(view: SeatView) -> int:
    return min(view.cards(view.me), 19)
