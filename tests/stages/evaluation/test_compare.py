import pytest
from scipy import stats

import ntuple
from ntuple.report.terminal import WIDTH
from ntuple.statistics.estimates import per_seed


@pytest.fixture(scope="module")
def trainings(new_store):
    """Two with the layout of v1: one names it, and one leaves it to its init."""
    store = new_store()
    data = ntuple.selfplay(games=5, store=store).run
    keys = {"init": "v1", "curve": {"games": 0}, "store": store}
    named = ntuple.train(data, layout="standard", steps=[0.001], **keys)
    return store, named.run, ntuple.train(data, steps=[0.002], **keys).run


def test_two_runs_of_one_layout_do_not_differ_in_it(trainings):
    store, *runs = trainings
    assert ntuple.compare(runs, store=store).differences == {"steps": [[0.001], [0.002]]}


def test_a_shipped_leaf_stands_for_the_run_that_made_it(trainings, cli):
    store, run, _ = trainings
    result = ntuple.compare(["v1", run], store=store)
    assert result.rows[0]["sha256"] == ntuple.load_leaf("v1").sha256
    assert result.differences["steps"] == [[0.015], [0.001]]
    assert not any(key.startswith("layout") for key in result.differences)
    shown = cli("compare", f"runs=[default,neural,{run}]", f"store={store}").out
    assert max(map(len, shown.splitlines())) <= WIDTH


@pytest.fixture(scope="module")
def evaluate(new_store):
    store = new_store()

    def run(arm, seeds, **keys):
        quick = {"leaf": "v1", "depth": 1, "rules": {"trading": False}, "quiet": True}
        return ntuple.evaluate(arm=arm, seeds=seeds, store=store, **quick, **keys)

    run.store = store
    return run


def test_two_arms_are_contrasted_on_the_seeds_that_they_share(evaluate, cli):
    first, second = evaluate("leader", "0-63"), evaluate("random_robber", "0-63")
    keys = ("compare", f"runs=[{first.run},{second.run}]", f"store={evaluate.store}")
    (found,) = cli.json(*keys)["contrasts"]
    paired = stats.ttest_rel(*(per_seed(e.games_frame())["effect"] for e in (first, second)))
    assert (found["first"], found["second"]) == ("leader", "random_robber")
    assert (found["first_runs"], found["shared_seeds"]) == ([first.run], 64)
    assert list(found["effect"].values()) == pytest.approx(
        [first.effect.mean - second.effect.mean, *paired.confidence_interval()]
    )
    assert f"{found['effect']['low']:+.3f}" in cli(*keys).out


def test_a_run_that_chose_its_own_length_gets_a_wider_contrast(evaluate):
    other = evaluate("leader", "0-63").run
    stopped = evaluate("random_robber", "0-999", until_decided=0.03)
    wide, narrow = (
        ntuple.compare([run, other], store=evaluate.store).contrasts[0]
        for run in (stopped.run, evaluate("random_robber", stopped.seeds).run)
    )
    assert wide.effect.low < narrow.effect.low < narrow.effect.mean == wide.effect.mean
    assert (wide.p_holm, narrow.p_holm < 0.05) == (None, True)


def test_only_other_arms_against_one_control_are_contrasted(evaluate):
    runs = [evaluate("need", seeds).run for seeds in ("100-101", "102-103")]
    assert not ntuple.compare(runs, pool=False, store=evaluate.store).contrasts
    elsewhere = evaluate("threat", "100-101", lineup="mirror").run
    result = ntuple.compare([*runs, elsewhere], store=evaluate.store)
    assert not result.contrasts
    assert ["no contrast: they differ in the lineup" in each for each in result.warnings] == [True]
