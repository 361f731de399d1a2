"""What a local Ray costs beside threads, in CPU time. Linux only.

For threads, read the driver's figure: the total includes Ray's idle processes.

Usage: .venv/bin/python scripts/ray_cost.py
"""

import hashlib
import os
import pickle
import tempfile
import time
from functools import partial
from pathlib import Path

from ntuple.arena.play import play_games
from ntuple.arena.seeds import split
from ntuple.executors.interface import Executor
from ntuple.executors.ray_executor import RayExecutor
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.file import shipped_leaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings

BATCHES, BATCH_GAMES, ROUNDS = 30, 20, 3


def cpu_seconds(process: int) -> float:
    """Of a process and all its descendants."""
    folder = Path(f"/proc/{process}")
    ticks = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
    children = " ".join(file.read_text() for file in folder.glob("task/*/children")).split()
    return ticks / os.sysconf("SC_CLK_TCK") + sum(cpu_seconds(int(child)) for child in children)


def play(executor: Executor, batches: int, size: int) -> tuple[list[Games], float, float]:
    """The games, and the CPU milliseconds for a batch: in all, and in this process."""
    players = [Search(shipped_leaf("v1"), SearchSettings(depth=1))] * 4
    seeds = split(range(batches * size), size) if size else [range(0)] * batches
    everywhere, here = cpu_seconds(os.getpid()), time.process_time()
    games = list(executor.map(partial(play_games, Rules()), players, seeds))
    everywhere, here = cpu_seconds(os.getpid()) - everywhere, time.process_time() - here
    return games, 1000 * everywhere / batches, 1000 * here / batches


def main() -> None:
    executors = {"threads": ThreadExecutor(1), "Ray": RayExecutor(None, 1)}
    for name, executor in executors.items():
        print(f"{name}: {play(executor, 1, 1)[1] / 1000:.1f} s to the first game")
    for size in (0, *[BATCH_GAMES] * ROUNDS):
        for name, executor in executors.items():
            parts, everywhere, here = play(executor, BATCHES if size else 300, size)
            print(f"{name}: {everywhere:.1f} ms for {size} games, {here:.1f} ms in the driver")
    with tempfile.TemporaryDirectory() as folder:
        started, games = time.process_time(), Games.concat(parts * 3)
        games.write(Path(folder) / "games.parquet")
        games.update_digest(hashlib.sha256())
        print(f"{1000 * (time.process_time() - started) / len(games):.3f} ms to store a game")
    print(f"{len(pickle.dumps(parts[0])) / BATCH_GAMES:,.0f} bytes a game on the wire")


if __name__ == "__main__":
    main()
