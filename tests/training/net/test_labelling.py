from dataclasses import replace

import numpy as np
import pytest
from nets import random_net, scores_between_turns
from scipy.special import softmax

from ntuple.errors import UserError
from ntuple.leaves.net.leaf import blank_tables
from ntuple.training.net.labelling import Labeller, parts_of


@pytest.mark.parametrize("lam", [0, 0.6, 1])
def test_a_label_is_the_lambda_return(games, outcome, lam):
    net = random_net(games.rules)
    chances = softmax(scores_between_turns(net, games, 5), axis=1)
    later = np.vstack([chances[1:], np.eye(4)[games.winner[5]]])
    found = Labeller(net, replace(outcome, lam=lam)).label(games, np.array([5]), 0).target
    assert len(found) == len(chances)
    for position in range(len(chances)):
        weights = lam ** np.arange(len(chances) - position, dtype=float)
        weights[:-1] *= 1 - lam
        assert found[position] == pytest.approx(weights @ later[position:], abs=1e-5)


def test_subtracting_luck_leaves_less_noise_and_the_same_total(games, outcome):
    net = replace(random_net(games.rules), tables=blank_tables(games.rules))
    chosen = np.arange(len(games))
    plain = Labeller(net, outcome).label(games, chosen, 0).target
    lucky = Labeller(net, replace(outcome, subtract_luck=True)).label(games, chosen, 0).target
    assert lucky.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert lucky.var() < 0.95 * plain.var()


def test_keep_thins_the_positions_by_the_seed(games, outcome):
    net, chosen = random_net(games.rules), np.arange(40)
    everything = Labeller(net, outcome).label(games, chosen, 0)
    thinned = replace(outcome, keep=0.3, keep_setup=0.3)
    some, others = (Labeller(net, thinned).label(games, chosen, seed) for seed in (0, 1))
    assert len(Labeller(net, replace(outcome, keep=0)).label(games, chosen, 0).inputs) == 8 * len(
        chosen
    )
    assert len(some.inputs) / len(everything.inputs) == pytest.approx(0.3, abs=0.04)
    assert set(map(bytes, some.inputs)) < set(map(bytes, everything.inputs))
    assert set(map(bytes, some.inputs)) != set(map(bytes, others.inputs))


def test_parts_hold_every_game_once_and_stay_small(games, outcome, monkeypatch):
    monkeypatch.setattr("ntuple.training.net.labelling.PART_POSITIONS", 2000)
    net, parts = random_net(games.rules), list(parts_of(games, np.arange(100)))
    assert np.concatenate(parts).tolist() == list(range(100))
    assert max(len(Labeller(net, outcome).label(games, part, 0).target) for part in parts) < 3000


def test_an_impossible_game_is_refused(games, outcome):
    damaged = replace(games, moves=np.roll(games.moves, 1))
    with pytest.raises(UserError, match="impossible move"):
        Labeller(random_net(games.rules), outcome).label(damaged, np.array([1]), 0)
