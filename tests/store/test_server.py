"""A real MLflow server on loopback, started by `ntuple ui` on a store that was copied."""

import json
import shutil
import threading
import time

import pytest
from loopback import fetch, free_port

from ntuple.store.store import Store


@pytest.fixture
def url(smoke, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    port = free_port()
    moved = shutil.move(smoke.store, tmp_path / "déplacé ici")
    server = cli.start("ui", f"store={moved}", f"port={port}")
    while True:
        assert server.poll() is None, server.stderr.read()
        try:
            fetch(f"http://127.0.0.1:{port}/health")
            break
        except OSError:
            time.sleep(0.2)
    # It logs each request, and would stall once a pipe was full.
    reader = threading.Thread(target=server.communicate)
    reader.start()
    yield f"http://127.0.0.1:{port}"
    server.terminate()
    reader.join()


def test_the_stages_work_through_a_server(url, smoke, cli, tmp_path, monkeypatch):
    shown = fetch(f"{url}/get-artifact?run_uuid={smoke.leaf}&path=result.json")
    assert json.loads(shown)["sha256"] == smoke.sha256

    monkeypatch.setenv("MLFLOW_TRACKING_URI", url)
    monkeypatch.setattr("ntuple.stages.framework.checkpoints.CHECKPOINT_SECONDS", 0)
    played = cli.json("selfplay", "games=20")
    shutil.rmtree(tmp_path / "cache")
    trained = cli.json("train", f"data={played['run'][:12]}", f"init={smoke.run}", "curve.games=0")
    cli.json("promote", f"run={trained['run']}", "alias=best")
    shutil.rmtree(tmp_path / "cache")
    assert cli.json("evaluate", "leaf=best", "seeds=0-1", "depth=1")["games"] == 16
    assert cli.json("selfplay", "games=20") == {**played, "reused": True}
    ancestry = {row["run"] for row in cli.json("lineage", "run=best")["runs"]}
    assert {trained["run"], played["run"], smoke.leaf, *smoke.data} <= ancestry
    assert "No run" in cli.refused("lineage", "run=nobody")
    assert not (tmp_path / "mlruns").exists()

    served = Store(str(tmp_path / "déplacé ici"))
    folder = served.artifacts(served.find("best")).folder
    files = {path.name for path in folder.rglob("*") if path.is_file()}
    assert files == {"MLmodel", "config.yaml", "leaf.safetensors", "manifest.json", "result.json"}

    check_that_a_folder_is_whole_on_each_machine(url, tmp_path, monkeypatch)

    with pytest.raises(KeyboardInterrupt), Store(url).start("note", "", {}, {}, {}) as dead:
        dead.artifacts.write_text("rows/a", "text")
        raise KeyboardInterrupt
    Store(url).backend.client().log_text(dead.id, "mine", "notes.txt")
    cli.json("gc", "delete=true", "cache_days=1e6")
    assert Store(url).backend.sizes(dead.id) == {"notes.txt": 4}


def check_that_a_folder_is_whole_on_each_machine(url, tmp_path, monkeypatch):
    def on(machine):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / machine))
        return Store(url)

    with pytest.raises(KeyboardInterrupt), on("first").start("note", "note", {}, {}, {}) as active:
        for name in ("a", "b", "dropped"):
            active.artifacts.write_text(f"rows/{name}", "first")
        raise KeyboardInterrupt
    second = on("second")
    with second.reopen(second.find(active.id)) as resumed:
        resumed.artifacts.remove(["rows/dropped"])
        for name in ("b", "c"):
            resumed.artifacts.write_text(f"rows/{name}", "second")
        resumed.finish({})
    for store in map(on, ("first", "second", "third")):
        folder = store.artifacts(store.find(active.id)).whole_folder("rows")
        found = {path.name: path.read_text() for path in folder.iterdir()}
        assert found == {"a": "first", "b": "second", "c": "second"}


def test_a_server_that_is_down_is_named_without_its_password(cli, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    address = f"127.0.0.1:{free_port()}"
    message = cli.refused("runs", f"store=http://me:secret@{address}")
    assert address in message
    assert "secret" not in message
