"""Ray runs only in a network namespace with nothing but loopback, and ends with its trial."""

import importlib.util
import json
import os
import socket
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import pytest

import ntuple
from ntuple.compiler.cache import cache_folder

ISOLATED = [
    *("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"),
    *("sh", "-c", 'ip link set lo up && exec "$@"', "-"),
]
LOOPBACK = "0100007F"  # how /proc/net ends 127.0.0.1, also inside an IPv6 address

needs_ray = pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="Ray is not installed")


@pytest.fixture
def trial(tmp_path):
    try:
        subprocess.run([*ISOLATED, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        pytest.skip(f"No network namespace can be made here: {getattr(error, 'stderr', error)}")

    def run(name, store, keys=None, **settings):
        settings["HOME"] = str(tmp_path)
        if compiled := cache_folder(Path(ntuple.__file__)):
            settings["NTUPLE_CACHE_DIR"] = str(compiled.parent)
        inherited = {key: value for key, value in os.environ.items() if "RAY_" not in key}
        script = Path(__file__).with_name("ray_trials.py")
        # The paths of Ray's sockets must be short, and pytest's folders are not.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short:
            done = subprocess.run(
                [*ISOLATED, sys.executable, script, name, store, json.dumps(keys)],
                env={**inherited, **settings, "RAY_TMPDIR": short},
                cwd=tmp_path,
                capture_output=True,
                text=True,
                timeout=900,
            )
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout.splitlines()[-1])
        assert report["unrouted"] == 0
        return report

    return run


@needs_ray
def test_two_nodes_give_the_results_of_threads_although_a_node_and_a_worker_die(
    trial, store, tmp_path
):
    (tmp_path / "mine.py").write_text("def worst(view, tile, victim, usual):\n    return -usual")
    arm = {"baseline": {"robber_score": f"{tmp_path}/mine.py:worst"}}
    (tmp_path / "ore.py").write_text("def ore(view):\n    return view.hand(4)")
    (tmp_path / "layout").mkdir()
    (tmp_path / "layout" / "mine.yaml").write_text(
        "extends: small\ntuples: [[mine]]\n"
        f"features: {{mine: {{function: '{tmp_path}/ore.py:ore', edges: [2]}}}}"
    )
    keys = {
        "selfplay": {"games": 10_000},
        "evaluate": {"arm": arm, "seeds": "0-5", "depth": 1},
        "train": {
            "layout": "mine",
            "config_dir": str(tmp_path),
            "curve": {"games": 40, "points": 1},
        },
    }
    keys["improve"] = {"init": "v1", "budget": "1h", "rounds": 1, "games": 20, "gate": {"seeds": 2}}
    quick = {"player": "v1", "depth": 1, "seeds": "0-3"}
    keys["ladder"] = quick | {"leaves": ["hand", "v1"]}
    keys["tune"] = quick | {"settings": {"trade_margin": [0, 1]}, "games": 8}
    keys["train"]["data"] = ntuple.selfplay(games=200, store=store).run
    keys["review"] = {"data": keys["train"]["data"], "games": 1, "rollouts": 2, "horizon": 2}
    keys["review"] |= {"checks": 2, "seat": 0}
    if importlib.util.find_spec("onnxruntime"):
        from onnx_models import linear

        (tmp_path / "model.onnx").write_bytes(linear([0.1]).SerializeToString())
        model = ntuple.register(tmp_path / "model.onnx", "cards", init="default", store=store)
        keys["evaluate"]["leaf"] = model.run
    # As in docs/runs.md: without these, `ray start` asks metadata hosts and posts a report.
    quiet = {"RAY_USAGE_STATS_REPORT_URL": "", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    report = trial("two_nodes", store, keys, **quiet)

    threads = {
        stage: getattr(ntuple, stage)(**keys[stage], store=store, reuse=False) for stage in keys
    }
    assert 1 <= report["shards_before_the_kill"] < 5
    assert report["cpu_seconds_on_ray"] > 0
    assert report["games"] == threads["selfplay"].sha256
    assert Path(report["games_file"]).read_bytes() == threads["evaluate"].games_file.read_bytes()
    assert threads["evaluate"].changed_games
    assert report["win_rate"] == asdict(threads["train"].win_rate_vs_hand)
    assert report["rounds"][0]["own_gain"] == asdict(threads["improve"].rounds[0].own_gain)
    assert report["duels"] == [asdict(duel) for duel in threads["ladder"].duels]
    assert Path(report["review_file"]).read_bytes() == threads["review"].path.read_bytes()
    assert report["tuned"] == threads["tune"].settings
    assert "another version of ntuple" in report["refusal"]


@needs_ray
def test_a_local_ray_stays_on_loopback_and_stops_with_its_run(trial, store):
    report = trial("local", store)
    assert report["listening"]
    assert all(address.endswith(LOOPBACK) for address in report["listening"])
    assert any("raylet" in line for line in report["processes"])
    assert not any("dashboard/dashboard.py" in line for line in report["processes"])

    (run,) = ntuple.runs(store=store).runs
    assert (report["status"], run.status) == (143, "killed")
    ntuple.selfplay(games=2000, store=store)
    by_ray, by_threads = store.glob("artifacts/*/artifacts/games/00000.parquet")
    assert by_ray.read_bytes() == by_threads.read_bytes()


@needs_ray
def test_a_wrong_address_is_refused_before_ray_starts(cli, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address, cause in [(closed, "No Ray answers"), ("6379", "HOST:PORT")]:
            assert cause in cli.refused("selfplay", "executor=ray", f"ray_address={address}")
        assert "executor=ray" in cli.refused("selfplay", f"ray_address={closed}")
    assert list(tmp_path.iterdir()) == []


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert "extra `ray`" in cli.refused("selfplay", "executor=ray")
