from collections import Counter
from dataclasses import replace

import pytest
from yardstick import v1_tables

from ntuple.arena.play import play_games
from ntuple.arena.tallies import tally_game
from ntuple.game.actions import Kind, kind_of
from ntuple.game.cards import FACE_DOWN, one, total
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder
from ntuple.report.game_figure import game_figure
from ntuple.report.timeline import AWARDS, Happening, timeline
from ntuple.training.tables.survey import survey


def builders_games(rules, seeds):
    return play_games(rules, [Builder("eta")] * rules.players, seeds)


@pytest.fixture(scope="module")
def games():
    return builders_games(Rules(trading=False), range(6))


def test_robber_moves_and_lost_cards_agree_with_the_diagnostics(games):
    for index in range(len(games)):
        events, tallies = timeline(games, index, None).events, tally_game(games, index)[0]
        for seat, tally in enumerate(tallies):
            moves = Counter(event.seat for event in events if event.what is Happening.ROBBER)
            blocked = [event for event in events if event.what is Happening.BLOCKED]
            assert moves[seat] == tally["robber_moves"]
            assert sum(e.cards for e in blocked if e.seat == seat) == tally["cards_lost"]
            assert (
                sum(e.cards for e in blocked if e.rival == seat != e.seat) == tally["cards_denied"]
            )
        assert (events[-1].what, events[-1].seat) == (Happening.WON, games.winner[index])


def test_awards_pass_from_holder_to_holder(games):
    transfers = 0
    for index in range(len(games)):
        game = timeline(games, index, None)
        for field, award in AWARDS.items():
            holder = None
            for event in (event for event in game.events if event.subject == award):
                took = event.what is Happening.TOOK
                assert (event.rival if took else event.seat) == holder
                transfers += holder is not None
                holder = event.seat if took else None
            assert game.end[field] == (-1 if holder is None else holder)
    assert transfers


def test_no_event_depends_on_a_hidden_card(games, monkeypatch):
    def face_down(state):
        for field in ("hand", "dev"):
            state[field][:] = [total(cards) * one(FACE_DOWN) for cards in state[field]]
        state["deck"] = state["fresh"] = state["bank"] = 0
        return state

    def as_a_spectator(games, index):
        for before, move, after in replay(games, index):
            hidden = kind_of(move) in (Kind.ROBBER, Kind.BUY_DEV)
            yield face_down(before), move % 2**56 if hidden else move, face_down(after)

    seen = [timeline(games, index, None).events for index in range(2)]
    monkeypatch.setattr("ntuple.report.timeline.replay", as_a_spectator)
    assert [timeline(games, index, None).events for index in range(2)] == seen


def test_win_chances_are_those_that_inspect_finds(games):
    leaf = v1_tables()
    chances = timeline(games, 0, leaf).chances
    # The survey also judges the 7 positions before the opening's last.
    surveyed = survey(leaf, leaf.layout, games.take([0])).chances[7:]
    assert chances == pytest.approx(surveyed[: len(chances)])
    assert len(chances) >= games.turns[0]


def test_a_small_table_at_the_turn_cap_has_its_lanes_and_no_winner():
    capped = builders_games(replace(Rules(), players=2, turn_cap=5), range(1))
    figure = game_figure(timeline(capped, 0, None), ["a", "b"], -1)
    assert [(lane.name, lane.won) for lane in figure.lanes] == [("red", False), ("blue", False)]
    assert figure.lanes[0].plot.get_xlim() == (0, 5)
