import numpy as np
import pytest

from ntuple.arena.play import play_games
from ntuple.game.actions import Kind
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.game.state import Phase
from ntuple.players.builders import Builder
from ntuple.training.episodes import replay_episodes
from ntuple.training.learner import shuffled


@pytest.mark.parametrize("rules", [Rules(players=3), Rules(turn_cap=20)])
def test_episodes_hold_the_positions_between_turns_of_the_chosen_games(rules, monkeypatch):
    monkeypatch.setattr("ntuple.training.episodes.BATCH_GAMES", 2)
    games = play_games(rules, [Builder("fast")] * rules.players, range(4))
    batches = list(replay_episodes(games, np.array([3, 0, 2])))
    assert [batch.chosen.tolist() for batch in batches] == [[3, 0], [2]]
    for batch in batches:
        for game, index in enumerate(batch.chosen):
            wanted = {
                made: after
                for made, (before, move, after) in enumerate(replay(games, index), 1)
                if (move == Kind.END_TURN or before.phase == Phase.SETUP_ROAD)
                and after.turn < rules.turn_cap
            }
            own = slice(*batch.start[game : game + 2])
            assert batch.moves_made[own].tolist() == list(wanted)
            assert list(batch.positions.states[own]) == list(wanted.values())
            assert set(batch.positions.board_of[own]) == {game}
            assert batch.positions.boards[game] == board_of(games, index)
            assert batch.winner[game] == games.winner[index]


def test_the_order_of_games_is_the_same_under_every_numpy():
    assert shuffled(8, 0).tolist() == [3, 2, 1, 6, 0, 7, 4, 5]
