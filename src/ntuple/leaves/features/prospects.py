"""What the best sites in reach are worth to a seat. Released features read this, so it is fixed."""

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import Record, jit
from ntuple.game.board import GENERIC, Board
from ntuple.game.cards import KINDS, count
from ntuple.game.geometry import neighbours
from ntuple.game.roads import extend, network
from ntuple.game.state import State
from ntuple.game.streams import draw
from ntuple.leaves.features.memo import entry_for

_LEFT_AFTER_ROADS = (1.0, 0.7, 0.49, 0.34)  # of a site's worth
_SITES = 3


@jit
def find_prospects(board: Board, state: State, seat: int, memo: Record) -> tuple[int, int]:
    """The worth of the best site, and of up to three that fit together, each the best left."""
    no_road = network(state, seat)
    one_road = extend(state, seat, no_road)
    two_roads = extend(state, seat, one_road)
    left = extend(state, seat, two_roads) & state.open_sites
    within = no_road & left, one_road & left, two_roads & left
    key = draw(draw(board.key, state.pips[seat]), state.rates[seat])
    key = draw(draw(key, within[0]), within[1]) ^ draw(draw(1, within[2]), left)
    entry = entry_for(memo, key)
    if entry.key != key:
        entry.key, entry.first, together = key, 0, 0.0
        for number in range(_SITES):
            site, worth = _best_site(board, state, seat, left, within)
            if site:
                together, left = together + worth, left & ~(site | neighbours(site))
                entry.first = entry.first if number else int(worth)
        entry.second = int(together)
    return entry.first, entry.second


@jit
def _best_site(
    board: Board, state: State, seat: int, sites: int, within: tuple[int, int, int]
) -> tuple[int, float]:
    """As a mask, which is 0 if there is none."""
    choice, best = 0, 0.0
    while sites:
        site = sites & -sites
        sites ^= site
        roads = 3 - (site & within[0] != 0) - (site & within[1] != 0) - (site & within[2] != 0)
        worth = _site_worth(board, state, seat, lowest_bit(site)) * _LEFT_AFTER_ROADS[roads]
        if worth > best:
            choice, best = site, worth
    return choice, best


@jit
def _site_worth(board: Board, state: State, seat: int, site: int) -> float:
    """A pip is worth more where the seat has few, or sells at a good rate."""
    worth, more, made, rates = 0.0, board.site_pips[site], state.pips[seat], state.rates[seat]
    for resource in range(KINDS):
        pip = 0.4 + 1 / count(rates, resource) + 4 / (4 + count(made, resource))
        worth += count(more, resource) * pip
    for resource in range(KINDS):
        special = board.harbour_sites[resource] >> site & 1
        if special or board.harbour_sites[GENERIC] >> site & 1:
            saved = (1 / 2 if special else 1 / 3) - 1 / count(rates, resource)
            worth += (count(more, resource) + 2 * count(made, resource)) * max(saved, 0.0)
    return worth
