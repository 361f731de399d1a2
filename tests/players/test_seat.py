import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from positions import Position, act, cards

from ntuple.arena.play import play_games
from ntuple.errors import UserError
from ntuple.game.actions import Kind, with_outcome
from ntuple.game.replay import board_of, replay
from ntuple.game.rules import Rules
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.hand import HandLeaf
from ntuple.players.builders import Builder
from ntuple.players.search.player import Search
from ntuple.players.seat import SeatedPlayer
from ntuple.players.settings import SearchSettings

PLAYER = Search(shipped_leaf("v1"), SearchSettings(depth=1))
FORGETFUL = Search(HandLeaf(), SearchSettings(depth=1, belief="counts"))


@pytest.fixture(scope="module")
def game():
    """Face-down discards keep the belief in doubt."""
    games = play_games(Rules(face_down_discards=True), [PLAYER] * 3 + [Builder("eta")], [3])
    return board_of(games, 0), list(replay(games, 0))


def follow(seated, steps):
    """Its choices in seat 0."""
    chosen = []
    for step in steps:
        if step[0].actor == 0:
            chosen.append(seated.decide(step[0]))
        seated.witness(*step)
    return chosen


def in_mid_plan(game, since):
    board, steps = game
    seated = SeatedPlayer(PLAYER, board, 0, seed=3)
    for made, step in enumerate(steps, 1):
        follow(seated, [step])
        if made > since * len(steps) and seated._agent["memory"]["planned"]:
            return seated, steps[made:]
    raise AssertionError("the seat never has a plan")


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_at_any_move_chooses_as_its_original(game, duplicate):
    board, steps = game
    expected = follow(SeatedPlayer(PLAYER, board, 0, seed=3), steps)
    seated, chosen = SeatedPlayer(PLAYER, board, 0, seed=3), []
    for start in range(0, len(steps), 7):
        original, seated = seated, duplicate(seated)
        follow(original, steps[start : start + 9])  # which must leave the copy alone
        chosen += follow(seated, steps[start : start + 7])
    assert chosen == expected and len(chosen) > 100


def test_it_goes_on_in_another_process_in_the_middle_of_a_plan(game):
    seated, rest = in_mid_plan(game, 0.5)
    script = """
import pickle, sys
seated, steps = pickle.load(sys.stdin.buffer)
for step in steps:
    if step[0].actor == 0:
        print(seated.decide(step[0]))
    seated.witness(*step)
"""
    told = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps((seated, rest))
    )
    assert list(map(int, told.split())) == follow(seated, rest)


def test_asking_twice_does_not_skip_a_step_of_the_plan(game):
    seated, rest = in_mid_plan(game, 0.3)
    assert seated.decide(rest[0][0]) == seated.decide(rest[0][0])


def test_a_plan_ends_when_another_move_is_made_for_the_seat():
    position = Position(trading=False).settle(0, 24).give(0, wood=12, wheat=2)
    seated, before = SeatedPlayer(FORGETFUL, position.board, 0, 0), position.state.copy()
    assert seated.decide(before) != Kind.END_TURN and seated._agent["memory"]["planned"]
    seated.witness(before, int(Kind.END_TURN), position.play(Kind.END_TURN).state)
    assert not seated._agent["memory"]["planned"]


def test_a_bank_that_does_not_add_up_is_refused():
    position = Position().settle(0, 24).give(0, ore=3).give_dev(0, monopoly=1)
    position.state.bank += cards(ore=3)
    with pytest.raises(UserError, match="do not add up to 19"):
        SeatedPlayer(FORGETFUL, position.board, 0, 0).decide(position.state)


def test_hands_that_the_moves_do_not_explain_are_refused():
    position = Position().settle(0, 24).give(1, ore=3)
    with pytest.raises(UserError, match="do not follow from the moves"):
        SeatedPlayer(PLAYER, position.board, 0, 0).decide(position.state)


def test_a_move_that_does_not_fit_its_positions_is_refused():
    position = Position().settle(0, 24).settle(1, 49).give(1, ore=1)
    seated = SeatedPlayer(FORGETFUL, position.board, 0, 0)
    for move in (with_outcome(act(Kind.ROBBER, 3, 1), 4), act(Kind.MONOPOLY, 9), 31, -1, 1 << 70):
        with pytest.raises(UserError, match="does not lead to the next position"):
            seated.witness(position.state, move, position.state)


def test_a_wrong_seat_or_board_is_refused():
    position = Position(players=2)
    with pytest.raises(UserError, match="Seat 2"):
        SeatedPlayer(PLAYER, position.board, 2, 0)
    with pytest.raises(UserError, match="not for seat 1 to act"):
        SeatedPlayer(FORGETFUL, position.board, 1, 0).decide(position.state)
    position.board.token[0] = 99
    with pytest.raises(UserError, match="base game's tiles"):
        SeatedPlayer(PLAYER, position.board, 0, 0)


def damaged(state, generator):
    state = state.copy()
    field = generator.choice(state.dtype.names)
    raw = np.atleast_1d(state[field]).copy()
    cells = raw.reshape(-1).view(np.uint8)
    change = generator.choice([1, 2, 255, generator.integers(256)])
    place = generator.integers(len(cells))
    cells[place] = (int(cells[place]) + change) % (2 if raw.dtype == bool else 256)
    state[field] = raw if np.ndim(state[field]) else raw[0]
    return state


@pytest.mark.parametrize("player", [PLAYER, Search(HandLeaf(), FORGETFUL.settings), Builder()])
def test_a_damaged_state_or_move_is_refused_or_played_and_harms_nothing(game, player):
    board, steps = game
    generator, outcomes = np.random.default_rng(0), []
    seated = SeatedPlayer(player, board, 0, seed=3)
    for number, (before, move, after) in enumerate(steps):
        if before.actor == 0 or number % 8 == 0:
            guest = copy.copy(seated)
            for _ in range(4):
                try:
                    guest.decide(damaged(before, generator))
                    outcomes.append("played")
                except UserError:
                    outcomes.append("refused")
            try:
                guest.witness(before, move ^ 1 << int(generator.integers(60)), after)
                if after.actor == 0:
                    guest.decide(after)
            except UserError:
                pass
        seated.witness(before, move, after)
    assert outcomes.count("refused") > outcomes.count("played") > 20
