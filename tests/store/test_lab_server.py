"""A real MLflow server on loopback, with accounts, and with PostgreSQL behind it."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from loopback import fetch, free_port

from ntuple.compiler.disk import cache_root
from ntuple.stages.framework import checkpoints
from ntuple.store.store import Store

POSTGRES = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
PASSWORDS = {name: f"hush-{name}-0123456789" for name in ("admin", "editor", "reader")}
OUTAGE_SECONDS = 10  # long enough for the notice

pytestmark = pytest.mark.skipif(not POSTGRES, reason="needs Debian's postgresql")


@contextmanager
def postgres():
    """PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders."""
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        keys = {"user": user, "cwd": folder, "check": True, "stdout": subprocess.DEVNULL}
        subprocess.run([POSTGRES[-1] / "initdb", "-NU", "lab", "-A", "trust", "data"], **keys)
        control = [POSTGRES[-1] / "pg_ctl", "-D", "data", "-l", "log"]
        options = f"-F -h 127.0.0.1 -p {port} -k {folder}"
        subprocess.run([*control, "-o", options, "start"], **keys)
        try:
            yield f"postgresql+psycopg2://lab@127.0.0.1:{port}/postgres"
        finally:
            subprocess.run([*control, "-m", "immediate", "stop"], **keys)


class Lab:
    def __init__(self, database, folder):
        self.database, self.folder, self.port = database, folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        (folder / "auth.ini").write_text(
            f"[mlflow]\ndefault_permission = READ\ndatabase_uri = {database}\n"
            f"admin_username = admin\nadmin_password = {PASSWORDS['admin']}\n"
            "auth_cache_ttl_seconds = 600\n"
        )

    def address(self, user):
        return self.url.replace("//", f"//{user}:{PASSWORDS[user]}@")

    def start(self):
        options = f"--app-name basic-auth --host 127.0.0.1 --port {self.port} --workers 1"
        stores = ["--backend-store-uri", self.database, "--artifacts-destination", "files"]
        secrets = {"MLFLOW_AUTH_CONFIG_PATH": "auth.ini", "MLFLOW_FLASK_SERVER_SECRET_KEY": "test"}
        with (self.folder / "log").open("a") as log:
            self.server = subprocess.Popen(
                [sys.executable, "-m", "mlflow", "server", *options.split(), *stores],
                env={**os.environ, **secrets, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        while True:
            assert self.server.poll() is None, (self.folder / "log").read_text()
            try:
                return fetch(f"{self.url}/health")
            except OSError:
                time.sleep(0.2)

    def stop(self):
        os.killpg(self.server.pid, signal.SIGKILL)
        self.server.wait()

    def add_users(self):
        from mlflow import MlflowClient
        from mlflow.server.auth.client import AuthServiceClient

        client, accounts = (
            kind(self.address("admin")) for kind in (MlflowClient, AuthServiceClient)
        )
        experiment = client.create_experiment("ntuple")
        for user in ("editor", "reader"):
            accounts.create_user(user, PASSWORDS[user])
        accounts.grant_user_permission("editor", "experiment", experiment, "EDIT")


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("NTUPLE_CACHE_DIR", str(cache_root()))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with postgres() as database:
        (tmp_path / "lab").mkdir()
        lab = Lab(database, tmp_path / "lab")
        lab.start()
        try:
            lab.add_users()
            yield lab
        finally:
            lab.stop()


def test_an_editor_works_through_an_outage_and_a_reader_reads(
    lab, cli, smoke, monkeypatch, tmp_path
):
    back = threading.Timer(OUTAGE_SECONDS, lab.start)
    save = checkpoints.Checkpoints.save_if_due

    def save_after_a_crash(*arguments):
        if back.ident is None:
            lab.stop()
            back.start()
        return save(*arguments)

    monkeypatch.setattr(checkpoints, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(checkpoints.Checkpoints, "save_if_due", save_after_a_crash)
    editor, reader = (f"store={lab.address(user)}" for user in ("editor", "reader"))
    done = cli("run", "preset=smoke", editor)
    back.join()
    assert done.status == 0, done.err
    assert "Waiting for" in done.err

    result = cli.json("run", "preset=smoke", editor)
    local = cli.json("resume", f"run={smoke.run}", f"store={smoke.store}")
    assert result["sha256"] == smoke.sha256
    for there, here in zip(result["comparisons"], local["comparisons"], strict=True):
        assert there["effect"] == here["effect"]
    cli.json("promote", f"run={result['leaf']}", "alias=best", editor)
    cli.json("gc", "delete=true", "cache_days=1e6", editor)

    said = [done.out, done.err]
    for line in (["runs"], ["lineage", "run=best"], ["export", "run=best", "out=."]):
        read = cli(*line, reader)
        assert read.status == 0, read.err
        said += [read.out, read.err]
    said.append(cli.refused("selfplay", "games=2", reader))
    assert "the right EDIT" in said[-1]
    said.append(cli.refused("runs", reader.replace("0123", "3210")))
    assert "user name and password" in said[-1]

    said.append(repr(Store(lab.address("reader")).runs()))
    stored = [path for path in tmp_path.rglob("*") if path.is_file() and path.name != "auth.ini"]
    assert not [text for text in said if "hush-" in text]
    assert not [path for path in stored if b"hush-" in path.read_bytes()]
