"""MLflow's own tools, in a process that imports nothing of ours."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ntuple
from ntuple.pyfunc import LeafModel
from ntuple.store.store import Store

OLD = Path(__file__).parents[1] / "fixtures" / "0.1.0"
USER = """
import json, sys, mlflow, pandas
mlflow.set_tracking_uri(sys.argv[1])
client = mlflow.MlflowClient()
run = client.get_model_version_by_alias("ntuple", "best").run_id
scores = mlflow.pyfunc.load_model("models:/ntuple@best").predict(pandas.read_parquet(sys.argv[2]))
print(json.dumps({
    "files": [each.path for each in client.list_artifacts(run)],
    "result": json.load(open(client.download_artifacts(run, "result.json", "."))),
    "inputs": len(client.get_run(run).inputs.dataset_inputs),
    "scores": scores.tolist(),
}))
"""


def rows_for(leaf, store, **rules):
    data = ntuple.selfplay(games=2, rules=rules, store=store).run
    return ntuple.positions(data, leaf=leaf, store=store).path


def use(folder, rows, tmp_path):
    moved = shutil.move(folder, tmp_path / "déplacé ici")
    line = [sys.executable, "-c", USER, f"sqlite:///{moved}/mlflow.db", rows]
    done = subprocess.run(line, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert "leaf.safetensors" in seen["files"]
    assert seen["scores"] == pytest.approx(list(pd.read_parquet(rows)["leaf_score"]), abs=1e-5)
    return seen


def test_they_work_on_a_store_that_has_just_moved(smoke, store, tmp_path):
    ntuple.promote(smoke.leaf, "best", store=smoke.store)
    file = ntuple.export("best", tmp_path, store=smoke.store).path
    seen = use(smoke.store, rows_for(file, store), tmp_path)
    assert seen["result"]["sha256"] == smoke.sha256
    assert seen["inputs"] > 0


def test_they_work_on_a_store_of_the_first_release(store, tmp_path):
    shutil.unpack_archive(OLD / "store.zip", tmp_path / "old")
    use(tmp_path / "old", rows_for(OLD / "leaf.safetensors", store, points_to_win=7), tmp_path)


@pytest.mark.parametrize("name", ["default", "neural", "v1_neural"])
def test_a_loaded_model_scores_rows_as_the_leaf_plays(name, store):
    rows, model = pd.read_parquet(rows_for(name, store)), LeafModel(ntuple.load_leaf(name))
    assert np.abs(model.predict(rows) - rows["leaf_score"]).max() < 0.01
    with pytest.raises(ntuple.UserError, match="no column points"):
        model.predict(rows.drop(columns="points"))


def test_another_projects_runs_are_left_to_mlflow(store, make_run):
    from mlflow import MlflowClient, MlflowException

    # As `mlflow server` makes a store: the files are elsewhere, and only it knows where.
    with closing(sqlite3.connect(store / "mlflow.db")) as database, database:
        database.execute("DELETE FROM experiment_tags")
        database.execute("DELETE FROM experiments WHERE name = 'ntuple'")
        database.execute("UPDATE experiments SET artifact_location = 'mlflow-artifacts:/0'")
    client = MlflowClient(f"sqlite:///{store}/mlflow.db")
    theirs = client.create_run("0").info.run_id

    def check_that_mlflow_refuses():
        with pytest.raises(MlflowException, match="must be a valid http"):
            client.list_artifacts(theirs)
        with pytest.raises(MlflowException, match="must be a valid http"):
            client.log_text(theirs, "text", "note.txt")

    check_that_mlflow_refuses()
    assert not (store / "artifacts").exists()
    ours = make_run(Store(str(store)))
    check_that_mlflow_refuses()
    assert [each.path for each in client.list_artifacts(ours.id, "notes")] == ["notes/a.txt"]
