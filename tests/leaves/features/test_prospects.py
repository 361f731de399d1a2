"""The worth of sites, against the formula of docs/leaves.md worked out slowly."""

import numpy as np
from positions import random_game

from ntuple.game.board import GENERIC
from ntuple.game.cards import unpack
from ntuple.game.geometry import neighbours
from ntuple.game.roads import extend, network
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.positions import Positions


def worth(board, state, seat, site):
    total, harbours = 0, [sites >> site & 1 for sites in board.harbour_sites]
    bundles = state.pips[seat], state.rates[seat], board.site_pips[site]
    for resource, (made, rate, more) in enumerate(zip(*map(unpack, bundles), strict=True)):
        new_rate = min(rate, 2 if harbours[resource] else 3 if harbours[GENERIC] else 4)
        total += more * (0.4 + 1 / new_rate + 4 / (4 + made)) + 2 * made * (1 / new_rate - 1 / rate)
    return total


def best_three(board, state, seat):
    reached, sites = network(state, seat), {}
    for share in (1, 0.7, 0.49, 0.34):
        for site in range(63):
            if (reached & state.open_sites) >> site & 1:
                sites.setdefault(site, share * worth(board, state, seat, site))
        reached = extend(state, seat, reached)
    taken = []
    for site in sorted(sites, key=lambda site: -round(sites[site], 9)):
        if not any(neighbours(1 << site) >> other & 1 for other in taken):
            taken.append(site)
    return [sites[site] for site in taken[:3]]


def test_the_features_follow_the_formula():
    board, _, states = random_game(3)
    states = np.ascontiguousarray(states[:400:10])
    positions = Positions(np.array([board]), np.zeros(len(states), np.int64), states)
    amounts = AmountReader(["best_prospect", "prospects"])(positions)
    assert amounts.max() > 20
    for state, by_seat in zip(states.view(np.recarray), amounts, strict=True):
        for seat, found in enumerate(by_seat):
            best = best_three(board, state, seat)
            assert np.abs(np.subtract([sum(best[:1]), sum(best)], found) - 0.5).max() < 0.5 + 1e-6
