import numpy as np
import pytest
from positions import Position, act, cards

from ntuple.arena.luck.hands import LUCK, add_luck
from ntuple.compiler.jit import new_record
from ntuple.game.actions import Kind, with_outcome
from ntuple.game.board import PIPS
from ntuple.game.cards import Dev, unpack
from ntuple.game.geometry import VERTEX_HEXES
from ntuple.leaves.hand import HandLeaf


@pytest.fixture
def position():
    position = Position().settle(0, 24).city(1, 37).settle(2, 16)
    return position.give(0, sheep=1, wheat=2, ore=3).give(1, wood=8, ore=1)


def luck_of(position, chosen, outcome):
    work, luck = new_record(LUCK), np.zeros(4)
    _memory = HandLeaf().install(work["leaf"])
    add_luck(work, position.board, position.state, with_outcome(int(chosen), outcome), luck)
    return luck


def test_luck_has_mean_zero_before_every_kind_of_event(position):
    tile = int(VERTEX_HEXES[37]).bit_length() - 1
    for chosen, ways in (
        (Kind.ROLL, PIPS),
        (Kind.BUY_DEV, unpack(position.state.deck)),
        (act(Kind.ROBBER, tile, 1), position.hand(1)),
    ):
        outcomes = np.flatnonzero(ways)
        lucks = np.array([luck_of(position, chosen, outcome) for outcome in outcomes])
        assert np.abs(lucks).max() > 1e-3
        assert np.array(ways)[outcomes] @ lucks == pytest.approx(np.zeros(4), abs=1e-12)
        assert lucks.sum(axis=1) == pytest.approx(0, abs=1e-12)


def test_a_winning_draw_and_a_costly_seven_have_the_right_sign(position):
    assert luck_of(position, Kind.ROLL, 7)[1] < 0
    position.state.points[0], position.state.deck = 9, cards(knight=3, point=1)
    assert luck_of(position, Kind.BUY_DEV, Dev.POINT)[0] > 0
    assert luck_of(position, Kind.BUY_DEV, Dev.KNIGHT)[0] < 0
