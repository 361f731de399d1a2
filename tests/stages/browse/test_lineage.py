import pytest

import ntuple
from ntuple.stages.browse.report_page import gather_page
from ntuple.store.store import Store

QUICK = {"depth": 1, "rules": {"trading": False}, "workers": 1, "quiet": True}


def test_lineage_and_the_report_reach_into_a_shipped_leaf(cli, store):
    run = ntuple.evaluate(leaf="v2", arm="leader", seeds="0", store=store, **QUICK).run
    origin = ntuple.load_leaf("v2").origin
    steps = {step["run"]: step for step in (origin, *origin["ancestors"])}
    found = ntuple.lineage(run, store=store)
    assert [(each.leaf, each.used_by) for each in found.leaves] == [
        ("v2", {run: "leaf"}),
        ("v1", {run: "luck_leaf"}),
    ]
    assert found.leaves[0].run == found.carried[0].run == origin["run"]
    assert {row.run for row in found.carried} == steps.keys()
    assert found.carried[0].inputs[found.leaves[1].run] == "init"
    assert vars(found.cost) == {
        "runs": len(steps) + 1,
        "cpu_seconds": found.runs[0].cpu_seconds,
        "complete": False,
        "unmeasured": len(steps),
        "clock_seconds": pytest.approx(sum(step.get("seconds", 0) for step in steps.values())),
    }
    opened = Store(str(store))
    page = gather_page(opened, opened.find(run)).files()["report.html"].decode()
    for text in (page, cli("lineage", f"run={run}", f"store={store}").out):
        assert all(each in text for each in (*steps, "25 runs recorded no CPU time"))


def test_a_leaf_file_carries_its_cost_to_another_store_and_outlives_its_runs(
    smoke, store, tmp_path
):
    at_home = ntuple.lineage(smoke.leaf, store=smoke.store)
    path = ntuple.export(smoke.leaf, tmp_path / "sent.safetensors", store=smoke.store).path
    for where, status in ((store, "carried"), (smoke.store, "finished")):
        run = ntuple.selfplay(leaf=path, games=1, store=where, **QUICK).run
        found = ntuple.lineage(run, store=where)
        assert {(row.run, row.status) for row in found.carried} == {
            (row.run, status) for row in at_home.runs
        }
        assert (found.cost.runs, found.cost.complete) == (at_home.cost.runs + 1, True)
        parts = sum(row.cpu_seconds for row in (*found.runs, *found.carried))
        assert found.cost.cpu_seconds == pytest.approx(parts)
    path.unlink()
    assert ntuple.lineage(run, store=smoke.store).carried == found.carried

    Store(str(smoke.store)).backend.writer().delete_run(smoke.data[-1])
    after = ntuple.lineage(smoke.leaf, store=smoke.store)
    assert [row.run for row in after.carried] == smoke.data[-1:]
    assert after.cost == at_home.cost


def test_a_leaf_file_leads_to_the_shipped_leaf_that_played_its_games(new_store, tmp_path):
    home, away = new_store(), new_store()
    data = ntuple.selfplay(leaf="v1", games=2, store=home, **QUICK).run
    trained = ntuple.train(data, layout="small", curve={"games": 0}, store=home).run
    path = ntuple.export(trained, tmp_path / "sent.safetensors", store=home).path
    run = ntuple.selfplay(leaf=path, games=1, store=away, **QUICK).run
    carried = [row.run for row in ntuple.lineage(run, store=away).carried]
    assert carried[:3] == [trained, data, ntuple.load_leaf("v1").origin["run"]]


def test_arms_count_by_their_players_on_any_shared_seed(cli, store):
    def tried(arm, seeds, **keys):
        keys |= {"leaf": "hand", "luck": False, "store": store}
        return ntuple.evaluate(arm=arm, seeds=seeds, **QUICK, **keys).run

    first = tried("leader", "0-1")
    tried("leader", "1", lineup="population")
    tried("baseline", "0")
    tried("need", "2")
    others = [tried("threat", "1-2"), tried({"leader": {"switches": ["need"]}}, "0")]
    Store(str(store)).backend.writer().delete_run(others[0])
    found = ntuple.lineage(first, store=store)
    assert (found.arms, found.arms_tried, found.same_seeds) == (1, 3, others)
    assert (
        "its seeds: 3, of which it reports 1"
        in cli("lineage", f"run={first}", f"store={store}").out
    )
