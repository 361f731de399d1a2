"""A search that rolls out."""

from dataclasses import replace

import pytest
from shipped import player_of

import ntuple
from ntuple.arena.cost import decision_cost
from ntuple.arena.play import play_games
from ntuple.game.actions import Kind
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder
from ntuple.players.seat import SeatedPlayer

NO_TRADES = Rules(trading=False)


def rolling(turns, rules=NO_TRADES, **settings):
    return player_of(rules, leaf="v2", depth=2, search={"rollout_turns": turns, **settings})


def test_its_games_repeat_whatever_was_played_before():
    players = [rolling(150), Builder(), rolling(150), Builder()]
    alone, second = play_games(NO_TRADES, players, [1]), play_games(NO_TRADES, players, [0, 1])
    assert alone.moves.tolist() == second.moves_of(1).tolist()
    plain = [each.in_rollouts() for each in players]
    assert alone.moves.tolist() != play_games(NO_TRADES, plain, [1]).moves.tolist()


def test_its_work_is_counted_and_grows_with_the_budget_by_less_than_that():
    games = play_games(NO_TRADES, [Builder("eta")] * 4, range(2))
    none, little, much = (
        decision_cost(rolling(turns), games, 0).evaluations for turns in (0, 100, 10_000)
    )
    assert none < little < much < none + 30 * (little - none)


def test_it_may_play_a_knight_that_frees_no_hex_before_the_roll_unless_the_host_forbids_it():
    player = rolling(100, belief="counts")
    games = play_games(NO_TRADES, [player] * 4, range(2))
    early = [
        (board_of(games, game), state.copy())
        for game in range(len(games))
        for state, move, _ in replay(games, game)
        if move == Kind.KNIGHT and not state.rolled and not state.stake[state.robber, state.mover]
    ]
    assert early
    for board, state in early:
        seated = SeatedPlayer(player, board, state["actor"], seed=0)
        assert (seated.decide(state, [int(Kind.KNIGHT)]), seated.fallbacks) == (Kind.ROLL, 0)


def test_candidates_lead_with_what_the_rollouts_chose():
    keys = {"seed": 2, "rules": {"trading": False}, "leaf": "v2"}
    game, overruled = ntuple.new_game(**keys, search={"rollout_turns": 300}), 0
    while game.turn < 25:
        if len(options := game.candidates()) > 1:
            assert options[0].actions[0] == game.suggest()
            assert options[0].value == max(each.value for each in options)
            plain = ntuple.game_from(game.position(), leaf="v2")
            overruled += plain.suggest() != game.suggest()
        game.play()
    assert overruled


@pytest.mark.parametrize("players", [2, 3])
def test_it_plays_smaller_tables_with_trades_and_hidden_discards(players):
    rules = Rules(players=players, face_down_discards=True)
    seats = [replace(rolling(60, rules), switches=("leader",)), *[Builder("eta")] * (players - 1)]
    assert (play_games(rules, seats, range(16)).winner == 0).mean() > 0.6
