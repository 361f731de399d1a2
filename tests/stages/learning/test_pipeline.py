import pytest

import ntuple
from ntuple import UserError
from ntuple.configs.composition import compose
from ntuple.configs.outline import options
from ntuple.sources.inputs import stored_config
from ntuple.stages.framework.command import split
from ntuple.stages.learning.generations import PipelineConfig
from ntuple.store.store import Store


def generations(*overrides, folder=None):
    return split(PipelineConfig, compose("run", overrides, folder))[0].distinct_generations()


@pytest.mark.parametrize("preset", options("preset"))
def test_every_preset_has_builders_and_later_generations(preset):
    assert len(generations(f"preset={preset}")) > 1


def test_generations_repeat_override_the_defaults_and_have_their_own_seeds(store):
    entries = [
        {"repeat": 2, "games": 3, "trading": False},
        {"window": 3, "lam": 0.25, "explore": 0.5},
    ]
    keys = {"generations": entries, "generation": {"games": 2}, "curve": {"games": 0}}
    ntuple.run(preset="smoke", arms=[], hand_seeds=None, store=store, **keys)
    opened = Store(str(store))
    played, trained = (
        {run.id: stored_config(opened, run) for run in opened.of_stage(stage)}
        for stage in ("selfplay", "train")
    )
    assert [
        (each["games"], each["rules"]["trading"], each["search"]["explore"], each["seed"])
        for each in list(played.values())[1:]
    ] == [(3, False, 0.05, 1), (3, False, 0.05, 2), (2, True, 0.5, 3)]
    last = list(trained.values())[-1]
    assert (last["data"], last["init"]) == (list(played)[1:], list(trained)[-2])
    assert last["td"]["lam"] == 0.25


def test_an_entry_keeps_the_nested_settings_that_it_does_not_give():
    full = generations("preset=full", "generation.td.subtract_luck=false")
    assert not any(each.td["subtract_luck"] for each in full)
    assert [each.td["coherence"] for each in full] == [False, False, True, True]

    entry = "generations=[{lam:0.25,explore:0.5,search:{roads:2}}]"
    above = ("generation.td.lam=0.75", "generation.search.explore=0.125", "search.choices=5")
    builders, later = generations(entry, *above)
    assert (builders.td["lam"], later.td["lam"]) == (0.75, 0.25)
    assert [later.search[key] for key in ("explore", "roads", "worlds", "choices")] == [
        0.5,
        2,
        2,
        5,
    ]


def test_exploring_in_the_comparisons_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"set generation\.explore"):
        ntuple.run(search={"explore": 0.3}, store=tmp_path)


def test_a_users_preset_may_have_a_byte_order_mark(tmp_path):
    (tmp_path / "preset").mkdir()
    text = (
        "# @package _global_\nname: a\nbuilders: {}\ngenerations: [{}]\nseeds: 0\nhand_seeds: 0\n"
    )
    (tmp_path / "preset" / "mine.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    spelled = generations("preset=mine", "builders.lam=1", "generations.0.lam=0", folder=tmp_path)
    assert [generation.td["lam"] for generation in spelled] == [1, 0]


def test_dropping_the_first_arm_replays_none_of_the_others(smoke):
    arms = ["need", "threat", "block_leader"]
    result = ntuple.run(preset="smoke", arms=arms, store=smoke.store, quiet=True)
    assert [row.run for row in result.comparisons] == smoke.comparisons[1:]
