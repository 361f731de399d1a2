import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_server_from_the_environment():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        patch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
        patch.setenv("ORT_DISABLE_TELEMETRY", "1")
        yield


@pytest.fixture(scope="session")
def new_store(tmp_path_factory):
    """Makes empty stores by copying one database, since MLflow takes seconds to create each."""
    from ntuple.store.store import Store

    template = tmp_path_factory.mktemp("template")
    Store(str(template)).backend.client()

    def make(folder=None):
        folder = folder or tmp_path_factory.mktemp("store")
        shutil.copytree(template, folder, dirs_exist_ok=True)
        return folder

    return make


@pytest.fixture
def store(new_store):
    """The folder of an empty store."""
    return new_store()


@pytest.fixture(scope="session")
def _smoke(new_store):
    import ntuple

    folder = new_store()
    return folder, ntuple.run(preset="smoke", store=folder, quiet=True)


@pytest.fixture
def smoke(_smoke, tmp_path):
    """A private copy of a store after `run preset=smoke`, and the UUIDs of its runs."""
    from ntuple.store.store import Store

    folder, result = _smoke
    copy = shutil.copytree(folder, tmp_path / "smoke")
    return SimpleNamespace(
        store=copy,
        run=result.run,
        leaf=result.leaf,
        sha256=result.sha256,
        data=[run.id for run in Store(str(copy)).runs() if run.stage == "selfplay"],
        comparisons=[row.run for row in result.comparisons],
    )


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[offline])


class CommandLine:
    """`ntuple` in this process, which saves seconds of imports, or started as a real one."""

    def __init__(self, capsys):
        self._capsys = capsys
        self._started = []

    def __call__(self, *arguments):
        from ntuple.cli.main import dispatch

        self._capsys.readouterr()
        status = dispatch([str(argument) for argument in arguments])
        out, err = self._capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    def json(self, *arguments):
        done = self(*arguments, "format=json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    def refused(self, *arguments):
        """The message with which a user's mistake is refused."""
        done = self(*arguments)
        assert (done.status, done.out) == (2, "")
        return done.err

    def start(self, *arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "ntuple", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env={**os.environ, **environment},
        )
        self._started.append(process)
        return process

    def close(self):
        for process in self._started:
            with process:
                process.kill()


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command_line = CommandLine(capsys)
    yield command_line
    command_line.close()
