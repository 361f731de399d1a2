import numpy as np
import pytest
from onnx_models import linear_leaf
from yardstick import v1_tables

from ntuple.arena.play import play_games
from ntuple.errors import UserError
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.actions import Kind, kind_of
from ntuple.game.rules import Rules
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.hand import HandLeaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.training.episodes import replay_episodes

NO_TRADES = Rules(trading=False)


def play(leaf, seeds, rules=NO_TRADES, depth=1, **settings):
    player = Search(leaf, SearchSettings(depth=depth, **settings))
    return play_games(rules, [player] * rules.players, seeds)


@pytest.mark.parametrize(
    ("fast", "rules", "settings"),
    [
        (v1_tables, NO_TRADES, {}),
        (v1_tables, Rules(), {"explore": 0.2}),
        (v1_tables, Rules(), {"depth": 2}),
        (HandLeaf, Rules(), {}),
    ],
)
def test_a_model_that_gives_0_plays_as_its_init(fast, rules, settings):
    blank = linear_leaf({"points": 0, "robber": 0}, fast())
    with_model, without = (play(leaf, range(6), rules, **settings) for leaf in (blank, fast()))
    assert np.array_equal(with_model.moves, without.moves)


def actions(games, kind):
    return [move for move in games.moves.tolist() if kind_of(move) == kind]


def test_the_model_has_its_say_on_draws_robber_moves_and_the_opening():
    plain = play(v1_tables(), range(8))
    shy = play(linear_leaf({"devs": -3, "point_cards": -3, "knights": -3}), range(8))
    assert len(actions(shy, Kind.BUY_DEV)) < len(actions(plain, Kind.BUY_DEV)) / 5

    def blocked(weight):
        """The pips that the robber keeps from all seats, in the mean position."""
        (episodes,) = replay_episodes(play(linear_leaf({"blocked_pips": weight}), range(24)))
        return AmountReader(["blocked_pips"])(episodes.positions).sum(axis=1).mean()

    assert blocked(-1) > 1.1 * blocked(1)

    def ore_at_the_start(games):
        (first,) = replay_episodes(games)
        return (first.positions.states["pips"][first.start[:-1], 0] >> 32 & 255).mean()

    assert (
        ore_at_the_start(play(linear_leaf({"ore_pips": 1}), range(8))) > ore_at_the_start(plain) + 1
    )


def test_a_bad_model_loses():
    bad, usual = linear_leaf({"points": -2}), v1_tables()
    players = [Search(leaf, SearchSettings(depth=1)) for leaf in (bad, usual, usual, usual)]
    assert (play_games(NO_TRADES, players, range(40)).winner == 0).sum() <= 1


def test_threads_play_the_games_that_one_does():
    leaf, batches = linear_leaf({"cards": 0.1}), [range(3), range(3, 6)]
    together = [each.moves for each in ThreadExecutor(2).map(play, leaf, batches)]
    assert np.array_equal(np.concatenate(together), play(leaf, range(6)).moves)


def test_a_nan_in_the_middle_of_a_game_names_the_file():
    with pytest.raises(UserError, match=r"linear\.onnx gave a score that is NaN"):
        play(linear_leaf({"cities": -1}, then="Sqrt"), range(2))
