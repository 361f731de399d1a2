"""Guesses at the rest of the setup. Released features read them, so they never change.

Each seat in turn takes the site that adds most to the worth of its production, with some noise. The
worth is in hundredths of log-odds: a logit that was fitted to 14,000 placements of `v2_neural`.
"""

import numpy as np

from ntuple.compiler.hashing import hash_of
from ntuple.compiler.intrinsics import bit_count, either, lowest_bit, unsigned_shift, wrapping_mul
from ntuple.compiler.jit import Record, jit
from ntuple.game.board import GENERIC, Board, best_sites
from ntuple.game.cards import KINDS, Cards, count
from ntuple.game.geometry import ALL_VERTICES, neighbours
from ntuple.game.roads import extend, network
from ntuple.game.state import State, setup_placements
from ntuple.game.streams import draw
from ntuple.leaves.features.memo import SETUP_GUESSES, entry_for

_PIPS = np.arange(256)[:, None]
_OF_PIPS = np.rint(_PIPS * [80, 99, 85, 116, 127] + 526 * np.log(1 + _PIPS / 4)).astype(np.int64)
_WOOD_WITH_BRICK, _WHEAT_WITH_ORE, _SHEEP_WITH_WHEAT = 42, 49, 30  # for each pip of the scarcer
_GENERIC_HARBOUR, _SPECIAL_HARBOUR = 210, 45  # the second for each pip of its resource
_LARGEST = 255  # a net reads bytes
_NOISE_BITS = 6
_RANKS = (np.arange(1 << _NOISE_BITS) + 0.5) / (1 << _NOISE_BITS)
_NOISE = np.rint(-100 * np.log(-np.log(_RANKS))).astype(np.int64)  # Gumbel's, as in a logit


@jit
def final_worth(board: Board, state: State, seat: int, memo: Record) -> int:
    """Of the seat's production and harbours after the setup, in quarters of log-odds."""
    worth = 0
    for guess in _guessed(board, state, memo).guesses:
        worth += _worth(board, guess.pips[seat], guess.settlements[seat])
    return min(worth // (25 * SETUP_GUESSES), _LARGEST)


@jit
def coming_pips(board: Board, state: State, seat: int, memo: Record) -> Cards:
    """What its later placements add. This and those below are sums over the guesses."""
    pips = 0
    for guess in _guessed(board, state, memo).guesses:
        pips += guess.pips[seat] - state.pips[seat]
    return pips


@jit
def lasting_sites(board: Board, state: State, seat: int, memo: Record) -> tuple[int, int, int]:
    """The value of the best site that stays open: within one of its roads, within two, and two
    edges from a settlement that it has yet to place."""
    one_road = extend(state, seat, network(state, seat))
    two_roads = extend(state, seat, one_road)
    near = far = later = 0
    for guess in _guessed(board, state, memo).guesses:
        coming = guess.settlements[seat] & ~state.settlements[seat]
        near += best_sites(board, one_road & guess.open_sites)[0]
        far += best_sites(board, two_roads & guess.open_sites)[0]
        later += best_sites(board, neighbours(neighbours(coming)) & guess.open_sites)[0]
    return near, far, later


@jit
def elbow_room(board: Board, state: State, seat: int, memo: Record) -> tuple[int, int, int]:
    """The open sites two edges from its settlements, those up to four edges away, and the rivals'
    settlements two edges away."""
    near = far = rivals = 0
    for guess in _guessed(board, state, memo).guesses:
        around = neighbours(neighbours(guess.settlements[seat]))
        near += bit_count(around & guess.open_sites)
        far += bit_count(neighbours(neighbours(around)) & guess.open_sites)
        for rival in range(board.players):
            rivals += (rival != seat) * bit_count(around & guess.settlements[rival])
    return near, min(far, _LARGEST), rivals


@jit
def _guessed(board: Board, state: State, memo: Record) -> Record:
    placed = state.settlements
    key = board.key ^ hash_of(placed[0], placed[1], placed[2], placed[3])
    entry = entry_for(memo.setups, key)
    if entry.key != key:
        entry.key = key
        for number in range(SETUP_GUESSES):
            _guess(board, state, number, memo, entry.guesses[number])
    return entry


@jit
def _guess(board: Board, state: State, number: int, memo: Record, guess: Record) -> None:
    guess.open_sites = state.open_sites
    for seat in range(board.players):
        guess.pips[seat], guess.settlements[seat] = state.pips[seat], state.settlements[seat]
    for placement in range(setup_placements(state), 2 * board.players):
        seat = min(placement, 2 * board.players - 1 - placement)
        worths = _worths_beside(board, guess.settlements[seat], guess.pips[seat], memo)
        stream = draw(number, placement) | 1
        sites, choice, highest = guess.open_sites, 0, -(1 << 30)
        while sites:
            site = lowest_bit(sites)
            sites &= sites - 1
            # The noise goes by a site's pips, not its number, so a turned board gets the same.
            rank = unsigned_shift(wrapping_mul(board.site_pips[site], stream), 64 - _NOISE_BITS)
            worth = worths.of_site[site] + _NOISE[rank]
            choice, highest = either(worth > highest, site, choice), max(worth, highest)
        guess.pips[seat] += board.site_pips[choice]
        guess.settlements[seat] |= 1 << choice
        guess.open_sites &= ~(1 << choice | neighbours(1 << choice))


@jit
def _worths_beside(board: Board, settled: int, pips: Cards, memo: Record) -> Record:
    """For each site, the worth of settling there too."""
    key = hash_of(board.key, settled, 0, 0)
    entry = entry_for(memo.pairs, key)
    if entry.key != key:
        entry.key, sites = key, ALL_VERTICES
        while sites:
            site = lowest_bit(sites)
            sites &= sites - 1
            entry.of_site[site] = _worth(board, pips + board.site_pips[site], settled | 1 << site)
    return entry


@jit
def _worth(board: Board, pips: Cards, settled: int) -> int:
    worth = _GENERIC_HARBOUR * (settled & board.harbour_sites[GENERIC] != 0)
    for resource in range(KINDS):
        made, sells = count(pips, resource), settled & board.harbour_sites[resource] != 0
        worth += _OF_PIPS[made, resource] + _SPECIAL_HARBOUR * sells * made
    wood, brick, sheep = count(pips, 0), count(pips, 1), count(pips, 2)
    wheat, ore = count(pips, 3), count(pips, 4)
    worth += _WOOD_WITH_BRICK * min(wood, brick) + _WHEAT_WITH_ORE * min(wheat, ore)
    return worth + _SHEEP_WITH_WHEAT * min(sheep, wheat)
