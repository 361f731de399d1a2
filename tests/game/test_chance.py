import numpy as np
from positions import Position, act, random_game
from scipy.stats import chisquare

from ntuple.game.actions import Kind, outcome_of
from ntuple.game.chance import resolve
from ntuple.game.state import Phase
from ntuple.game.streams import draw


def outcomes(moves, kind):
    return (moves[moves & 31 == kind] >> 56).tolist()


def resolved(state, action, keys=6000):
    return np.array([outcome_of(resolve(state, action, key)) for key in range(keys)])


def fits(observed, weights):
    return chisquare(observed, np.multiply(weights, sum(observed) / sum(weights))).pvalue > 0.001


def test_draws_are_those_of_splitmix64():
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [draw(0, number) % 2**64 for number in range(3)] == published


def test_the_kth_roll_and_card_are_the_same_whatever_was_played():
    for seed in range(30):
        one, other = (random_game(seed, play_seed)[1] for play_seed in (1, 2))
        assert one[:16].tolist() != other[:16].tolist()
        for kind in (Kind.ROLL, Kind.BUY_DEV):
            first, second = sorted((outcomes(one, kind), outcomes(other, kind)), key=len)
            assert first and first == second[: len(first)]


def test_rolls_are_two_fair_dice():
    rolls = [roll for seed in range(50) for roll in outcomes(random_game(seed)[1], Kind.ROLL)]
    assert fits(np.bincount(rolls)[2:], [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])


def test_every_card_of_the_deck_and_of_a_robbed_hand_is_equally_likely():
    state = Position().give(1, wood=1, brick=2, sheep=3, wheat=1, ore=5).state
    assert fits(np.bincount(resolved(state, act(Kind.BUY_DEV))), [14, 5, 2, 2, 2])
    assert fits(np.bincount(resolved(state, act(Kind.ROBBER, 0, 1))), [1, 2, 3, 1, 5])


def test_two_steals_in_one_turn_are_independent():
    position = Position(phase=Phase.ROBBER).give(1, wood=1, brick=1)
    steals = []
    # A knight before the roll, a seven after that knight, and a seven before any knight.
    for position.state.rolled, position.state.dev_played in ((0, 1), (1, 1), (1, 0)):
        steals.append(resolved(position.state, act(Kind.ROBBER, 0, 1), 2000))
    assert fits(np.bincount(np.dot([1, 2, 4], steals), minlength=8), [1] * 8)
