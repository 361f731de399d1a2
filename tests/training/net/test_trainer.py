from dataclasses import replace

import numpy as np
import pytest
from nets import random_net, scores_between_turns

from ntuple.errors import UserError
from ntuple.leaves.file import shipped_leaf
from ntuple.leaves.net.inputs import GROUPS
from ntuple.training.net.labelling import Labeller
from ntuple.training.net.settings import Optimiser, Shape
from ntuple.training.net.validation import measure_fit

pytest.importorskip("torch", reason="needs the extra `neural`")
from ntuple.training.net.trainer import NetTrainer

TOLERANCE = 0.005  # in log-odds, between torch and the compiled net
ADAMW = Optimiser("adamw", rate=0.003, weight_decay=0.1, batch=256, schedule="linear", warmup=0.1)
RACE_TOLERANCE = 0.02  # `race` and `setup` run to hundreds, which multiplies a weight's rounding
FULL = Shape(["measures", "hand", "board", "rivals"], [32, 16])


@pytest.fixture
def begin(games, outcome):
    def new(shape=FULL, optimiser=ADAMW, seed=0, init=None):
        trainer = NetTrainer(random_net(games.rules).tables, shape, optimiser, seed, "cpu")
        samples = Labeller(trainer.leaf(), replace(outcome, keep=0.3)).label(
            games, np.arange(20, 200), 0
        )
        trainer.start(samples, init)
        return trainer, samples

    return new


@pytest.mark.parametrize(
    "shape",
    [
        FULL,
        Shape(["hand", "measures", "lead"], [5, 3]),
        Shape(list(GROUPS), [128, 32, 32]),
        *(replace(FULL, layers=layers) for layers in ([128, 32, 32], [20], [72, 40, 7, 50])),
    ],
)
def test_torch_and_the_compiled_net_agree_on_held_out_games(begin, games, outcome, shape):
    trainer, samples = begin(shape, replace(ADAMW, rate=0.02))
    trainer.learn(samples, 0, 0, 1)
    leaf = trainer.leaf()
    held_out = Labeller(leaf, outcome).label(games, np.arange(4), 0)
    compiled = np.vstack([scores_between_turns(leaf, games, index) for index in range(4)])
    tolerance = RACE_TOLERANCE if "race" in shape.inputs else TOLERANCE
    assert np.abs(compiled - trainer.scores(held_out)).max() < tolerance
    assert np.abs(compiled - held_out.tables).max() > 100 * TOLERANCE


@pytest.mark.parametrize(
    "optimiser", [ADAMW, replace(ADAMW, name="sgd", rate=0.02, schedule="cosine")]
)
def test_learning_lowers_the_loss_and_the_seed_decides_the_weights(
    begin, games, outcome, optimiser
):
    def learned(seed):
        trainer, samples = begin(optimiser=optimiser, seed=seed)
        held_out = Labeller(trainer.leaf(), outcome).label(games, np.arange(20), 0)
        trainer.learn(samples, 0, 0, 1)
        before = measure_fit(held_out.tables, held_out)
        assert measure_fit(trainer.scores(held_out), held_out).loss < before.loss
        return trainer.leaf().sha256

    assert learned(0) == learned(0) != learned(1)


def test_a_net_goes_on_from_exported_weights_and_may_gain_inputs(begin):
    trainer, samples = begin(replace(FULL, inputs=["hand", "rivals"], layers=[8, 4, 4]))
    trainer.learn(samples, 0, 0, 1)
    net, values = trainer.leaf().net, samples.inputs
    for matrix, bias in net.layers:
        values = np.maximum(values @ matrix + bias, 0)
    known = values @ net.output + net.tables_share * samples.tables
    heir, wider = begin(replace(FULL, layers=[8, 4, 4]), seed=1, init=net)
    assert np.abs(heir.scores(wider) - known).max() < 1e-4


def test_the_shipped_net_agrees_with_torch_and_stands_on_the_shipped_tables(games, outcome):
    leaf = shipped_leaf("v1_neural")
    assert leaf.tables.sha256 == shipped_leaf("v1").sha256
    samples = Labeller(leaf, outcome).label(games, np.arange(40), 0)
    trainer = NetTrainer(leaf.tables, FULL, ADAMW, 0, "cpu")
    trainer.start(samples, leaf.net)
    compiled = scores_between_turns(leaf, games, 0)
    assert np.abs(compiled - trainer.scores(samples)[: len(compiled)]).max() < TOLERANCE


def test_weights_that_are_not_finite_stop_the_training(begin):
    trainer, samples = begin(optimiser=replace(ADAMW, name="sgd", rate=1e6))
    trainer.learn(samples, 0, 0, 1)
    with pytest.raises(UserError, match=r"diverged.*optimiser\.rate"):
        trainer.leaf()
