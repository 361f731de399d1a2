import pandas as pd
import pytest

from ntuple.arena.pairs import TALLIES
from ntuple.statistics.estimates import estimate, per_seed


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
