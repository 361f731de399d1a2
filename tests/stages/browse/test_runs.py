import json
import shutil
from pathlib import Path

import pytest

import ntuple
from ntuple.configs.commands import STAGES
from ntuple.store.headlines import FIGURES
from ntuple.store.store import Store

FIXTURES = Path(__file__).parents[2] / "fixtures"


def rows(cli, store, *keys):
    return {row["run"]: row for row in cli.json("runs", f"store={store}", *keys)["runs"]}


def shown(cli, store, *keys):
    lines = cli("runs", f"store={store}", *keys).out.partition("\n\n")[0].splitlines()
    return [line[:32] for line in lines[2:]]


def test_a_row_has_its_result_its_aliases_and_the_cost_of_its_nested_runs(cli, smoke):
    for alias in ("mine", "best"):
        ntuple.promote(smoke.leaf, alias, store=smoke.store)
    found, whole = rows(cli, smoke.store), ntuple.resume(smoke.run, store=smoke.store)
    for each in whole.comparisons:
        assert found[each.run]["result"]["effect"] == vars(each.effect)
    assert found[smoke.run]["result"]["against_hand"] == vars(whole.against_hand.effect)
    assert found[smoke.leaf]["aliases"] == ["best", "mine"]
    top, *nested = found.values()
    assert top["nested"] == len(nested) and all(row["cpu_complete"] for row in found.values())
    assert top["cpu_seconds"] > sum(row["cpu_seconds"] for row in nested) > 0
    frame = ntuple.runs(store=smoke.store, stage="evaluate").frame()
    assert frame["result.effect.mean"].iloc[-1] == whole.comparisons[-1].effect.mean


def test_a_reused_run_costs_only_the_run_that_made_it(cli, smoke):
    before = rows(cli, smoke.store)
    again = ntuple.run(preset="smoke", name="again", store=smoke.store).run
    after = rows(cli, smoke.store)
    assert after.pop(again)["nested"] == 0 and after == before
    own = rows(cli, smoke.store)[again]["cpu_seconds"]
    stages = sum(row["cpu_seconds"] for row in before.values() if row["parent"])
    cost = ntuple.lineage(again, store=smoke.store).cost
    assert (cost.cpu_seconds, cost.complete) == (pytest.approx(own + stages), True)


def test_the_terminal_folds_nested_runs(cli, smoke):
    everything = list(rows(cli, smoke.store))
    assert shown(cli, smoke.store) == [smoke.run]
    assert f"(+{len(everything) - 1})" in cli("runs", f"store={smoke.store}").out
    for key in ("nested=true", f"run={smoke.run}"):
        assert shown(cli, smoke.store, key) == everything
    assert shown(cli, smoke.store, "stage=selfplay") == smoke.data
    assert shown(cli, smoke.store, "sort=cpu_seconds") == [smoke.run]
    assert set(smoke.comparisons) < set(shown(cli, smoke.store, "sort=effect"))
    ntuple.promote(smoke.leaf, "best", store=smoke.store)
    assert shown(cli, smoke.store) == [smoke.run, smoke.leaf]


def test_runs_are_sorted_by_a_figure_before_they_are_limited(cli, smoke):
    def effects(*keys):
        found = rows(cli, smoke.store, *keys).values()
        return [row["result"].get("effect", {}).get("mean") for row in found]

    rising = sorted(effects("stage=evaluate"))
    assert rising[0] < rising[-1]
    assert effects("sort=-effect") == rising + [None] * (len(effects()) - len(rising))
    assert effects("sort=effect", "limit=2") == rising[:-3:-1]
    assert effects("sort=result", "stage=evaluate") == rising[::-1]
    assert next(iter(rows(cli, smoke.store, "sort=cpu_seconds"))) == smoke.run
    assert "Did you mean effect" in cli.refused("runs", "sort=efect")
    assert ".low" in cli.refused("runs", "sort=effect.lo")


@pytest.mark.parametrize("release", ["0.1.0", "d1b980e"])
def test_an_old_store_has_its_results_and_no_cost_and_is_not_changed(
    cli, release, tmp_path, monkeypatch
):
    monkeypatch.setattr("ntuple.store.headlines.cache_root", lambda: tmp_path / "cache")
    shutil.unpack_archive(FIXTURES / release / "store.zip", store := tmp_path / "old")
    facts = json.loads((FIXTURES / release / "facts.json").read_text())
    database, found = (store / "mlflow.db").read_bytes(), rows(cli, store)
    assert {run: found[run]["result"]["effect"] for run in facts["effects"]} == facts["effects"]
    assert all(row["result"] and row["cpu_seconds"] is None for row in found.values())
    assert "unknown" in cli("runs", f"store={store}").out
    cost = ntuple.lineage(min(facts["effects"]), store=store).cost
    assert (cost.cpu_seconds, cost.unmeasured) == (None, cost.runs)
    assert (store / "mlflow.db").read_bytes() == database

    monkeypatch.delattr(Store, "result")  # the second look opens no file of a run
    assert rows(cli, store) == found


def test_every_headline_is_of_a_stage():
    assert FIGURES.keys() <= STAGES.keys()
