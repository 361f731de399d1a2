import numpy as np
import pandas as pd
import pytest

import ntuple
from ntuple import UserError

QUICK = {"depth": 1, "rules": {"trading": False}, "quiet": True}


@pytest.fixture
def evaluate(store):
    return lambda **keys: ntuple.evaluate(**{"arm": "leader", **QUICK, **keys}, store=store)


def test_the_plain_effect_can_be_recomputed_from_the_games_file(evaluate):
    result = evaluate(seeds=range(12))
    games = pd.read_parquet(result.games_file)
    lead = games.winner_slot.map({0: 1, 1: -1}).fillna(0)
    assert result.raw_effect.mean == pytest.approx(lead.where(games.half == "A", -lead).mean())
    assert result.effect.mean == pytest.approx(result.raw_effect.mean - result.luck.mean)
    assert result.luck.mean != 0
    assert evaluate(seeds=range(12), luck=False).effect == result.raw_effect


def test_borrowing_a_baseline_and_branching_change_nothing(evaluate, store, small_steps):
    stored = evaluate(seeds=range(1, 6), arm="need")
    alone = evaluate(seeds=range(8), branch=False)
    borrowing = evaluate(seeds=range(8), baseline=stored.run)
    assert borrowing.games_file.read_bytes() == alone.games_file.read_bytes()
    assert stored.run in [row.run for row in ntuple.lineage(borrowing.run, store=store).runs]
    with pytest.raises(UserError, match="another lineup"):
        evaluate(seeds=range(8), baseline=stored.run, lineup="mirror")


def test_playing_until_decided_stops_at_the_same_seed_for_any_number_of_workers(evaluate):
    keys = {"arm": "random_robber", "seeds": range(5000), "until_decided": 0.1, "reuse": False}
    one, two = (evaluate(workers=workers, **keys) for workers in (1, 2))
    assert (one.seeds, one.effect) == (two.seeds, two.effect)
    assert one.games < 8 * 500
    assert one.effect.high < 0.1
    assert one.p_value is None
    assert one.effect.high > evaluate(arm="random_robber", seeds=one.seeds).effect.high


def test_no_worse_than_passes_a_harmless_change_and_fails_a_harmful_one(evaluate, cli, store):
    keys = {"arm": "baseline", "control_player": "search", "lineup": "mirror", "luck": False}
    cheaper = evaluate(search={"worlds": 3}, seeds=range(5000), no_worse_than=0.1, **keys)
    assert (cheaper.sprt.verdict, cheaper.sprt.low, cheaper.sprt.high) == ("passed", -0.1, 0)
    assert cheaper.games < 8 * 500
    assert cheaper.p_value is None
    assert evaluate(leaf="hand", seeds=range(5000), sprt=[-0.1, 0], **keys).sprt.verdict == "failed"
    assert evaluate(seeds=range(2), no_worse_than=0.01).sprt.verdict == "undecided"
    shown = cli("resume", f"run={cheaper.run}", f"store={store}").out
    assert "passed. Its own gain is above -0.1" in " ".join(shown.split())


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"no_worse_than": True}, "such as 0.03"),
        ({"no_worse_than": -0.01}, "greater than 0"),
        ({"no_worse_than": 0.01, "until_decided": 0.03}, "Give one of them"),
        ({"sprt": [0.02, 0]}, "the lower first"),
    ],
)
def test_a_bad_rule_for_stopping_is_refused(evaluate, keys, reason):
    with pytest.raises(UserError, match=reason):
        evaluate(**keys)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"arm": "race"}, "only the hand leaf"),
        ({"arm": "embargo"}, "trades are off"),
        ({"arm": "call"}, "lineup=retaliators"),
        ({"arm": "counts_only", "search": {"belief": "counts"}}, "same player"),
    ],
)
def test_an_arm_that_can_have_no_effect_is_refused(evaluate, store, keys, reason):
    with pytest.raises(UserError, match=f"no effect.*{reason}"):
        evaluate(**keys)
    assert not ntuple.runs(store=store).runs


def test_it_says_when_both_sides_are_the_same_player(cli, store):
    keys = ("evaluate", "search.worlds=8", "seeds=0", "depth=1", "trading=false", f"store={store}")
    assert "same player" in cli(*keys).err
    apart = cli(*keys, "control_player=search")
    assert "same player" not in apart.err
    assert "worlds 8 vs 4" in apart.out


def test_pooling_two_ranges_equals_playing_them_as_one(evaluate, store):
    parts = [evaluate(seeds=seeds).run for seeds in ("0-2", "3-9")]
    result = ntuple.compare(parts, store=store)
    (pooled,), whole = result.pooled, evaluate(seeds="0-9")
    assert (pooled.effect, pooled.diagnostics) == (whole.effect, whole.diagnostics)
    assert not result.warnings
    (warning,) = ntuple.compare([whole.run], store=store).warnings
    assert f"seeds 0-2 were already used for it in run {parts[0]}" in warning


def test_what_must_not_be_pooled_is_refused_by_name(evaluate, store, monkeypatch):
    first = evaluate(seeds="0-1").run
    others = {
        "seeds 1-1 would count twice": evaluate(seeds="1-2"),
        "differ in the leaf": evaluate(seeds="4-5", leaf="hand"),
        "differ in the lineup": evaluate(seeds="4-5", lineup="mirror"),
        "until decided": evaluate(seeds="4-5", until_decided=0.03),
        "its own length": evaluate(seeds="4-5", no_worse_than=0.03),
    }
    for reason, other in others.items():
        with pytest.raises(UserError, match=reason):
            ntuple.compare([first, other.run], pool=True, store=store)
        side_by_side = ntuple.compare([first, other.run], store=store)
        assert (len(side_by_side.rows), side_by_side.pooled) == (2, [])
        assert reason in side_by_side.warnings[0]


def test_half_the_width_takes_four_times_the_seeds(evaluate, cli, store):
    pilot = evaluate(seeds=range(16)).run
    wide, narrow = (ntuple.power(pilot, half_width=each, store=store) for each in (0.01, 0.005))
    assert np.array([narrow.seeds, narrow.seconds]) / [wide.seeds, wide.seconds] == pytest.approx(
        4, 0.02
    )
    assert f"{wide.seeds:,} seeds" in cli("power", f"run={pilot}", f"store={store}").out
