from dataclasses import replace

import numpy as np
import pytest

from ntuple.arena.play import play_games
from ntuple.belief import events as e
from ntuple.belief.export import SEAT_NAMES, game_events, move_events
from ntuple.belief.tracker import Tracker
from ntuple.game.actions import Kind
from ntuple.game.cards import total, unpack
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings


@pytest.fixture(scope="module")
def games():
    trader = Search(HandLeaf(), SearchSettings(depth=1, offers=2))
    played = play_games(Rules(), [trader, RandomPlayer(), Builder("eta"), trader], range(4))
    assert Kind.COUNTER in played.moves & 31
    return played


@pytest.mark.parametrize("observer", [0, 1, 2, 3, None])
def test_an_exported_log_never_excludes_the_true_hands(games, observer):
    for index in range(len(games)):
        tracker = Tracker(SEAT_NAMES, 50_000)
        for before, move, after in replay(games, index):
            for event in move_events(games.rules, before, move, after, observer):
                tracker.observe(event)
            truth = np.array([unpack(hand) for hand in after["hand"]])
            joint, _ = tracker.hands.distribution()
            assert (joint == truth).all(axis=(1, 2)).any()
            assert observer is None or (joint[:, observer] == truth[observer]).all()
        assert tracker.deck.left == total(after["deck"])
        assert list(map(tracker.deck.held, range(4))) == list(map(total, after["dev"]))


@pytest.mark.parametrize("observer", [2, None])
def test_a_log_shows_only_the_cards_that_its_observer_saw(games, observer):
    me = None if observer is None else SEAT_NAMES[observer]
    log = [event for index in range(len(games)) for event in game_events(games, index, observer)]
    assert {type(event) for event in log} >= {e.Steal, e.BuyDev, e.Trade, e.Holds, e.Discard}
    for event in log:
        if isinstance(event, e.Steal):
            assert (event.card is not None) == (me in (event.player, event.victim))
        elif isinstance(event, e.BuyDev):
            assert (event.card is not None) == (me == event.player)


def test_a_face_down_discard_is_named_only_in_its_owners_log(games):
    face_down = replace(games, rules=Rules(face_down_discards=True))
    log = [event for index in range(len(games)) for event in game_events(face_down, index, 2)]
    discards = [event for event in log if isinstance(event, e.Discard)]
    shown = {(event.player == SEAT_NAMES[2], event.cards is not None) for event in discards}
    assert shown == {(True, True), (False, False)}
