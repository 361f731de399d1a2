from itertools import chain
from pathlib import Path

import pytest

import ntuple


@pytest.fixture
def games(cli, new_store, tmp_path):
    new_store(tmp_path / "mlruns")
    Path("ideas/layout").mkdir(parents=True)
    Path("ideas/layout/bare.yaml").write_text("tuples: [[points], [wait]]")
    return ntuple.selfplay(games=400).run


def test_a_bare_layout_gets_what_it_lacks_and_train_takes_the_file(cli, games, monkeypatch):
    monkeypatch.setattr("ntuple.training.tables.proposal._POSITIONS", 6000)
    keys = ("propose", f"data={games}", "extends=bare", "tuples=5", "--config-dir", "ideas")
    result = cli.json(*keys, "out=ideas/layout/more.yaml")
    proposed = [each["features"] for each in result["tuples"]]
    assert any("pips" in name for name in chain(*proposed)), "it knows nothing of production"
    assert result["loss_saved"]["low"] > 0

    leaf = ntuple.train(games, layout="more", config_dir="ideas", curve={"games": 0})
    tuples = ntuple.load_leaf(leaf.run).layout.tuples
    assert [list(names) for names in tuples] == [["points"], ["wait"], *proposed]
    assert f"run     {result['run']}" in cli(*keys).out
    assert "exists" in cli.refused(*keys, "out=ideas/layout/more.yaml")
    assert "extend itself" in cli.refused(*keys, "out=ideas/layout/bare.yaml", "overwrite=true")


def test_too_few_games_are_refused(cli, games):
    assert "needs 50" in cli.refused("propose", f"data={ntuple.selfplay(games=5).run}")
