"""Evaluations as a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console

from ntuple.report.terminal import table

_FEW_SEEDS = 10


def format_interval(interval: Mapping[str, float]) -> str:
    return "{mean:+.3f} ({low:+.3f}, {high:+.3f})".format_map(interval)


def show_comparisons(rows: Sequence[Mapping[str, Any]], console: Console) -> None:
    """Each row has the JSON fields of an `evaluate` result."""
    headings = ("arm", "lineup", "games", "effect", "own gain", "seating", "run")
    cells = [
        (
            row["label"],
            row["lineup"],
            row["games"],
            *(format_interval(row[key]) for key in ("effect", "own_gain", "seating")),
            row["run"],
        )
        for row in rows
    ]
    console.print(table(headings, cells, numeric={"games"}))
    console.print("Wins per game, with 95% intervals over seeds.")
    for row in rows:
        if row["capped"]:
            console.print(f"{row['label']}: {row['capped']} games reached the turn cap.")
    if sparse := [row for row in rows if row["decisive_seeds"] < _FEW_SEEDS]:
        counts = ", ".join(f"{row['label']} ({row['decisive_seeds']})" for row in sparse)
        console.print(f"Too few seeds have any effect to trust the interval of: {counts}.")
