"""The public `Game`, against the compiled game loop and stored games."""

import json
import shutil

import numpy as np
import pytest

import ntuple
from ntuple import Action
from ntuple.arena import minds
from ntuple.arena.play import play_games
from ntuple.belief.export import game_events
from ntuple.belief.log import format_event
from ntuple.game.actions import Kind, without_outcome
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.leaves.file import SHIPPED
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

KEYS = {"leaf": "hand", "depth": 1}


@pytest.fixture(scope="module")
def games():
    player = Search(ntuple.load_leaf("hand"), SearchSettings(depth=1))
    return play_games(Rules(), [player] * 4, [3, 4])


@pytest.fixture
def file(games, tmp_path):
    games.write(tmp_path / "games.parquet")
    return tmp_path / "games.parquet"


def actions_of(games, index):
    return [Action.from_code(without_outcome(move)) for move in games.moves_of(index).tolist()]


def test_stepping_plays_the_arenas_game_however_often_it_is_asked(games):
    game, played = ntuple.new_game(seed=3, **KEYS), []
    while not game.over:
        assert game.suggest() == game.suggest()
        played.append(game.play(game.suggest()) if len(played) % 2 else game.play())
    assert played == actions_of(games, 0)
    assert (game.winner, game.turn) == (games.winner[0], games.turns[0])
    assert game.win_chances() == [seat == game.winner for seat in range(4)]
    with pytest.raises(ntuple.UserError, match="over"):
        game.play()


def test_a_game_can_be_entered_action_by_action(games):
    game = ntuple.new_game(seed=4, **KEYS)
    for action, (_, _, after) in zip(actions_of(games, 1), replay(games, 1), strict=True):
        game.play(eval(repr(action)))
        assert (game.points, game.seat) == (after.points.tolist(), after.actor)
    assert game.winner == games.winner[1]


def test_a_stored_game_goes_on_as_it_went(games, file):
    game, played = ntuple.load_game(file, game=1, turn=30, **KEYS), []
    assert (game.turn, game.seat) == (30, 2)
    while not game.over:
        played += game.play_turn()
    first = np.flatnonzero(games.moves_of(1) == Kind.END_TURN)[29] + 1
    assert played == actions_of(games, 1)[first:]
    assert ntuple.load_game(file, game=1, **KEYS).hands == game.hands


def test_the_winner_is_the_favourite_as_its_last_turn_begins(games, file):
    game = ntuple.load_game(file, turn=int(games.turns[0]), **KEYS)
    for chances in (game.win_chances(), game.win_chances(ntuple.load_leaf("default"))):
        assert sum(chances) == pytest.approx(1)
        assert chances[games.winner[0]] > 0.25
    assert game.win_chances() != game.win_chances(ntuple.load_leaf("default"))


def test_another_action_than_the_suggested_one_drops_the_plan():
    game = ntuple.new_game(seed=3, **KEYS)
    game.suggest()
    other = next(action for action in game.legal_actions() if action != game.suggest())
    game.play(other)
    low, high = game.suggest().ends
    assert other.vertex in (low, high)
    game.play(Action("road", ends=(high, low)))
    assert game.seat == 1


def test_mistakes_are_refused_and_change_nothing(file):
    game = ntuple.load_game(file, turn=8, **KEYS)
    game.play(Action("roll"))
    before = (game.hands, game.legal_actions())
    for mistake, cause in [
        (lambda: game.play(Action("roll")), "not legal"),
        (lambda: game.play(Action("city", vertex=999)), "not legal"),
        (lambda: game.play(Action("offer", give=("ore",) * 19, take=("wood",))), "not legal"),
        (lambda: game.play(Action("offer", give=("gold",), take=("wood",))), "gold"),
        (game.win_chances, "between turns"),
        (lambda: ntuple.load_game(file, turn=999, **KEYS), "turn is 999"),
        (lambda: ntuple.load_game(file, game=-1, **KEYS), "games 0 to 1"),
        (lambda: ntuple.new_game(seed=-1, **KEYS), "seed"),
        (lambda: ntuple.new_game(rules={"players": 3, "points_to_win": 12}), "trained for 4"),
        (lambda: ntuple.new_game(dept=1), "dept"),
    ]:
        with pytest.raises(ntuple.UserError, match=cause):
            mistake()
    assert (game.hands, game.legal_actions()) == before


def test_a_counter_offer_is_played_or_refused_with_its_reason():
    game = ntuple.new_game(seed=3, **KEYS)
    while (offered := game.play()).kind != "offer":
        pass
    mover, hand = (game.seat - 1) % 4, game.hands[game.seat]
    held = next(name for name in hand if hand[name] and name not in offered.give + offered.take)
    for give, take, cause in [
        ((held,) * 19, offered.give, "does not hold"),
        ((held,), (), "each side"),
        ((held,), (held,), "both sides"),
    ]:
        with pytest.raises(ntuple.UserError, match=cause):
            game.play(Action("counter", give=give, take=take))
    rival = game.seat
    game.play(Action("counter", give=(held,) * hand[held], take=offered.give[:1]))
    while game.seat != mover:
        game.play(Action("decline"))
    with pytest.raises(ntuple.UserError, match="a rival counters when asked"):
        game.play(Action("counter", give=offered.give, take=(held,)))
    game.play(Action("confirm", seat=rival))
    assert game.hands[rival][held] == 0


def test_a_bank_trade_may_have_several_lots():
    game = ntuple.new_game(seed=3, **KEYS)
    while max(game.hands[game.seat].values()) < 8 or Action("end_turn") not in game.legal_actions():
        saving = game.turn and game.legal_actions()[0].kind in ("roll", "end_turn")
        game.play(game.legal_actions()[0] if saving else None)
    hand = game.hands[game.seat]
    scarce, *_, most = sorted(hand, key=hand.get)
    with pytest.raises(ntuple.UserError, match="not legal"):
        game.play(Action("bank_trade", give=(most,) * 3, take=(scarce,) * 2))
    game.play(Action("bank_trade", give=(most,) * 8, take=(scarce,) * 2))
    assert game.hands[game.seat] == {**hand, most: hand[most] - 8, scarce: hand[scarce] + 2}


def test_a_stored_game_is_stepped_through_move_by_move(games, file):
    game = ntuple.load_game(file, game=1, move=0, **KEYS)
    for number, (_, _, after) in enumerate(replay(games, 1)):
        if number == 200:
            assert ntuple.load_game(file, game=1, move=200, **KEYS).position() == game.position()
        assert game.suggest() == game.forward() == actions_of(games, 1)[number]
        assert game._state == after
    assert game.over and game.forward() is None
    for seat in (None, 2):
        logged = [json.loads(format_event(each)) for each in game_events(games, 1, seat)]
        assert game.events(seat) == logged[1:]

    strayed = ntuple.load_game(file, game=1, move=0, **KEYS)
    strayed.play(next(each for each in strayed.legal_actions() if each != strayed.suggest()))
    for mistake, cause in [
        (strayed.forward, "until another move"),
        (ntuple.new_game(**KEYS).forward, "from load_game"),
        (lambda: ntuple.load_game(file, move=10**6, **KEYS), "move is 1000000"),
        (lambda: ntuple.load_game(file, move=1, turn=1, **KEYS), "either turn or move"),
        (lambda: strayed.position(4), "seats 0 to 3"),
    ]:
        with pytest.raises(ntuple.UserError, match=cause):
            mistake()


def test_games_seat_no_player_until_asked_and_lend_each_other_a_table(monkeypatch):
    seatings, seat_players = [], minds.seat_players
    monkeypatch.setattr(minds, "seat_players", lambda *a: seatings.append(a) or seat_players(*a))
    keys = {"leaf": "hand", "depth": 1, "search": {"worlds": 3}}
    game = ntuple.new_game(3, **keys)
    monkeypatch.setattr("ntuple.sources.seats.compose", None)
    for _ in range(40):
        game = game.copy()
        game.play(game.legal_actions()[0])
    assert not seatings
    first = game.copy().play_turn()
    assert ntuple.new_game(4, **keys).play_turn()
    assert game.copy().play_turn() == first and len(seatings) == 1


def test_a_bot_that_keys_name_is_read_anew_for_each_game(tmp_path):
    file = tmp_path / "bot.py"
    for place in (0, -1):
        file.write_text(f"def decide(seen):\n    return seen.legal_actions[{place}]")
        game = ntuple.new_game(player={"kind": "python", "function": f"{file}:decide"})
        assert game.suggest() == game.legal_actions()[place]


def test_a_leaf_file_is_read_anew_for_each_game(tmp_path):
    for name in ("v1", "v2"):
        shutil.copy(SHIPPED[name], tmp_path / "leaf.safetensors")
        game = ntuple.new_game(3, leaf=tmp_path / "leaf.safetensors", depth=1)
        assert game._player.leaf.sha256 == ntuple.load_leaf(name).sha256
