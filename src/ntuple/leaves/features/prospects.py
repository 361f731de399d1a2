"""What the best sites in reach are worth to a seat. Released features read this, so it is fixed."""

import numpy as np

from ntuple.compiler.hashing import hash_of
from ntuple.compiler.intrinsics import either, lowest_bit
from ntuple.compiler.jit import Record, inlined, jit
from ntuple.game.board import GENERIC, Board
from ntuple.game.cards import KINDS, count
from ntuple.game.geometry import neighbours
from ntuple.game.roads import extend, network
from ntuple.game.state import State
from ntuple.leaves.features.memo import entry_for

_LEFT_AFTER_ROADS = np.array([1.0, 0.7, 0.49, 0.34])  # of a site's worth
_SITES = 3


@jit
def find_prospects(board: Board, state: State, seat: int, memo: Record) -> tuple[int, int]:
    """The worth of the best site, and of up to three that fit together, each the best left."""
    no_road = network(state, seat)
    one_road = extend(state, seat, no_road)
    two_roads = extend(state, seat, one_road)
    left = extend(state, seat, two_roads) & state.open_sites
    within = no_road & left, one_road & left, two_roads & left
    income = hash_of(board.key, state.pips[seat], state.rates[seat], 0)
    key = income ^ hash_of(within[0], within[1], within[2], left)
    entry = entry_for(memo.prospects, key)
    if entry.key != key:
        worths = entry_for(memo.worths, income)
        if worths.key != income:
            worths.key, worths.known = income, 0
            _value_pips(state, seat, worths)
        _value_sites(board, state, seat, left & ~worths.known, worths)
        site, together = _best_site(worths, left, within)
        entry.key, entry.best = key, int(together)
        for _ in range(_SITES - 1):
            left &= ~(site | neighbours(site))
            site, worth = _best_site(worths, left, within)
            together += worth
        entry.together = int(together)
    return entry.best, entry.together


@inlined
def _best_site(worths: Record, sites: int, within: tuple[int, int, int]) -> tuple[int, float]:
    """As a mask, which is 0 if there is none."""
    choice, best = 0, 0.0
    while sites:
        site = sites & -sites
        sites ^= site
        roads = 3 - (site & within[0] != 0) - (site & within[1] != 0) - (site & within[2] != 0)
        worth = worths.of_site[lowest_bit(site)] * _LEFT_AFTER_ROADS[roads]
        choice, best = either(worth > best, site, choice), max(best, worth)
    return choice, best


@jit
def _value_pips(state: State, seat: int, worths: Record) -> None:
    """A pip is worth more where the seat has few, or sells at a good rate."""
    made, rates = state.pips[seat], state.rates[seat]
    for resource in range(KINDS):
        worths.of_pip[resource] = 0.4 + 1 / count(rates, resource) + 4 / (4 + count(made, resource))


@jit
def _value_sites(board: Board, state: State, seat: int, sites: int, worths: Record) -> None:
    made, rates, harbours = state.pips[seat], state.rates[seat], 0
    for kind in range(GENERIC + 1):
        harbours |= board.harbour_sites[kind] & sites
    worths.known |= sites
    while sites:
        site, worth = lowest_bit(sites), 0.0
        sites &= sites - 1
        for resource in range(KINDS):
            worth += count(board.site_pips[site], resource) * worths.of_pip[resource]
        worths.of_site[site] = worth
    while harbours:
        site = lowest_bit(harbours)
        harbours &= harbours - 1
        for resource in range(KINDS):
            special = board.harbour_sites[resource] >> site & 1
            sells = special | board.harbour_sites[GENERIC] >> site & 1
            saved = either(special != 0, 1 / 2, 1 / 3) - 1 / count(rates, resource)
            pips = count(board.site_pips[site], resource) + 2 * count(made, resource)
            worths.of_site[site] += sells * pips * max(saved, 0.0)
