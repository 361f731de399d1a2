"""Each way in which a bot can fail gets a message, and leaves no process behind."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from own_bots import player, python

import ntuple
from ntuple import UserError
from ntuple.arena.play import play_games
from ntuple.executors.programs import Misbehaved, Program
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder

# It has a child, plays well until turn 5, and then does what a test puts in.
PROGRAM = """
import json, os, subprocess, sys, time
child = subprocess.Popen(["sleep", "600"], stdout={childs_output})
with open("pids", "a") as pids:
    print(os.getpid(), child.pid, file=pids)
for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "decide":
        answer = json.dumps(dict(action=asked["legal_actions"][0]))
        if asked["position"]["turn"] >= 5:
            print("my last words", file=sys.stderr, flush=True)
            {deed}
        print(answer, flush=True)
time.sleep({lingers})
"""


def program(deed, childs_output=None, lingers=0):
    return PROGRAM.format(deed=deed, childs_output=childs_output, lingers=lingers)


def survivors():
    def lives(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
        except OSError:
            return False

    pids = Path("pids").read_text().split()
    assert pids
    for _ in range(200):  # a signal takes a moment
        if not (alive := list(filter(lives, pids))):
            break
        time.sleep(0.05)
    return alive


def failure_of(keys):
    with pytest.raises(UserError) as raised:
        play_games(Rules(), [Builder(), player(keys), Builder(), Builder()], [77])
    message = str(raised.value)
    assert re.search(r"the game with seed 77, turn \d+, as seat 1", message)
    position = json.loads(re.search("The position: (.*)", message)[1])
    assert ntuple.game_from(position, player="fast").seat == 1
    return message


def answering(**action):
    return f"answer = {json.dumps({'action': action})!r}"


@pytest.mark.parametrize(
    ("deed", "complaint"),
    [
        ("sys.exit(3)", "ended with exit status 3"),
        ("os.kill(os.getpid(), 9)", "ended by signal 9"),
        ("answer = 'hello'", "answered 'hello', which is not"),
        ("answer = ''", "answered '', which is not"),
        ("answer = '[1]'", r"answered '\[1\]', which is not"),
        ("answer = '[' * 60000", "which is not"),
        ("os.write(1, bytes([255, 254, 10]))", "which is not"),
        ("answer = 'x' * 10**7", "more than the limit of 65,536 bytes"),
        ("answer += chr(10) + answer", "when it was not asked"),
        (answering(kind="city", vertex=0), r"chose Action\('city', vertex=0\), which is not legal"),
        (answering(kind="fly"), "there is no such action"),
        (answering(kind="road", ends=3), "ends are two vertices"),
        (answering(kind="roll", colour=3), "in the form of the legal ones"),
        (answering(kind="offer", give=["gold"], take=["ore"]), "Cannot read the cards"),
        (answering(kind="offer", give=["ore"], take=["wood"]), "offers after its roll"),
    ],
)
def test_a_process_that_fails(write, deed, complaint):
    message = failure_of(write("bad", program(deed), **python("bad")))
    assert re.search(complaint, message) and "my last words" in message
    assert len(message) < 5000 and not survivors()


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        (program("time.sleep(600)"), "gave no answer in 2 s"),
        (program("print(answer, end='', flush=True); continue"), "gave no answer in 2 s"),
        (
            program("os.close(1); time.sleep(600)", "subprocess.DEVNULL"),
            "closed its standard output",
        ),
    ],
    ids=["sleeps", "ends no line", "closes its output"],
)
def test_a_process_that_stalls(write, code, complaint):
    assert complaint in failure_of(write("slow", code, timeout=2, **python("slow")))
    assert not survivors()


@pytest.mark.parametrize("command", [["sleep", "600"], ["sh", "-c", "exec yes 3>&1 >&2"]])
def test_a_process_that_reads_nothing_cannot_block_us(command, monkeypatch):
    with open(os.devnull, "w") as nowhere:
        monkeypatch.setattr(sys, "stderr", nowhere)
        deaf = Program(command)
        with pytest.raises(Misbehaved, match="gave no answer"):
            deaf.ask("x" * 10**6, 0.2)
        deaf.close()


@pytest.mark.parametrize(
    ("deed", "complaint"),
    [
        ("1 / 0", r'(?s)raised ZeroDivisionError.*bad\.py", line 4, in decide'),
        ("raise SystemExit(0)", "raised SystemExit"),
        ("return None", "answered None, which is not an action"),
        ("seen.position.clear(); return 3", "answered 3, which is not an action"),
        ("seen.legal_actions[0] = Action('knight')", "has no such card to play"),
    ],
)
def test_a_function_that_fails(write, deed, complaint):
    code = f"""from ntuple import Action
def decide(seen):
    if seen.position["turn"] >= 5 and seen.position["mover"] == seen.seat:
        {deed}
    return seen.legal_actions[0]"""
    assert re.search(complaint, failure_of(write("bad", code)))


@pytest.mark.parametrize(
    ("code", "file", "complaint"),
    [
        ("def decide(:", {}, "cannot be loaded: it raised SyntaxError"),
        ("import no_such_module", {}, "cannot be loaded: it raised ModuleNotFoundError"),
        ("decide = 3", {}, "neither a function"),
        ("class decide: pass", {}, "nor a class with a method decide"),
        ("", {"function": "absent:decide"}, "there is no absent.py"),
        ("", {"files": ["weights.zip"]}, "weights.zip, which is missing"),
        ("", {"timeout": 3}, "Unknown key 'timeout'"),
        ("", {"command": ["no-such-program"]}, "there is no program 'no-such-program'"),
        ("", {"command": "python bad.py"}, "a list is needed"),
        ("", {"command": []}, "1 or more items"),
        ("", {"command": ["sh"], "timeout": 0}, "greater than 0"),
    ],
)
def test_a_bot_that_cannot_start_is_refused_before_any_run(write, cli, code, file, complaint):
    write("bad", code, **file)
    assert complaint in cli.refused("selfplay", "--config-dir", "own", "player=bad", "games=1")
    assert not Path("mlruns").exists()


def test_a_failure_stops_the_run_and_all_its_processes(write, cli, store):
    code = program("sys.exit(1) if asked['seat'] == 1 else None", lingers=600)
    write("bad", code, **python("bad"))
    keys = ("--config-dir", "own", "player=bad", "games=8", "workers=2", f"store={store}")
    assert "ended with exit status 1" in cli.refused("selfplay", *keys)
    assert not survivors()
    assert [row["status"] for row in cli.json("runs", keys[-1])["runs"]] == ["failed"]


def test_no_process_outlives_us_when_we_are_killed(write):
    write("slow", program("time.sleep(600)"), **python("slow"))
    command = python("slow")["command"]
    code = f"from {Program.__module__} import Program; kept = Program({command}); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as ours:
        while not (Path("pids").exists() and Path("pids").read_text()):
            assert ours.poll() is None
            time.sleep(0.05)
        ours.send_signal(signal.SIGKILL)
    assert not survivors()


def test_a_function_that_kills_its_worker(write, store):
    keys = write("bad", "import os\ndef decide(seen):\n os._exit(7)")
    with pytest.raises(UserError, match="died with exit code 7 while a bot played"):
        ntuple.selfplay(**keys, games=4, workers=2, store=store, quiet=True)
