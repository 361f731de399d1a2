"""How long `runs`, `lineage` and `gc` take on a store of 20,000 runs.

The store is one smoke pipeline and an interrupted run, copied over and over under new UUIDs.
Give it a folder to keep that store there, and to use it again.
"""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import uuid
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import ntuple

RUNS = 20_000
TABLES = ("runs", "tags", "params", "metrics", "latest_metrics", "datasets", "inputs", "input_tags")
UUID = re.compile(r"\b[0-9a-f]{32}\b")


def add_copy(store: Path, database: sqlite3.Connection, originals: dict[str, list[tuple]]) -> None:
    fresh = defaultdict[str, str](lambda: uuid.uuid4().hex)

    def renamed(cell: object) -> object:
        return UUID.sub(lambda found: fresh[found[0]], cell) if isinstance(cell, str) else cell

    for table, rows in originals.items():
        query = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})"
        database.executemany(query, ([*map(renamed, row)] for row in rows))
    for run, *_ in originals["runs"]:
        folders = (store / "artifacts" / each for each in (run, fresh[run]))
        shutil.copytree(*folders, copy_function=lambda old, new: Path(new).hardlink_to(old))


def build(store: Path) -> None:
    ntuple.run(preset="smoke", store=store, quiet=True)
    dead = ntuple.selfplay(games=1, store=store, quiet=True).run
    with closing(sqlite3.connect(store / "mlflow.db")) as database, database:
        database.execute("UPDATE runs SET status = 'KILLED' WHERE run_uuid = ?", (dead,))
        originals = {name: database.execute(f"SELECT * FROM {name}").fetchall() for name in TABLES}
        for _ in range(RUNS // len(originals["runs"])):
            add_copy(store, database, originals)


with tempfile.TemporaryDirectory() as folder:
    store = Path(sys.argv[1] if sys.argv[1:] else folder)
    if not (store / "mlflow.db").exists():
        build(store)
    pipeline = ntuple.runs(stage="run", store=store).runs[0].run
    for command in (
        "runs",
        "runs nested=true",
        "runs sort=effect",
        "runs format=json",
        f"lineage run={pipeline}",
        "gc",
    ):
        before = os.times()
        words = [sys.executable, "-m", "ntuple", *command.split(), f"store={store}"]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        _, _, user, system, clock = (b - a for a, b in zip(before, os.times(), strict=True))
        print(f"{command}: {user + system:.2f} CPU-seconds, {clock:.2f} s by the clock")
