"""The tests with a real server run where NTUPLE_JSETTLERS names its jar."""

import os
import signal
import time
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from ntuple.engines.jsettlers.server import Log

JAR = os.environ.get("NTUPLE_JSETTLERS")
real = pytest.mark.skipif(not JAR, reason="set NTUPLE_JSETTLERS to the server's jar")
MATCH = ("match", "opponent=jsettlers", "player=v1", "depth=1")


def jar_of(release, path):
    with zipfile.ZipFile(path, "w") as jar:
        jar.writestr("soc/server/SOCServer.class", "")
        jar.writestr("resources/version.info", f"project.version={release}\n")
    return f"jsettlers={path}"


def test_what_is_missing_gets_one_line_that_says_what_to_get(cli, tmp_path, monkeypatch):
    (tmp_path / "page.jar").write_text("<html>")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    for key, cause, remedy in [
        ("games=1", "needs jsettlers=JAR", "Get JSettlersServer"),
        ("jsettlers=none.jar", "does not exist", "Get JSettlersServer"),
        ("jsettlers=page.jar", "not a readable jar", "Get JSettlersServer"),
        (jar_of("1.2.01", tmp_path / "old.jar"), "older than 2.5", "Get JSettlersServer"),
        (jar_of("2.6.10", tmp_path / "new.jar"), "needs Java", "default-jre-headless"),
    ]:
        (line,) = cli.refused(*MATCH, key).splitlines()
        assert cause in line
        assert remedy in line
    assert not (tmp_path / "mlruns").exists()


def test_its_keys_and_rules_are_its_own(cli):
    assert "no effect" in cli.refused("match", "opponent=random", "pause_percent=5")
    assert "points_to_win" in cli.refused(*MATCH, "rules.points_to_win=15")


def test_the_servers_log_tells_of_illegal_trades_and_forced_turns():
    log = Log()
    log.read(
        [
            "ILLEGAL BANK TRADE: robot 2: game3 gs=20\n",
            "For robot robot 1: force end turn in game game5 pn=2 state 20\n",
            "Robot robot 1 has joined game game5\n",
        ]
    )
    assert (log.illegal_trades, log.forced_turns) == ({"game3": 1}, {"game5": 1})


def descendants(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for file in tasks for child in file.read_text().split()]
    return children + [each for child in children for each in descendants(child)]


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@real
@pytest.mark.parametrize(
    "keys", [[], ["opponent=jsettlers_fast", "players=3", "leaf=hand", "trading=false"]]
)
def test_a_match_agrees_with_the_host_and_can_be_viewed(cli, store, keys):
    where = f"store={store}"
    result = cli.json(*MATCH, f"jsettlers={JAR}", "games=3", "audit=true", where, *keys)
    assert [result[name] for name in ("games", "crashed", "fallbacks", "mismatches")] == [
        3,
        0,
        0,
        0,
    ]
    assert pd.read_parquet(result["games_file"])["messages"].map(len).min() > 500
    assert cli.json("view", f"data={result['run']}", where)["games"] == 3


@real
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_server_has_loopback_alone_and_ends_with_a_match_that_resumes(cli, store, stop):
    match = cli.start(*MATCH, f"jsettlers={JAR}", "games=3", "at_once=1", f"store={store}")
    while not list(store.rglob("games/*")):
        assert match.poll() is None, match.stderr.read()
        time.sleep(0.1)
    started = descendants(match.pid)
    devices = Path(f"/proc/{started[-1]}/net/dev").read_text().splitlines()[2:]
    assert [line.split(":")[0].strip() for line in devices] == ["lo"]
    match.send_signal(stop)
    match.wait()
    while any(map(alive, started)):
        time.sleep(0.1)
    (run,) = cli.json("runs", f"store={store}")["runs"]
    assert cli.json("resume", f"run={run['run']}", f"store={store}")["games"] == 3
