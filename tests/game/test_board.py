import itertools
from collections import Counter

import numpy as np
import pytest

from ntuple.errors import UserError
from ntuple.game.board import DESERT, GENERIC, best_sites, new_board
from ntuple.game.cards import Resource, unpack
from ntuple.game.geometry import (
    EDGE_ENDS,
    HARBOUR_EDGES,
    HEX_CORNERS,
    SPIRALS,
    VERTICES,
    mask_of,
)
from ntuple.game.rules import Rules
from ntuple.game.state import new_state

SPIRAL = [5, 2, 6, 3, 8, 10, 9, 12, 11, 4, 8, 10, 9, 4, 5, 6, 3, 11]


def boards(count, **rules):
    return [new_board(Rules(**rules), seed) for seed in range(count)]


@pytest.mark.parametrize("tokens", ["spiral", "random"])
def test_a_board_holds_what_the_box_holds(tokens):
    plenty = dict.fromkeys([Resource.WOOD, Resource.SHEEP, Resource.WHEAT], 4)
    for board in boards(200, tokens=tokens):
        assert Counter(board.terrain) == {**plenty, Resource.BRICK: 3, Resource.ORE: 3, DESERT: 1}
        assert sorted(board.token[board.terrain != DESERT]) == sorted(SPIRAL)
        assert board.token[board.terrain == DESERT] == 0
        assert Counter(board.harbour) == {**dict.fromkeys(Resource, 1), GENERIC: 4}


def test_a_game_starts_with_a_full_supply_and_the_robber_on_the_desert():
    for board in boards(50):
        state = new_state(board)
        assert board.terrain[state.robber] == DESERT
        assert unpack(state.bank) == [19] * 5
        assert unpack(state.deck) == [14, 5, 2, 2, 2]


def test_tokens_follow_the_spiral_from_any_corner_and_pass_over_the_desert():
    corners = Counter()
    for board in boards(300):
        laid = [[token for token in board.token[spiral] if token] for spiral in SPIRALS]
        corners[laid.index(SPIRAL)] += 1
    assert len(corners) == 6


def test_random_tokens_keep_sixes_and_eights_apart():
    dealt = boards(500, tokens="random")
    for board in dealt:
        for one, other in itertools.combinations(HEX_CORNERS[np.isin(board.token, (6, 8))], 2):
            assert not set(one) & set(other)
    assert len({board.token.tobytes() for board in dealt}) == len(dealt)


def test_the_desert_lies_anywhere_equally_often():
    deserts = np.bincount([board.terrain.argmax() for board in boards(3800)], minlength=19)
    assert np.abs(deserts - 200).max() < 60  # over four standard deviations


def test_lookup_tables_equal_a_recount():
    for board in boards(20, tokens="random"):
        by_harbour = {
            end: kind
            for edge, kind in zip(HARBOUR_EDGES, board.harbour, strict=True)
            for end in EDGE_ENDS[edge]
        }
        for vertex in VERTICES:
            pips = [0] * 5
            for tile, corners in enumerate(HEX_CORNERS):
                if vertex in corners and board.token[tile]:
                    pips[board.terrain[tile]] += 6 - abs(7 - board.token[tile])
            assert unpack(board.site_pips[vertex]) == pips
            assert board.site_value[vertex] == sum(pips) + (vertex in by_harbour)
        for kind in range(6):
            sites = [vertex for vertex, found in by_harbour.items() if found == kind]
            assert board.harbour_sites[kind] == mask_of(sites)
        some = VERTICES[::3]
        top = board.site_value[some].max()
        best = [vertex for vertex in some if board.site_value[vertex] == top]
        assert best_sites(board, mask_of(some)) == (top, mask_of(best))


@pytest.mark.parametrize(
    "setting",
    [
        {"players": 1},
        {"players": 5},
        {"points_to_win": 2},
        {"discard_limit": 0},
        {"turn_cap": 0},
        {"tokens": "sorted"},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(UserError, match=f"rules.{next(iter(setting))}"):
        Rules(**setting)
