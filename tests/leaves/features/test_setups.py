import numpy as np
import pytest
from shipped import player_of

from ntuple.arena.play import play_games
from ntuple.game.cards import unpack
from ntuple.game.rules import Rules
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.features.memo import SETUP_GUESSES
from ntuple.leaves.net.inputs import inputs_in
from ntuple.leaves.positions import Positions
from ntuple.training.episodes import replay_episodes

COMING = [f"{resource}_coming" for resource in ("wood", "brick", "sheep", "wheat", "ore")]


def after_placements(players):
    """For 32 games: the positions after each number of placements, from 1 to all."""
    rules = Rules(players=players, trading=False, turn_cap=1)
    games = play_games(rules, [player_of(rules, leaf="v2_neural", depth=1)] * players, range(32))
    (episodes,) = replay_episodes(games)
    boards, board_of, states = episodes.positions
    rows = (episodes.start[:-1] + placed for placed in range(2 * players))
    return [Positions(boards, board_of[each], states[each]) for each in rows]


def pips_of(positions):
    return np.array(
        [list(map(unpack, row[: positions.players])) for row in positions.states["pips"]]
    )


@pytest.mark.parametrize("players", [2, 4])
def test_the_guesses_foretell_the_second_settlements(players):
    steps = after_placements(players)
    first_round = steps[players - 1]
    guessed = AmountReader(COMING)(first_round) / SETUP_GUESSES
    came = pips_of(steps[-1]) - pips_of(first_round)
    assert ((guessed - came) ** 2).mean() < 0.7 * came.var(axis=(0, 1)).mean()


def test_nothing_comes_to_a_seat_that_has_placed_twice_and_all_is_zero_after_the_setup():
    steps = after_placements(4)
    assert AmountReader(COMING)(steps[5]).any(axis=2).tolist() == [[True, True, False, False]] * 32
    assert not AmountReader([*inputs_in(["setup"]), "final_worth", "lasting_sites"])(steps[7]).any()


def test_a_site_that_lasts_is_no_better_than_one_that_is_open_now():
    names = ["lasting_site_1", "lasting_site_2", "site_1", "site_2"]
    near, far, one, two = AmountReader(names)(after_placements(4)[3]).transpose(2, 0, 1)
    assert (near <= far).all() and (far <= SETUP_GUESSES * np.maximum(one, two)).all()
    assert 0 < near.mean() < SETUP_GUESSES * one.mean()


def test_what_is_remembered_changes_nothing():
    steps, names = after_placements(4), inputs_in(["setup"])
    read = AmountReader(names)
    for positions in (*steps, *steps[::-1]):
        assert (read(positions) == AmountReader(names)(positions)).all()
