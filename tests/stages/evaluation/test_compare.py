import pytest

import ntuple
from ntuple.report.terminal import WIDTH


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
