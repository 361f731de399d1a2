import json
import shutil
import uuid
from pathlib import Path

import pandas as pd
import pytest

from ntuple.arena.signature import signature
from ntuple.leaves.file import load_leaf

ARMS = ["leader", "need", "threat", "block_leader"]


def test_run_prints_the_four_arms_with_their_runs(cli, smoke):
    result = cli.json("run", "preset=smoke", f"store={smoke.store}")
    assert (result["run"], result["leaf"], result["reused"]) == (smoke.run, smoke.leaf, True)
    assert [row["arm"] for row in result["comparisons"]] == ARMS
    lines = cli("run", "preset=smoke", f"store={smoke.store}").out.splitlines()
    for arm, run in zip(ARMS, smoke.comparisons, strict=True):
        assert any(line.startswith(arm) and run in line for line in lines)


def test_the_effect_can_be_recomputed_from_the_games_file(cli, smoke):
    keys = (f"leaf={smoke.run}", "control_leaf=hand", "depth=1", "seeds=10-15")
    result = cli.json("evaluate", *keys, "lineup=population", f"store={smoke.store}")
    games = pd.read_parquet(result["games_file"])
    assert result["games"] == len(games) == 6 * 8
    assert sorted(set(games["seed"])) == list(range(10, 16))
    lead = games["winner_slot"].map({0: 1, 1: -1}).fillna(0)
    assert result["seating"]["mean"] == pytest.approx(lead.mean())
    assert result["raw_effect"]["mean"] == pytest.approx(
        lead.where(games["half"] == "A", -lead).mean()
    )


def test_runs_lists_the_stages_nested_in_their_pipeline(cli, smoke):
    first, *nested = cli.json("runs", f"store={smoke.store}", f"run={smoke.run}")["runs"]
    assert (first["run"], first["stage"]) == (smoke.run, "run")
    assert {(row["parent"], row["status"]) for row in nested} == {(smoke.run, "finished")}
    newest = cli.json("runs", f"store={smoke.store}", "stage=train", "limit=1")["runs"]
    assert [row["run"] for row in newest] == [smoke.leaf]
    assert smoke.leaf in cli("runs", f"store={smoke.store}", "nested=true").out


def test_a_moved_store_keeps_its_lineage_and_its_leaves(cli, smoke, tmp_path):
    store = f"store={shutil.move(smoke.store, tmp_path / 'mes données')}"
    found = cli.json("lineage", f"run={str(uuid.UUID(smoke.comparisons[0])).upper()}", store)
    stages = [row["stage"] for row in found["runs"]]
    assert sorted(stages) == ["evaluate", "selfplay", "selfplay", "train", "train"]
    tree = cli("lineage", f"run={smoke.leaf}", store).out
    assert all(run in tree for run in (*smoke.data, *smoke.comparisons))
    result = cli.json("evaluate", f"leaf={smoke.leaf[:10]}", "seeds=0", "depth=1", store)
    assert Path(result["games_file"]).is_relative_to(tmp_path / "mes données")
    assert not smoke.store.exists()


def test_compare_shows_how_the_configs_differ(cli, smoke):
    keys = (f"runs=[{','.join(smoke.comparisons[:2])}]", f"store={smoke.store}")
    result = cli.json("compare", *keys)
    assert [row["arm"] for row in result["rows"]] == ARMS[:2]
    assert result["differences"]["arm.need.switches"] == [None, ["need"]]
    assert "seeds" not in result["differences"]
    assert "arm.need.switches" in cli("compare", *keys).out
    assert smoke.sha256 in cli("compare", f"runs=[{smoke.leaf}]", f"store={smoke.store}").out


def test_an_exported_leaf_carries_its_ancestry(cli, smoke, tmp_path):
    store = f"store={smoke.store}"
    cli.json("promote", f"run={smoke.run}", "alias=best", store)
    result = cli.json("export", "run=best", "out=out/best.safetensors", store)
    leaf = load_leaf(tmp_path / "out" / "best.safetensors")
    assert (leaf.sha256, leaf.origin["run"]) == (smoke.sha256, smoke.leaf)
    assert set(smoke.data) < {entry["run"] for entry in leaf.origin["ancestors"]}
    card = Path(result["card"]).read_text()
    assert all(fact in card for fact in (smoke.sha256, smoke.leaf, *smoke.data))
    assert "exists" in cli.refused("export", "run=best", "out=out/best.safetensors", store)
    by_file, by_alias = (
        cli.json("selfplay", f"leaf={name}", "games=4", store) for name in (result["path"], "best")
    )
    assert by_file["sha256"] == by_alias["sha256"]


def test_a_sweep_makes_a_run_for_each_value(cli, store, tmp_path):
    done = cli("selfplay", "-m", "games=1e1,2e1", f"store={store}", "format=json")
    assert [json.loads(line)["games"] for line in done.out.splitlines()] == [10, 20]
    assert list(tmp_path.iterdir()) == []


def test_bench_prints_the_signature_and_the_speeds(cli, smoke):
    result = cli.json("bench", f"leaf={smoke.leaf}", "seconds=0.05", f"store={smoke.store}")
    assert result["random_actions_per_s"] > result["selfplay_games_per_s"] > 0
    assert result["signature"] == signature()


def test_runs_whose_names_look_like_numbers_in_a_store_with_accents(cli, new_store, tmp_path):
    store = f"store={new_store(tmp_path / 'mes données (2)')}"
    prefixes, real = ["12345e10", "00123456"], uuid.uuid4
    for seed, prefix in enumerate(prefixes):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(uuid, "uuid4", lambda prefix=prefix: uuid.UUID(prefix + real().hex[8:]))
            made = cli.json("selfplay", "games=1e1", f"seed={seed}", store)
        assert (made["run"][:8], made["games"]) == (prefix, 10)
    keys = ("layout=small", "curve.games=0", store)
    trained = cli.json("train", "data=[12345e10,00123456]", *keys)["run"]
    ancestry = cli.json("lineage", f"run={uuid.UUID(trained)}", store)["runs"]
    assert {row["run"][:8] for row in ancestry[1:]} == set(prefixes)
    swept = cli("resume", "-m", "run=12345E10,00123456", store, "format=json").out
    assert [json.loads(line)["run"][:8] for line in swept.splitlines()] == prefixes
    assert "games: 100000" in cli("selfplay", "games=1e5", "--cfg", "job").out
