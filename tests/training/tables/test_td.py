import dataclasses

import numpy as np
import pytest

from ntuple.arena.play import play_games
from ntuple.errors import UserError
from ntuple.game.actions import Kind
from ntuple.game.replay import replay
from ntuple.game.rules import Rules
from ntuple.game.state import Phase
from ntuple.leaves.tables.layout import Layout
from ntuple.players.builders import Builder
from ntuple.training.tables.settings import TDSettings
from ntuple.training.tables.td import Trainer

RULES = Rules(trading=False)
LAYOUT = Layout([["points"], ["pips"], ["wait"], ["cards"]])


def builders(seeds):
    return play_games(RULES, [Builder("eta"), Builder("fast")] * 2, seeds)


def test_one_game_moves_the_weights_as_the_textbook_rule_does():
    games, lam, step = builders([3]), 0.6, 0.05
    positions = [
        after
        for before, move, after in replay(games, 0)
        if move == Kind.END_TURN or before.phase == Phase.SETUP_ROAD
    ]
    weights, target = np.zeros(6), np.eye(4)[games.winner[0]]
    for state in reversed(positions):
        cells = [int(mask).bit_count() for mask in state.settlements]
        chances = np.exp(weights[cells]) / np.exp(weights[cells]).sum()
        np.add.at(weights, cells, step * (target - chances))
        target = (1 - lam) * chances + lam * target

    trainer = Trainer(Layout([["settlements"]]), RULES)
    loss = trainer.learn(games, TDSettings(lam, step, subtract_luck=False), 0)
    assert loss.positions == len(positions)
    assert np.abs(weights).max() > 0.01
    assert trainer.state()["weights"] == pytest.approx(weights, abs=2e-4)


@pytest.mark.parametrize("coherence", [False, True])
def test_it_learns_that_points_win(coherence):
    trainer, held_out = Trainer(LAYOUT, RULES), builders(range(5000, 5200))
    frozen = TDSettings(step=0)
    assert trainer.learn(held_out, frozen, 0).cross_entropy == pytest.approx(np.log(4))
    trainer.learn(builders(range(1000)), TDSettings(step=0.01, coherence=coherence), 0)
    assert trainer.learn(held_out, frozen, 0).cross_entropy < np.log(4) - 0.09
    assert (np.diff(trainer.leaf().weights[LAYOUT.spans()["points",]][2:8]) > 0).all()


def test_subtracting_luck_makes_the_targets_less_noisy():
    games, trainer = builders(range(600)), Trainer(LAYOUT, RULES)
    trainer.learn(games, TDSettings(step=0.005), 0)
    plain, adjusted = (
        trainer.learn(games, TDSettings(lam=1, step=0, subtract_luck=subtract), 0).td_error
        for subtract in (False, True)
    )
    assert adjusted < 0.97 * plain


def test_a_restored_trainer_ends_on_the_same_weights():
    first, second, settings = (
        builders(range(30)),
        builders(range(30, 60)),
        TDSettings(coherence=True),
    )
    unbroken, resumed = Trainer(LAYOUT, RULES), Trainer(LAYOUT, RULES)
    unbroken.learn(first, settings, 1)
    resumed.restore(unbroken.state())
    for trainer in (unbroken, resumed):
        trainer.learn(second, settings, 2)
    assert unbroken.leaf().sha256 == resumed.leaf().sha256


def test_the_number_of_workers_changes_no_weight():
    games, alone, helped = builders(range(150)), Trainer(LAYOUT, RULES), Trainer(LAYOUT, RULES)
    assert alone.learn(games, TDSettings(), 1) == helped.learn(games, TDSettings(), 1, workers=3)
    assert np.array_equal(alone.state()["weights"], helped.state()["weights"])


def test_a_new_layout_starts_from_the_tables_that_it_shares():
    trainer = Trainer(LAYOUT, RULES)
    trainer.learn(builders(range(50)), TDSettings(), 0)
    old, layout = trainer.leaf(), Layout([["ore"], ["pips"]])
    new = Trainer(layout, RULES, old).leaf()
    assert not new.weights[layout.spans()["ore",]].any()
    shared = new.weights[layout.spans()["pips",]]
    assert shared.any() and np.array_equal(shared, old.weights[LAYOUT.spans()["pips",]])
    with pytest.raises(UserError, match="shares no tuple"):
        Trainer(Layout([["ore"]]), RULES, old)


def test_an_impossible_game_is_refused():
    games = builders([7])
    moves = games.moves.copy()
    moves[40] = moves[0]
    with pytest.raises(UserError, match="seed 7 holds an impossible move"):
        Trainer(LAYOUT, RULES).learn(dataclasses.replace(games, moves=moves), TDSettings(), 0)
