"""Measure ntuple beside Catanatron and fastcatan, one after the other, on an idle machine."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

import catanatron_peer

from ntuple.arena.bench import games_per_s, random_actions_per_s
from ntuple.arena.play import play_games
from ntuple.arena.seeds import split
from ntuple.arena.signature import signature
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.executors.cores import usable_cores
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.rules import Rules, check_range
from ntuple.leaves.file import load_leaf, shipped_leaf
from ntuple.leaves.interface import Leaf
from ntuple.players.builders import Builder
from ntuple.players.interface import Player
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.report.terminal import plain_console, table
from ntuple.stages.learning.selfplay import BATCH_GAMES

FASTCATAN = "fastcatan==1.0.2"
HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE.parents[1] / "build" / "fastcatan"
NOTES = """\
Four players, and no player trades unless a row says so. Rates are per CPU-second on one thread.
A step is one action, after which the legal actions are known:
  ntuple      includes picking the action and dealing boards. A discard is a step for each card.
  Catanatron  includes the same, in Game.play(). A whole discard is one step.
  fastcatan   BatchedEnv.step alone, at the best of three batch sizes: picking actions and reading
              masks are not timed. Moving the robber and choosing its victim are separate steps.
A game runs from the empty board to 10 points or the engine's turn cap:
  Catanatron  random players, whose games are several times longer than those of searching ones.
  fastcatan   ab_decide_batch at depth 1 in all seats, with its pruning of actions if that is
              faster. It never trades. Its depth counts actions, and it reads all hands. Ours
              counts turns, from an observation."""


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("--leaf", type=Path, help="a leaf file (default: the tables `default`)")
    parser.add_argument("--python", help="a Python 3.12+ for fastcatan; needed the first time only")
    parser.add_argument("--seconds", type=float, default=5, help="for each figure (default: 5)")
    options = parser.parse_args()
    try:
        check_range("--seconds", options.seconds, 0.01, 3600)
        catanatron_peer.check_version()
        leaf = load_leaf(options.leaf) if options.leaf else shipped_leaf("default")
        leaf.check_rules(Rules())
        report(leaf, fastcatan_python(options.python), options.seconds)
    except UserError as error:
        parser.exit(2, f"scripts/benchmark: {error}\n")


def report(leaf: Leaf, peer_python: Path | None, seconds: float) -> None:
    print("Measuring ntuple, after compiling it if need be", file=sys.stderr)
    engine = signature()
    name = "your leaf" if leaf.sha256 != shipped_leaf("default").sha256 else "leaf=default"
    players = {
        name: Search(leaf, SearchSettings(depth=1)),
        "leaf=neural": Search(shipped_leaf("neural"), SearchSettings(depth=1)),
        "player=v1": Search(
            shipped_leaf("v1"), SearchSettings(1, **shipped_config("search", "v1"))
        ),
    }
    games = {
        (who, trading): games_per_s(player, trading, seconds)
        for who, player in players.items()
        for trading in (False, True)
    }
    steps = random_actions_per_s(seconds)
    seat_ms = 1000 * deep_seat_seconds(Search(leaf, SearchSettings(depth=2)), seconds)
    champion_ms = 1000 * deep_seat_seconds(champion(), seconds)
    speedup = two_worker_speedup(leaf, seconds, games[name, True])

    print("Measuring the peers", file=sys.stderr)
    their_steps, their_games = catanatron_peer.random_play(seconds)
    peer = measure_fastcatan(peer_python, seconds) if peer_python else None
    rival = (
        ("fastcatan's fastest search", peer["games_per_s"])
        if peer
        else ("Catanatron, random", their_games)
    )
    rows = [
        (f"depth-1 self-play games/s: {who}{', with trades' * trading}", rate, *rival)
        for (who, trading), rate in games.items()
    ]
    rows.append(("random steps/s", steps, "Catanatron, random", their_steps))
    if peer:
        rows.append(("random steps/s", steps, "fastcatan, batched", peer["steps_per_s"]))

    console = plain_console()
    console.print(
        f"{processor()}, {usable_cores()} cores, {platform.system()} {platform.machine()}"
    )
    console.print(f"Python {platform.python_version()}; engine {engine}; leaf {leaf.sha256[:12]}")
    console.print(f"Peers: catanatron=={catanatron_peer.VERSION}, {FASTCATAN}\n")
    cells = [
        (what, f"{ours:,.1f}", who, f"{theirs:,.1f}", f"{ours / theirs:,.2f}x")
        for what, ours, who, theirs in rows
    ]
    headings = ("", "ntuple", "peer", "theirs", "ratio")
    console.print(table(headings, cells, numeric={"ntuple", "theirs", "ratio"}))
    console.print(f"\nOne depth-2 seat among builders, trades on: {seat_ms:,.1f} ms a game")
    console.print(f"The same for player=champion: {champion_ms:,.1f} ms a game")
    console.print(f"Two workers against one, by the wall clock: {speedup:.2f}x")
    if not peer_python:
        console.print("fastcatan was not measured: pass --python with a Python 3.12 or later.")
    console.print(f"\n{NOTES}")


def champion() -> Search:
    file = shipped_config("player", "champion")
    return Search(shipped_leaf(file["leaf"]), SearchSettings(file["depth"], **file["search"]))


def deep_seat_seconds(search: Search, seconds: float) -> float:
    """CPU time for a whole game, builders included, with the search in each seat in turn."""
    players: list[Player] = [search, Builder("eta"), Builder("fast"), Builder("eta")]
    play_games(Rules(), players, [0])  # compiles
    started, games = time.process_time(), 0
    while time.process_time() - started < seconds:
        for seat in range(len(players)):
            seeds = range(games, games + 4)
            games += len(play_games(Rules(), players[seat:] + players[:seat], seeds))
    return (time.process_time() - started) / games


def two_worker_speedup(leaf: Leaf, seconds: float, rate: float) -> float:
    """The same self-play games on one thread and on two, in batches as `selfplay` makes them."""
    players = [Search(leaf, SearchSettings(depth=1))] * Rules().players
    size, spent = BATCH_GAMES[1], []
    pairs_of_batches = max(1, round(seconds * rate / size))
    for workers in (1, 2):
        started = time.perf_counter()
        batches = split(range(2 * pairs_of_batches * size), size)
        for _ in ThreadExecutor(workers).map(play_batch, players, batches):
            pass
        spent.append(time.perf_counter() - started)
    return spent[0] / spent[1]


def play_batch(players: list[Search], seeds: range) -> None:
    play_games(Rules(), players, seeds)


def fastcatan_python(base: str | None) -> Path | None:
    """The interpreter of fastcatan's environment, which is made from `base` if it is missing."""
    python, stamp = ENVIRONMENT / "bin" / "python", ENVIRONMENT / FASTCATAN
    if stamp.exists() and python.exists():
        return python
    if base is None:
        return None
    print(f"Installing {FASTCATAN} into {ENVIRONMENT}", file=sys.stderr)
    new_enough = "import sys; sys.exit(sys.version_info < (3, 12))"
    install = ["install", "--quiet", "--disable-pip-version-check", FASTCATAN, "numpy>=2"]
    for command, failure in (
        ([base, "-c", new_enough], f"--python {base} is not a Python 3.12 or later."),
        ([base, "-m", "venv", "--clear", ENVIRONMENT], f"{base} cannot make {ENVIRONMENT}."),
        ([python, "-m", "pip", *install], f"pip cannot install {FASTCATAN}."),
    ):
        try:
            subprocess.run(command, check=True, stdout=sys.stderr)
        except (OSError, subprocess.CalledProcessError) as error:
            raise UserError(failure) from error
    stamp.touch()
    return python


def measure_fastcatan(python: Path, seconds: float) -> dict[str, float]:
    # Idle OpenMP and BLAS threads spin, which would count against its CPU time.
    one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [python, "-I", HERE / "fastcatan_peer.py", str(seconds)]
    return json.loads(subprocess.check_output(command, env=one_thread))


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor()


if __name__ == "__main__":
    main()
