"""What must hold at every step of any game."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from positions import counts_of, random_game

from ntuple.game.actions import Kind
from ntuple.game.board import GENERIC
from ntuple.game.cards import Dev
from ntuple.game.geometry import EDGE_ENDS, HEX_CORNERS, VERTICES
from ntuple.game.state import NOBODY, Phase

TOUCHES = np.array([[vertex in corners for corners in HEX_CORNERS] for vertex in range(64)], int)
JOINED = np.zeros((64, 64), int)
for one_end, other_end in EDGE_ENDS.values():
    JOINED[one_end, other_end] = JOINED[other_end, one_end] = 1


def bits(masks):
    return np.asarray(masks)[..., None] >> np.arange(64) & 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_cards_and_pieces_are_conserved(players):
    kinds, endings = Counter(), Counter()
    for seed in range(800):
        tokens = ("spiral", "random")[seed % 2]
        _, moves, states = random_game(seed, players=players, tokens=tokens, turn_cap=250)
        # Bundles are checked byte by byte too: a debt would borrow from the next kind.
        held = np.column_stack([states.hand, states.bank])
        assert (counts_of(held.sum(axis=1)) == 19).all() and counts_of(held).max() <= 19
        held = np.column_stack([states.dev, states.deck, states.played])
        assert (counts_of(held.sum(axis=1)) == [14, 5, 2, 2, 2]).all()
        assert counts_of(held).max() <= 14
        assert not states.hand[:, players:].any()

        towns, cities = np.bitwise_count(states.settlements), np.bitwise_count(states.cities)
        roads = np.bitwise_count(states.roads).sum(axis=2)
        assert towns.max() <= 5 and cities.max() <= 4 and roads.max() <= 15
        assert (roads == states.road_count).all()
        assert ((towns + cities).sum(axis=1) == np.bitwise_count(states.occupied)).all()
        assert (roads.sum(axis=1) == np.bitwise_count(states.all_roads).sum(axis=1)).all()
        played = np.bincount(moves & 31, minlength=len(Kind))
        assert roads[-1].sum() == played[Kind.ROAD] and cities[-1].sum() == played[Kind.CITY]
        assert towns[-1].sum() == played[Kind.SETTLEMENT] - played[Kind.CITY]

        points = states.points + counts_of(states.dev)[..., Dev.POINT]
        movers_points = points[np.arange(len(states)), states.mover]
        end = states[-1]
        assert end.phase == Phase.OVER and movers_points[:-1].max() < 10
        if end.winner == NOBODY:
            assert end.turn == 250
        else:
            assert end.winner == end.mover and movers_points[-1] >= 10
        kinds.update(np.flatnonzero(played))
        endings[int(end.winner)] += 1
    assert set(kinds) == set(Kind)
    assert set(endings) == {NOBODY, *range(players)}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_running_totals_equal_a_recount(players):
    for seed in range(100):
        board, _, states = random_game(seed, players=players)
        changed = [states[name][1:] != states[name][:-1] for name in ("points", "knights", "pips")]
        sampled = np.any(changed, axis=(0, 2)) | (np.arange(len(states) - 1) % 50 == 0)
        states = states[1:][sampled]
        towns, cities = bits(states.settlements), bits(states.cities)
        built, seats = towns + cities, np.arange(4)

        stake = (towns + 2 * cities) @ TOUCHES
        assert (stake == states.stake.transpose(0, 2, 1)).all()
        pips = np.where(board.token, 6 - abs(7 - board.token), 0)
        assert ((stake * pips) @ np.eye(6)[board.terrain, :5] == counts_of(states.pips)).all()

        harbours = built @ bits(board.harbour_sites).T > 0
        rates = np.where(harbours[..., :5], 2, np.where(harbours[..., [GENERIC]], 3, 4))
        assert (rates == counts_of(states.rates)).all()

        occupied = built.sum(axis=1)
        assert (occupied == bits(states.occupied)).all()
        assert not (occupied @ JOINED * occupied).any()
        free = (occupied + occupied @ JOINED == 0) & np.isin(np.arange(64), VERTICES)
        assert (free == bits(states.open_sites)).all()

        army, road = states.army_holder[:, None] == seats, states.road_holder[:, None] == seats
        assert ((towns + 2 * cities).sum(axis=2) + 2 * army + 2 * road == states.points).all()
        assert (states.knights.sum(axis=1) == counts_of(states.played)[:, Dev.KNIGHT]).all()
        most = states.knights.max(axis=1)
        assert ((states.knights * army).sum(axis=1) == most * (most >= 3)).all()


def test_games_stay_inside_their_arrays():
    script = """
import numpy as np, pytest
from positions import random_game
from ntuple.game.legal import legal_actions
for seed in range(90):
    tokens = ("spiral", "random")[seed % 2]
    board, moves, states = random_game(seed, players=2 + seed % 3, tokens=tokens)
with pytest.raises(IndexError):
    legal_actions(board, states[0], np.zeros(3, np.int64))
print("checked")
"""
    path = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": path}
    ended = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert ended.stdout == "checked\n", ended.stderr
