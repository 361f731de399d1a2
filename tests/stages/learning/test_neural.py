import importlib.util
import subprocess
import sys
from itertools import count

import numpy as np
import pytest
from nets import random_net

import ntuple
from ntuple.stages.browse.report_page import gather_page
from ntuple.stages.framework.checkpoints import Checkpoints
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.store import Store
from ntuple.training.net.held_out import hold_out

needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs torch")
QUICK = {"passes": 1, "curve": {"games": 0}, "device": "cpu"}


@needs_torch
def test_a_net_on_tables_is_a_leaf_like_any_other(cli, smoke, tmp_path):
    store = f"store={smoke.store}"
    keys = (f"data={smoke.data[1]}", f"init={smoke.leaf}", "curve.games=4", "device=cpu", store)
    trained = cli.json("neural", *keys)
    run = trained["run"]
    assert cli.json("neural", *keys) == {**trained, "reused": True}
    assert ntuple.load_leaf(run, smoke.store).tables.sha256 == smoke.sha256
    assert smoke.leaf in [row.run for row in ntuple.lineage(run, store=smoke.store).runs]
    logged = Store(str(smoke.store)).backend.client().get_run(run).data.metrics
    assert {"loss", "validation_loss", "calibration_wins", "win_rate_vs_hand"} <= set(logged)

    path = cli.json("export", f"run={run}", f"out={tmp_path}", store)["path"]
    assert cli.json("selfplay", f"leaf={path}", "games=2", store)["games"] == 2
    compared = cli.json("evaluate", f"leaf={path}", f"control_leaf={smoke.leaf}", "seeds=0", store)
    assert compared["label"] == f"{run}.safetensors vs tables {smoke.leaf[:8]}"
    assert cli.json("inspect", f"leaf={path}", "games=2")["sha256"] == trained["sha256"]
    assert cli.json("report", f"run={run}", store)["reported"] == run
    assert "not a leaf of tables" in cli.refused("train", keys[0], f"init={run}", store)

    heir = ntuple.neural(smoke.data[1], init=path, store=smoke.store, **QUICK)
    assert heir.initial_validation_loss == pytest.approx(trained["validation_loss"], abs=1e-4)
    assert "[32, 16]" in cli.refused("neural", keys[0], f"init={run}", "net.layers=[8]", store)


def test_the_shipped_net_plays_without_torch():
    script = (
        "import sys; from ntuple.cli.main import dispatch; "
        "sys.exit(dispatch(['inspect', 'leaf=neural', 'games=2']) or 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@needs_torch
@pytest.mark.parametrize("target", ["td", "outcome"])
def test_a_net_learns_alone_from_each_target(cli, smoke, target):
    keys = (f"data={smoke.data[0]}", "curve.games=0", f"store={smoke.store}")
    result = cli.json("neural", f"target={target}", "optimiser.batch=64", "passes=1", *keys)
    assert result["initial_validation_loss"] == pytest.approx(np.log(4), abs=1e-4)
    assert result["validation_loss"] != result["initial_validation_loss"]
    assert result["validation_loss"] < np.log(4) - 0.01


@needs_torch
def test_a_stopped_training_resumes_to_the_same_weights(store, small_steps, monkeypatch):
    data = ntuple.selfplay(games=100, store=store).run
    unbroken = ntuple.neural(data, store=store, workers=3, **QUICK)
    saves, save = count(1), Checkpoints.save_if_due

    def save_and_stop(*arguments):
        save(*arguments)
        if next(saves) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoints, "save_if_due", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        ntuple.neural(data, store=store, reuse=False, **QUICK)
    resumed = ntuple.resume(ntuple.runs(store=store).runs[-1].run, store=store, workers=1)
    assert (resumed.sha256, resumed.reused, next(saves)) == (unbroken.sha256, False, 5)


def test_a_held_out_board_is_kept_out_of_every_run(store):
    runs = [
        ntuple.selfplay(games=games, store=store, player=player).run
        for games, player in ((30, "eta"), (20, "fast"))
    ]
    data = TrainingData(Store(str(store)), runs)
    held_out = hold_out(data, 3, 5, random_net(data.rules))
    assert [len(held_out.others(data[index])) for index in (0, 1)] == [27, 17]


@needs_torch
def test_the_pipeline_compares_the_arms_under_both_leaves(smoke):
    result = ntuple.run(preset="smoke", neural=True, arms=["need"], store=smoke.store)
    assert result.leaf == smoke.leaf
    assert ntuple.load_leaf(result.net, smoke.store).tables.sha256 == smoke.sha256
    versus = f"net {result.net[:8]} vs tables {smoke.leaf[:8]}"
    assert result.net_against_tables.label == versus
    assert [row.label for row in result.comparisons] == ["need", "need (net)"]
    store = Store(str(smoke.store))
    page = gather_page(store, store.finished(result.run))
    assert [row["label"] for row in page.rows[1:]] == ["need", versus, "need (net)"]
    own_loss = store.metric(store.find(result.net), "loss")
    assert page.leaves[1].curves[-1].points == sorted(own_loss.items())


@pytest.mark.parametrize("command", ["run neural=true preset=smoke", "neural data={}"])
def test_without_torch_nothing_starts(cli, store, monkeypatch, command):
    data = ntuple.selfplay(player="fast", games=1, store=store).run
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "extra `neural`" in cli.refused(*command.format(data).split(), f"store={store}")
    assert len(ntuple.runs(store=store).runs) == 1


@needs_torch
@pytest.mark.parametrize(
    ("key", "complaint"),
    [
        ("net.hidden=8", "Unknown key 'net.hidden'"),
        ("optimiser={name:sgd,rate:100}", "diverged"),
        ("net.layers=[64,513]", "1 to 512 units"),
        ("net.layers=[]", "1 to 16 hidden layers"),
        ("net.inputs=[charm]", "charm"),
        ("net.inputs=[]", "empty"),
        ("+net.depth=3", "net.depth"),
        ("target={keep:0,keep_setup:0}", "nothing is learned"),
        ("optimiser.name=lion", "optimiser.name"),
        ("optimiser.rate=nan", "optimiser.rate"),
        ("init=hand", "no weights"),
    ],
)
def test_bad_input_is_refused(cli, smoke, key, complaint):
    assert complaint in cli.refused("neural", f"data={smoke.data[0]}", key, f"store={smoke.store}")
