import multiprocessing
import os
import subprocess
import time
from functools import partial

from ntuple.engines.catanatron.workers import Crash, play_seeds


def test_an_error_loses_only_its_own_seed():
    results = dict(play_seeds(partial(divmod, 6), [2, 0, 3, 6], workers=2))
    assert "ZeroDivisionError" in results.pop(0).reason
    assert results == {2: (3, 0), 3: (2, 0), 6: (1, 0)}


def test_a_dead_process_loses_only_its_own_seed_and_that_after_a_second_try(tmp_path):
    die = "sleep 0.2; kill -9 $PPID"
    die_once = f"mkdir {tmp_path}/tried 2>/dev/null && {{ {die}; }}; echo $PYTHONHASHSEED"
    results = dict(play_seeds(subprocess.getoutput, [die, die_once], workers=1))
    assert results == {die: Crash("The worker process died with exit code -9."), die_once: "0"}


def test_no_seeds_start_no_process():
    assert list(play_seeds(abs, [], workers=2)) == []


def test_workers_hash_alike_and_leave_our_environment_alone(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "random")
    read = partial(os.getenv, "PYTHONHASHSEED")
    assert dict(play_seeds(read, [1], workers=1)) == {1: "0"}
    assert read() == "random"


def test_leaving_early_ends_the_games_in_progress():
    played = play_seeds(time.sleep, [0, 600, 600], workers=2)
    assert next(played) == (0, None)
    played.close()
    assert multiprocessing.active_children() == []
