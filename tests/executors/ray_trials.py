"""Trials of Ray, which `test_ray_executor.py` runs in namespaces of their own. Each prints JSON."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

RAY = [sys.executable, "-m", "ray.scripts.scripts"]
HEAD = "127.0.0.1:6379"
HEAD_OPTIONS = [
    *("--port=6379", "--num-cpus=1", "--object-store-memory=100000000"),
    *("--include-dashboard=false", "--disable-usage-stats"),
]
# Built as Ray's own tests build one: `ray start --address` needs the mode for several machines,
# in which Ray looks up its route to a public address.
SECOND_NODE = f"""
import signal
from ray._private.node import Node
from ray._private.parameter import RayParams
node = Node(RayParams(gcs_address="{HEAD}", num_cpus=1, object_store_memory=10**8), head=False)
signal.pause()
"""
PATIENCE_SECONDS = 300


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def descendants(parent):
    """The command line of each, by process id."""
    found = {}
    with contextlib.suppress(OSError):  # processes end while they are listed
        for children in Path(f"/proc/{parent}/task").glob("*/children"):
            for child in children.read_text().split():
                found[int(child)] = Path(f"/proc/{child}/cmdline").read_text()
                found |= descendants(child)
    return found


def shards(store):
    return len(list(Path(store).glob("artifacts/*/artifacts/games/[0-9]*.parquet")))


def unrouted():
    """How often any process here has tried an address that is not loopback."""
    names, values = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    return int(values[names.index("OutNoRoutes")])


def start_node(*command):
    node = subprocess.Popen(command, stdout=sys.stderr)
    wait_for(lambda: node.poll() is not None or "raylet" in str(descendants(node.pid)))
    assert node.poll() is None
    return node.pid


def busy_workers(node):
    return [pid for pid, line in descendants(node).items() if line.startswith("ray::_work")]


def two_nodes(store, keys):
    import ray

    import ntuple
    from ntuple.executors import ray_connection, ray_executor
    from ntuple.executors.cores import usable_cores
    from ntuple.executors.cpu_clock import cpu_seconds

    subprocess.run([*RAY, "get-auth-token", "--generate"], check=True, capture_output=True)
    head = start_node(*RAY, "start", "--head", "--block", *HEAD_OPTIONS)
    second = start_node(sys.executable, "-c", SECOND_NODE)
    ray_connection.connect(HEAD, usable_cores())
    wait_for(lambda: ray.cluster_resources().get("CPU") == 2)
    on_ray = {"store": store, "executor": "ray", "ray_address": HEAD, "reuse": False}

    def kill_the_second_node():
        wait_for(lambda: shards(store) > stored and busy_workers(second))
        for process in (second, *descendants(second)):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        return shards(store) - stored

    def kill_a_worker():
        os.kill(wait_for(lambda: busy_workers(head))[0], signal.SIGKILL)

    with ThreadPoolExecutor(1) as saboteur:
        report, stored = {}, shards(store)
        killing = saboteur.submit(kill_the_second_node)
        # On a busy machine, the head can play all the games before the second node has a worker.
        while not killing.done():
            played = ntuple.selfplay(**keys["selfplay"], **on_ray)
            stored = shards(store)
        report.update(games=played.sha256, shards_before_the_kill=killing.result())
        killing = saboteur.submit(kill_a_worker)
        report["games_file"] = str(ntuple.evaluate(**keys["evaluate"], **on_ray).games_file)
        killing.result()
    trained = ntuple.train(**keys["train"], **on_ray)
    report["win_rate"] = trained.win_rate_vs_hand
    report["rounds"] = ntuple.improve(**keys["improve"], **on_ray).rounds
    report["duels"] = ntuple.ladder(**keys["ladder"], **on_ray).duels
    report["review_file"] = str(ntuple.review(**keys["review"], **on_ray).path)
    report["tuned"] = ntuple.tune(**keys["tune"], **on_ray).settings
    report["cpu_seconds_on_ray"] = cpu_seconds() - time.process_time()
    wait_for(lambda: sorted(node["Alive"] for node in ray.nodes()) == [False, True])

    ray_executor._source_digest = lambda: "of another version"
    try:
        ntuple.selfplay(games=1, **on_ray)
    except ntuple.UserError as error:
        report["refusal"] = str(error)
    return report


def local(store, keys):
    """Start Ray as a user does, with nothing in the environment to hold it back, and stop it."""
    command = [sys.executable, "-m", "ntuple", "selfplay", "executor=ray", "workers=1"]
    run = subprocess.Popen([*command, "games=1e6", f"store={store}"], stdout=sys.stderr)
    wait_for(lambda: run.poll() is not None or shards(store))
    tables = (Path(f"/proc/net/{name}").read_text().splitlines()[1:] for name in ("tcp", "tcp6"))
    sockets = [line.split() for table in tables for line in table]
    report = {
        "processes": list(descendants(run.pid).values()),
        "listening": [row[1].partition(":")[0] for row in sockets if row[3] == "0A"],
    }
    run.terminate()
    report["status"] = run.wait()
    # This is the namespace's first process, so whatever outlives the run becomes its child.
    wait_for(lambda: not any(descendants(1).values()))
    return report


if __name__ == "__main__":
    assert os.getpid() == 1
    assert len(Path("/proc/net/route").read_text().splitlines()) <= 1, "there is a way out"
    trial, store, keys = sys.argv[1:]
    report = {"local": local, "two_nodes": two_nodes}[trial](store, json.loads(keys))
    print(json.dumps({**report, "unrouted": unrouted()}, default=vars), flush=True)
    os._exit(0)  # which ends every process of the namespace
