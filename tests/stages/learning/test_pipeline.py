import pytest

import ntuple
from ntuple import UserError
from ntuple.configs.composition import compose
from ntuple.configs.outline import options
from ntuple.stages.framework.command import split
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.learning.recipe import PipelineConfig, Recipe
from ntuple.store.store import Store


def recipe(*overrides, folder=None):
    return Recipe(split(PipelineConfig, compose("run", overrides, folder))[0])


@pytest.mark.parametrize("preset", options("preset"))
def test_every_preset_gives_each_generation_its_own_seeds(preset):
    spelled = recipe(f"preset={preset}")
    numbers = range(len(spelled.generations))
    assert len({spelled.selfplay(number, None)[-1] for number in numbers}) == len(numbers)


def test_generations_repeat_and_override_the_defaults():
    entries = "generations=[{repeat:2,games:1e2,trading:false},{window:2,lam:0.25,explore:0.5}]"
    spelled, hand = recipe(entries, "generation.games=7"), find_leaf(Store(""), "hand")
    played = [spelled.selfplay(number, hand) for number in (1, 2, 3)]
    assert [(games, rules.trading) for _, rules, games, _ in played] == [
        (100, False),
        (100, False),
        (7, True),
    ]
    assert [source.player.settings.explore for source, *_ in played] == [0.05, 0.05, 0.5]
    last = spelled.train(3, ["a", "b", "c", "d"], "e")
    assert (last.data, last.td["lam"]) == (["c", "d"], 0.25)


def test_an_entry_keeps_the_nested_settings_that_it_does_not_give():
    generations = recipe("preset=full", "generation.td.subtract_luck=false").generations
    assert not any(each.td["subtract_luck"] for each in generations)
    assert [each.td["coherence"] for each in generations] == [False] * 7 + [True] * 4

    entry = "generations=[{lam:0.25,explore:0.5,search:{roads:2}}]"
    above = ("generation.td.lam=0.75", "generation.search.explore=0.125", "search.choices=5")
    builders, later = recipe(entry, *above).generations
    assert (builders.td["lam"], later.td["lam"]) == (0.75, 0.25)
    assert [later.search[key] for key in ("explore", "roads", "worlds", "choices")] == [
        0.5,
        2,
        2,
        5,
    ]


def test_exploring_in_the_comparisons_is_refused():
    with pytest.raises(UserError, match=r"set generation\.explore"):
        recipe("search.explore=0.3")


def test_a_users_preset_may_have_a_byte_order_mark(tmp_path):
    (tmp_path / "preset").mkdir()
    text = (
        "# @package _global_\nname: a\nbuilders: {}\ngenerations: [{}]\nseeds: 0\nhand_seeds: 0\n"
    )
    (tmp_path / "preset" / "mine.yaml").write_text(text, "utf-8-sig", newline="\r\n")
    spelled = recipe("preset=mine", "builders.lam=1", "generations.0.lam=0", folder=tmp_path)
    assert [generation.td["lam"] for generation in spelled.generations] == [1, 0]


def test_dropping_the_first_arm_replays_none_of_the_others(smoke):
    arms = ["need", "threat", "block_leader"]
    result = ntuple.run(preset="smoke", arms=arms, store=smoke.store, quiet=True)
    assert [row.run for row in result.comparisons] == smoke.comparisons[1:]
