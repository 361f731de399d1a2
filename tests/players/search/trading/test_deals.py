"""The order of a mover's offers, and when it turns a counter-offer down for them."""

import pytest
from positions import cards

from ntuple.compiler.jit import new_record
from ntuple.game.actions import offer
from ntuple.game.board import new_board
from ntuple.game.rules import Rules
from ntuple.players.agent import HAGGLE
from ntuple.players.search.decision import NONE
from ntuple.players.search.trading.deals import holds_out, next_deal

BOARD = new_board(Rules(), 0)
GOOD, FAIR, POOR, COUNTERED, WORSE = (offer(cards(wood=n), cards(ore=1)) for n in range(1, 6))


@pytest.fixture
def haggle():
    """Ore for one, two or three wood, which a quarter, a half and all of the guesses would take."""
    haggle = new_record(HAGGLE)
    haggle["deal_count"] = 3
    for wood, gain, takers in ((1, 0.5, 2**16 - 1), (2, 0.3, 2**32 - 1), (3, 0.05, -1)):
        deal = haggle["deals"][wood - 1]
        deal["given"], deal["taken"] = cards(wood=wood), cards(ore=1)
        deal["sides"]["gain"][1], deal["sides"]["builders"][1] = gain, takers
    return haggle


def series(haggle, offers):
    made = [next_deal(haggle, BOARD, left) for left in range(offers, 0, -1)]
    return [each for each in made if each != NONE]


def test_a_mover_gives_way_step_by_step(haggle):
    assert series(haggle, 5) == [GOOD, FAIR, POOR]


@pytest.mark.parametrize(("offers", "better"), [(5, [GOOD, FAIR]), (2, [FAIR])])
def test_it_asks_only_for_better_terms_and_keeps_an_offer_for_the_counters(haggle, offers, better):
    assert holds_out(haggle, BOARD, offers, COUNTERED, 0.08)
    assert holds_out(haggle, BOARD, offers, WORSE, 0.06)
    assert series(haggle, offers) == [*better, COUNTERED]


@pytest.mark.parametrize(("offers", "gain"), [(1, 0.08), (5, 0.45)])
def test_it_takes_a_counter_offer_with_no_offer_to_spare_or_little_to_gain(haggle, offers, gain):
    assert not holds_out(haggle, BOARD, offers, COUNTERED, gain)
