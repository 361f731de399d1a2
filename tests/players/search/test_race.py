import numpy as np
import pytest

from ntuple.compiler.jit import new_record
from ntuple.players.search.race import RACE, judge_race, settle_race, start_race

SHARED_LUCK = np.random.default_rng(0).normal(0, 0.1, 24)
OWN_LUCK = np.tile([0.05, -0.05], 12)


def race_of(priors, *changes):
    race = new_record(RACE)
    start_race(race, len(priors))
    race["priors"][: len(priors)] = priors
    race["changes"][: len(priors), :24] = changes
    return race


def test_a_choice_runs_on_only_while_its_gap_is_in_doubt():
    race = race_of([0.30, 0.29, 0.29], SHARED_LUCK, SHARED_LUCK, SHARED_LUCK + OWN_LUCK)
    assert judge_race(race, 12, 1.0, 1.5) == 2
    assert list(race["running"][:3]) == [True, False, True]


def test_without_sureness_every_choice_runs_on():
    race = race_of([0.3, 0.1], SHARED_LUCK, SHARED_LUCK)
    assert judge_race(race, 12, 0.5, 0.0) == 2
    assert race["values"][1] == pytest.approx(0.1 + 0.5 * SHARED_LUCK[:12].mean())


def test_twins_are_not_told_apart_for_ever():
    assert judge_race(race_of([0.3, 0.3], SHARED_LUCK, SHARED_LUCK), 12, 1.0, 1.5) == 1


def test_a_dropped_choice_gains_nothing_by_missing_unlucky_samples():
    turn = np.repeat([0.1, -0.3], 12)
    race = race_of([0.30, 0.29, 0.29], turn, turn, turn + OWN_LUCK)
    judge_race(race, 12, 1.0, 1.5)
    judge_race(race, 24, 1.0, 1.5)
    settle_race(race)
    assert race["values"][:3] == pytest.approx([0.20, 0.19, 0.19])
