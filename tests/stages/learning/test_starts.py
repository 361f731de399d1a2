"""Training on from a leaf keeps its shape, its tables and what it knows, with no further key."""

from pathlib import Path

import numpy as np
import pytest

import ntuple
from ntuple.game.records import Games
from ntuple.leaves.origin import streams_learned
from ntuple.sources.inputs import stored_config
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.store import Store
from ntuple.training.episodes import replay_episodes

NO_CURVE = {"curve": {"games": 0}}


def config_of(store, run):
    opened = Store(str(store))
    return stored_config(opened, opened.find(run))


def table(leaf, names):
    layout = leaf.layout
    return leaf.weights[layout.spans()[names]].reshape(layout.shapes[layout.tuples.index(names)])


@pytest.fixture
def untraded(store):
    return ntuple.selfplay(games=50, trading=False, seed=77, store=store).run


def test_a_layout_joins_the_tables_of_init_unless_told_to_drop_them(store, untraded, tmp_path):
    Path(tmp_path, "layout").mkdir()
    Path(tmp_path, "layout/mine.yaml").write_text("extends: standard\ntuples: [[pips, devs]]")
    keys = {"init": "v2", "layout": "mine", "config_dir": tmp_path, "store": store, **NO_CURVE}
    init, kept = ntuple.load_leaf("v2"), ntuple.train(untraded, **keys)
    leaf = ntuple.load_leaf(kept.leaf_file)
    assert leaf.layout.tuples == (*init.layout.tuples, ("pips", "devs"))
    # The new table learns at the full step, and 50 games weigh little against 530,000.
    assert config_of(store, kept.run)["init_pace"] == pytest.approx(50 / 530_050)
    moved = np.abs(leaf.weights[: init.layout.size] - init.weights).max()
    assert np.abs(table(leaf, ("pips", "devs"))).max() > 10 > 1 >= moved

    dropped = ntuple.load_leaf(ntuple.train(untraded, drop=True, **keys).leaf_file)
    assert len(dropped.layout.tuples) == len(ntuple.load_leaf("v1").layout.tuples) + 1


def test_tables_from_games_of_one_kind_play_the_other_kind_alike(store, untraded):
    first = ntuple.train(untraded, store=store, **NO_CURVE)
    chances = []
    for trading in (False, True):
        game = ntuple.load_game(untraded, turn=30, store=store, player="eta")
        rules = game.position()["rules"] | {"trading": trading}
        position = game.position() | {"rules": rules}
        chances.append(ntuple.game_from(position, leaf=first.run, store=store).win_chances())
    assert chances[0] == chances[1]

    traded = ntuple.selfplay(games=2, store=store).run
    second = ntuple.train(traded, init=first.run, store=store, **NO_CURVE)
    before, after = (
        table(ntuple.load_leaf(each.leaf_file), ("trading", "cards")) for each in (first, second)
    )
    assert before[0].any() and not before[1].any()
    assert (after[0] == before[0]).all() and after[1] == pytest.approx(before[0], abs=2)


def test_a_net_keeps_its_shape_and_what_its_games_cannot_teach(store, untraded):
    pytest.importorskip("torch")
    init = ntuple.load_leaf("v2_neural")
    result = ntuple.neural(untraded, init="v2_neural", store=store, **NO_CURVE)
    leaf = ntuple.load_leaf(result.leaf_file)
    assert (leaf.net.widths, leaf.net.inputs) == (init.net.widths, init.net.inputs)
    assert leaf.tables.sha256 == init.tables.sha256
    traded = ntuple.selfplay(games=2, store=store).run
    (episodes,) = replay_episodes(TrainingData(Store(str(store)), [traded])[0])
    row = init.net.inputs.index("trading")
    assert leaf.net.layers[0][0][row] == pytest.approx(init.net.layers[0][0][row], abs=0.01)
    assert (
        np.corrcoef(*(each.scores(episodes.positions).ravel() for each in (init, leaf)))[0, 1]
        > 0.999
    )


def test_held_out_games_are_ones_that_nothing_behind_init_learned_from(store, untraded):
    pytest.importorskip("torch")
    keys = {"passes": 1, "store": store, **NO_CURVE}
    tables = ntuple.train(untraded, layout="small", store=store, **NO_CURVE).run
    (held,) = config_of(store, ntuple.neural(untraded, init=tables, **keys).run)["validation"][
        "data"
    ]
    new, old = config_of(store, held), config_of(store, untraded)
    assert streams_learned(ntuple.load_leaf(tables, store)) == {77} != {new["seed"]}
    assert new | {"seed": 77, "games": 50} == old and new["games"] == 10

    unseen = ntuple.selfplay(games=50, seed=78, store=store).run
    mixed = ntuple.neural([unseen, untraded], init=tables, **keys)
    assert config_of(store, mixed.run)["validation"]["data"] == [unseen]


def test_a_game_counts_once_however_many_runs_hold_it(store, small_steps):
    shorter, longer, others = (
        ntuple.selfplay(games=games, player=player, store=store).run
        for games, player in ((60, "eta"), (61, "eta"), (60, "fast"))
    )
    data = TrainingData(Store(str(store)), [shorter, longer])
    seeds = Games.concat([data[index] for index in range(len(data))]).seed
    assert len(seeds) == len(set(seeds)) == sum(data.sizes) == 61
    assert sum(TrainingData(Store(str(store)), [shorter, others]).sizes) == 120
    assert ntuple.propose([shorter, longer], extends="small", tuples=1, store=store).games == 61


def test_a_net_of_a_machine_with_cuda_is_made_again_without(cli, store, untraded, monkeypatch):
    pytest.importorskip("torch")
    from ntuple.training.net import trainer

    start = trainer.NetTrainer.__init__
    monkeypatch.setattr(trainer, "best_device", lambda: "cuda")
    monkeypatch.setattr(trainer.NetTrainer, "__init__", lambda *a: start(*a[:5], "cpu", *a[6:]))
    finished = ntuple.neural(untraded, passes=1, store=store, **NO_CURVE).run
    monkeypatch.setattr(trainer.NetTrainer, "__init__", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ntuple.neural(untraded, passes=2, store=store, **NO_CURVE)
    monkeypatch.setattr(trainer.NetTrainer, "__init__", start)
    monkeypatch.setattr(trainer, "best_device", lambda: "cpu")

    assert config_of(store, finished)["device"] == "cuda"
    stopped = ntuple.runs(store=store).runs[-1].run
    for keys in (("resume", f"run={stopped}"), ("reproduce", f"run={finished}")):
        done = cli(*keys, f"store={store}")
        assert (done.status, "so the CPU goes on" in done.err) == (0, True)
    assert "Set device=cpu" in cli.refused(
        "neural", f"data={untraded}", "device=cuda", f"store={store}"
    )
