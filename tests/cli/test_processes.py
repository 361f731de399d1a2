"""What only real processes show: signals, and sharing a store."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

from ntuple.store.store import Store


def shards(store):
    return len(list(store.glob("artifacts/*/artifacts/games/[0-9]*.parquet")))


def stop_after_a_new_shard(process, store, number):
    before = shards(store)
    while shards(store) == before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    process.send_signal(number)
    return process.communicate()[1]


def test_a_run_survives_sigterm_sigkill_and_ctrl_c(cli, store):
    keys = ("selfplay", "games=12000", "workers=1", f"store={store}")
    process = cli.start(*keys)
    advice = stop_after_a_new_shard(process, store, signal.SIGTERM).splitlines()[-1]
    (run,) = Store(str(store)).runs()
    assert (process.returncode, run.status) == (143, "killed")

    resume = shlex.split(advice.partition("ntuple ")[2])
    for number, status in [(signal.SIGKILL, "interrupted"), (signal.SIGINT, "killed")]:
        stop_after_a_new_shard(cli.start(*resume, "workers=1"), store, number)
        assert cli.json("runs", f"store={store}")["runs"][0]["status"] == status

    resumed = cli.json(*resume)
    assert resumed["run"] == run.id
    assert resumed["sha256"] == cli.json(*keys[:2], keys[3], "reuse=false")["sha256"]


def test_four_processes_share_a_store_from_its_creation(cli, tmp_path):
    keys = ("selfplay", "games=10", "format=json")
    processes = [cli.start(*keys, f"seed={seed}") for seed in range(4)]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0] * 4, outputs
    assert len({json.loads(out)["sha256"] for out, _ in outputs}) == 4
    assert [row["status"] for row in cli.json("runs")["runs"]] == ["finished"] * 4
    assert [path.name for path in tmp_path.iterdir()] == ["mlruns"]


def test_a_terminal_without_accents_gets_them_escaped(tmp_path):
    (tmp_path / "ideas" / "arm").mkdir(parents=True)
    (tmp_path / "ideas" / "arm" / "mine.yaml").write_text("name: Zoë", encoding="utf-8")
    ended = subprocess.run(
        [
            sys.executable,
            "-m",
            "ntuple",
            "evaluate",
            "--config-dir",
            "ideas",
            "arm=mine",
            "--cfg",
            "job",
        ],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert r"Zo\xeb" in ended.stdout
