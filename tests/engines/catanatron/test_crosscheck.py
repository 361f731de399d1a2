import pytest
from positions import cards

from ntuple.engines.catanatron import mirror
from ntuple.engines.catanatron.crosscheck import check_game
from ntuple.engines.catanatron.departures import Departure
from ntuple.game.actions import Kind, kind_of
from ntuple.game.legal import legal_actions
from ntuple.game.moves import apply_move
from ntuple.game.state import NOBODY


@pytest.mark.parametrize(("bot", "players"), [("random", 4), ("weighted", 3), ("weighted", 2)])
def test_every_difference_is_a_known_departure(bot, players):
    games = [check_game(bot, players, seed) for seed in range(2)]
    assert [game.unexplained for game in games] == [[], []]
    assert all(game.steps > 100 for game in games)


def free_wheat(state, move):
    if kind_of(move) == Kind.CITY:
        state.hand[state.mover] += cards(wheat=1)


def longer_road(state, move):
    if kind_of(move) == Kind.ROAD:
        state.road_length[state.mover] += 1


def no_award(state, move):
    if state.road_holder != NOBODY:
        state.points[state.road_holder] -= 2
        state.road_holder = NOBODY


@pytest.mark.parametrize(
    ("bug", "field"),
    [(free_wheat, "hand"), (longer_road, "road_length"), (no_award, "road_holder")],
)
def test_a_bug_in_our_moves_is_not_explained_away(monkeypatch, bug, field):
    def faulty(board, state, move):
        apply_move(board, state, move)
        bug(state, move)

    monkeypatch.setattr(mirror, "apply_move", faulty)
    assert any(f"{field} is" in line for line in check_game("weighted", 4, 0).unexplained)


def test_an_action_that_we_lack_is_reported(monkeypatch):
    monkeypatch.setattr(mirror, "legal_actions", lambda *given: legal_actions(*given) - 1)
    assert (
        "step 1: only they allow SETTLEMENT(61, 0)" in check_game("weighted", 2, 0).unexplained[0]
    )


def test_the_command_counts_departures(cli):
    result = cli.json("crosscheck", "seeds=0-1", "workers=1")
    assert (result["games"], result["unexplained"], result["crashes"]) == (2, [], [])
    assert Departure.BEST_RATE_ONLY in {row["departure"] for row in result["departures"]}
