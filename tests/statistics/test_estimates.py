from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ntuple.arena.pairs import TALLIES
from ntuple.statistics.estimates import effects, estimate, per_seed, seeds_needed


def seed_of(a, b, baseline, seed=5, luck=0.0):
    rows = [
        {"half": half, "winner_slot": winner, "baseline_winner_slot": control}
        for half, winners in (("A", a), ("B", b))
        for winner, control in zip(winners, baseline, strict=True)
    ]
    blank = {side + name: 0 for side in ("", "baseline_") for name in (*TALLIES, "winner_rank")}
    games = pd.DataFrame(rows).assign(seed=seed, luck_0=0.0, luck_1=0.0, changed_turn=3, **blank)
    games.loc[0, ["luck_0", "luck_1"]] = luck, -luck / 2
    return games


def test_the_estimates_of_a_worked_example():
    games = seed_of([0, 0, 0, 1], [1, 0, 2, -1], [0, 2, 3, 3], luck=0.4)
    # dA = (3 - 1) / 4 and dB = (1 - 1) / 4; the arm wins 4 of 8, where its slots had won 1.
    plain = {"raw_effect": 0.25, "raw_own_gain": 0.375, "seating": 0.25}
    adjusted = {"luck": 0.6 / 8, "effect": 0.25 - 0.6 / 8, "own_gain": 0.375 - 0.4 / 8}
    assert per_seed(games).loc[5].to_dict() == pytest.approx({**plain, **adjusted})


def test_an_arm_that_changes_no_result_gets_no_interval_of_zero_width():
    same = [0, 1, 2, 0]
    found = estimate(
        pd.concat([seed_of(same, same, same, seed) for seed in range(50)], ignore_index=True)
    )
    assert found.rare
    assert found.effect.mean == 0
    assert 0.015 < found.effect.high == -found.effect.low < 0.03


@pytest.mark.parametrize("identical", [False, True])
def test_two_seeds_that_agree_rule_out_no_seating(identical):
    same = [0, 1, 2, 3]
    games = pd.concat([seed_of(same, same, same, seed) for seed in (0, 1)], ignore_index=True)
    found = estimate(games, identical)
    assert astuple(found.seating) == (0, -1, 1)
    assert astuple(found.luck) == (0, 0, 0)  # none was subtracted


def test_two_seeds_with_the_same_luck_show_no_bias_in_it():
    same = [0, 1, 2, 3]
    seeds = [seed_of(same, same, same, seed, luck=0.4) for seed in (0, 1)]
    assert estimate(pd.concat(seeds, ignore_index=True)).luck.low < 0


def test_an_arm_that_wins_every_game_is_not_known_to_win_them_all():
    seeds = [seed_of([0] * 4, [1] * 4, [0, 1, 0, 1], seed) for seed in range(40)]
    games = pd.concat(seeds, ignore_index=True)
    found, missed = estimate(games), 1 - 0.05 ** (1 / 40)
    assert 0.95 < found.effect.low < 1 - 0.25 * missed
    assert found.own_gain.low < 0.5 < found.own_gain.high
    assert effects(games).mean().interval() == found.effect
    assert seeds_needed(games, 0.01) > 40


def study_of(signs):
    """A seed for each of 1, 0 or -1: the arm takes a game from the control, or loses one to it."""
    same = [0, 1, 2, 3]
    halves = {1: [0, 0, 2, 3], 0: same, -1: [1, 1, 2, 3]}
    kinds = pd.concat([seed_of(halves[kind], same, same) for kind in (-1, 0, 1)])
    rows = 8 * (np.asarray(signs)[:, None] + 1) + np.arange(8)
    games = kinds.iloc[rows.ravel()].reset_index(drop=True)
    return games.assign(seed=games.index // 8)


@pytest.mark.parametrize(("decisive", "rare"), [(29, True), (30, False)])
def test_intervals_are_widened_until_30_seeds_are_decisive(decisive, rare):
    signs = np.arange(100) < decisive
    found, plain = estimate(study_of(signs)), stats.ttest_1samp(0.25 * signs, 0)
    assert (found.rare, found.decisive_seeds) == (rare, decisive)
    assert found.effect.mean == pytest.approx(0.25 * decisive / 100)
    widening = found.effect.high - plain.confidence_interval().high
    assert widening > 0.001 if rare else widening == pytest.approx(0)


@pytest.mark.parametrize("open_ended", [False, True])
def test_the_interval_covers_an_effect_that_few_seeds_show(open_ended):
    """Exactly: each number of decisive seeds among 64 counts with its binomial chance."""
    counts = np.arange(24)
    found = [estimate(study_of(np.arange(64) < n), open_ended=open_ended).effect for n in counts]
    for rate in (0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1):
        covers = [each.low <= 0.25 * rate <= each.high for each in found]
        assert stats.binom.pmf(counts, 64, rate) @ covers >= 0.95
