"""What only real processes show: signals, sharing a store, and an installed wheel."""

import json
import os
import shlex
import signal
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path

from ntuple.store.store import Store

ROOT = Path(__file__).parents[2]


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


def test_the_wheel_runs_outside_the_checkout_without_the_extras(tmp_path, new_store, smoke):
    def call(*command, **options):
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    pip = (sys.executable, "-m", "pip", "--python", home / "bin" / "python")
    call(*pip, "install", "--no-deps", "--no-index", wheel)
    # The libraries are borrowed from this environment, with the optional ones made unimportable.
    (site,) = home.glob("lib/*/site-packages")
    hide = "import sys; sys.modules.update(torch=None, ray=None, catanatron=None)"
    (site / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\n{hide}\n")

    options = {"cwd": new_store(tmp_path / "work" / "mlruns").parent, "env": dict(os.environ)}
    options["env"].pop("PYTHONPATH", None)
    where = call(home / "bin" / "python", "-c", "import ntuple; print(ntuple.__file__)", **options)
    assert where.startswith(str(site))
    result = call(home / "bin" / "ntuple", "run", "preset=smoke", "format=json", **options)
    assert json.loads(result)["sha256"] == smoke.sha256
