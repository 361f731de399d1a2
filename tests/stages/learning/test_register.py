import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from onnx_models import linear, model_of, onnx

import ntuple
from ntuple.leaves.model.runtime import open_model

FAST = {"depth": 1, "trading": False}
FEATURE = """
from ntuple.features import ORE, SeatView

def ore_lead(view: SeatView) -> int:
    return view.production(view.me, ORE) - view.production(view.leader, ORE)
"""
LAYOUT = """
extends: small
features:
  ore_lead: {function: "my_features:ore_lead", edges: [-3, 0, 3]}
tuples:
  - [ore_lead]
"""


@pytest.fixture
def here(cli, new_store, tmp_path):
    """A working folder with a store."""
    new_store(tmp_path / "mlruns")


def saved(model, name="model.onnx"):
    Path(name).write_bytes(model if isinstance(model, bytes) else model.SerializeToString())
    return name


def test_a_model_is_a_leaf_wherever_one_is_taken(cli, here):
    games = ntuple.selfplay(games=4).run
    data = ntuple.positions(games).run
    keys = ("register", f"model={saved(linear([-2, 0]))}", "inputs=[points,hex_3_token]")
    leaf = cli.json(*keys, "init=default", f"data={data}")["run"]
    assert cli.json(*keys, "init=default", f"data={data}")["run"] == leaf

    result = ntuple.evaluate(leaf=leaf, control_leaf="default", seeds=range(12), **FAST)
    assert result.effect.high < 0
    stages = [run.stage for run in ntuple.lineage(result.run).runs]
    assert sorted(stages) == ["evaluate", "positions", "register", "selfplay"]
    for run in (result.run, leaf):
        assert "model.onnx" in Path(ntuple.write_report(run).path).read_text(encoding="utf-8")

    Path("model.onnx").unlink()
    exported = ntuple.export(leaf, "bad.safetensors")
    assert data in exported.card.read_text(encoding="utf-8")
    by_file, by_run = (
        ntuple.selfplay(games=2, leaf=each, **FAST) for each in (exported.path, leaf)
    )
    assert by_file.sha256 == by_run.sha256
    inputs = cli.json("inspect", f"leaf={leaf}", "games=2")["inputs"]
    assert inputs["points"]["shift"] > 0.01 > inputs["hex_3_token"]["shift"] == 0


def test_another_model_in_the_same_file_makes_another_run(here):
    first, second = (ntuple.register(saved(linear([weight])), "points") for weight in (1, 2))
    assert first.run != second.run and first.sha256 != second.sha256


def test_a_feature_is_the_same_in_positions_in_training_and_in_play(cli, here):
    Path("my_features.py").write_text(FEATURE)
    Path("layout").mkdir()
    Path("layout/mine.yaml").write_text(LAYOUT)
    games, mine = ntuple.selfplay(games=20).run, {"layout": "mine", "config_dir": "."}
    tables = ntuple.train(games, curve={"games": 0}, **mine).run
    data = ntuple.positions(games, **mine)
    rows = pd.read_parquet(data.path).query("game == 3 and turn == 40")
    assert rows["ore_lead"].nunique() > 1 and rows["ore_lead"].min() < 0
    game = ntuple.load_game(games, 3, turn=40)

    def softmax(scores):
        return pytest.approx(np.exp(scores) / np.exp(scores).sum(), abs=1e-3)

    inputs, weights = ["ore_lead", "cards", "vertex_25_owner"], [0.25, 0.125, 0.5]
    model = ntuple.register(saved(linear(weights)), inputs, data=data.run).run
    assert game.win_chances(ntuple.load_leaf(model)) == softmax(rows[inputs].to_numpy() @ weights)

    # The trained tables' score, worked out from the columns alone
    leaf, scores = ntuple.load_leaf(tables), np.zeros(4)
    for (names, span), shape in zip(leaf.layout.spans().items(), leaf.layout.shapes, strict=True):
        cell = [np.digitize(rows[name], leaf.layout.features[name].edges) for name in names]
        scores += leaf.weights[span].reshape(shape)[tuple(cell)] / 2048
    assert game.win_chances(leaf) == softmax(scores)

    Path("my_features.py").unlink()
    assert "trust_code=true" in cli.refused("selfplay", "games=1", f"leaf={model}")
    keys = ("register", "model=model.onnx", f"inputs=[{','.join(inputs)}]")
    assert "trust_code=true" in cli.refused(*keys, f"data={data.run}")
    assert "Unknown input 'ore_lead'" in cli.refused(*keys)


def elsewhere():
    model = linear([1, 1])
    Path("weights.bin").write_bytes(model.graph.initializer[0].raw_data)
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], "weights.bin")
    model.graph.initializer[0].ClearField("raw_data")
    return model


def elsewhere_in_a_node():
    model = elsewhere()
    constant = onnx.helper.make_node("Constant", [], ["w"], value=model.graph.initializer.pop())
    model.graph.node.insert(0, constant)
    return model


COPY = [("Identity", ["x"], "y"), ("Identity", ["x"], "z")]
BAD_MODELS = {
    "takes the shape ['rows', 3]": lambda: linear([1, 1, 1]),
    "takes the shape [1, 2]": lambda: linear([1, 1], rows=1),
    "gives the shape": lambda: model_of(COPY, {}, ["rows", 2]),
    "not 1 and 2": lambda: model_of(COPY, {}, ["rows", 2], outputs="yz"),
    "must take float32": lambda: model_of(COPY, {}, [None, 2], input_type=onnx.TensorProto.DOUBLE),
    "NaN": lambda: linear([1, -1], then="Sqrt"),
    "infinite": lambda: linear([0, 1000], then="Exp"),
    "would not repeat": lambda: linear([1, 1], then="RandomNormalLike"),
    "must score each row alone": lambda: linear([1, 1], then="Softmax"),
    "seems to give a chance": lambda: linear([1, -1], then="Sigmoid"),
    "does not load": lambda: linear([1, 1], then="Guess"),
    "is not an ONNX model": lambda: b"points,pips\n3,4\n",
    "has no graph": lambda: b"",
    "points to other files": elsewhere,
    "Save it as one file": elsewhere_in_a_node,
}


@pytest.mark.parametrize("cause", BAD_MODELS)
def test_a_bad_model_is_refused_in_one_line_before_any_run(cli, cause):
    name = saved(BAD_MODELS[cause](), "mon modèle.onnx")
    message = cli.refused("register", f"model={name}", "inputs=[points,pips]").splitlines()[-1]
    assert name in message and cause in message
    assert not ntuple.runs().runs


def test_bad_keys_are_refused(cli, here, monkeypatch):
    keys = ("register", f"model={saved(linear([1]))}")
    games = ntuple.selfplay(games=1).run
    by_hand = ntuple.positions(games, leaf="hand").run
    model = ntuple.register("model.onnx", "points").run
    for more, cause in [
        (["inputs=[pionts]"], "Did you mean points"),
        (["inputs=[won]"], "no player knows it"),
        (["inputs=[points]", "model=gone.onnx"], "gone.onnx is not a file"),
        (["inputs=[points]", f"init={model}"], "is a model itself"),
        (["inputs=[points]", f"data={games}"], "takes the positions runs"),
        (["inputs=[leaf_score]", f"data={by_hand}", "init=default"], "Set init=hand"),
    ]:
        assert cause in cli.refused(*keys, *more)
    with monkeypatch.context() as patch:
        patch.setattr("ntuple.leaves.model.runtime.MAX_MODEL_BYTES", 10)
        assert "the limit is 10" in cli.refused(*keys, "inputs=[points]")
    open_model.cache_clear()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "extra `onnx`" in cli.refused("selfplay", "games=1", f"leaf={model}")


@pytest.mark.parametrize("stage", ["train", "neural"])
def test_a_pupil_learns_its_teachers_opinion_and_not_the_results(here, stage):
    keys = {"layout": "small", "steps": [0.02, 0.01]}
    if stage == "neural":
        pytest.importorskip("torch")
        keys = {"passes": 4, "optimiser": {"batch": 64}}
    games = ntuple.selfplay(games=100).run
    teacher = ntuple.register(saved(linear([-0.5])), "points").run
    pupil = getattr(ntuple, stage)(games, teacher=teacher, curve={"games": 0}, **keys).run
    assert ntuple.lineage(pupil).runs[0].inputs == {games: "data", teacher: "teacher"}
    taught, wanted = (
        [ntuple.load_game(games, game, turn=40).win_chances(leaf) for game in range(5)]
        for leaf in map(ntuple.load_leaf, (pupil, teacher))
    )
    assert np.abs(np.subtract(taught, wanted)).mean() < 0.04 < np.std(wanted) / 2
