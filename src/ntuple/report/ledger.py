"""A run's headline and cost in words, for the terminal and for a report."""

from collections.abc import Sequence
from typing import Any

from ntuple.report.progress import duration
from ntuple.report.table import SIGNED
from ntuple.store.ledger import RunRow

_GAINS = ("effect", "own_gain", "against_hand", "net_against_tables", "loss_saved")
_SHAPES = dict.fromkeys(_GAINS, SIGNED) | {"rating": "{:+z.0f}"}


def cpu_text(row: RunRow) -> str:
    if row.cpu_seconds is None:
        return "unknown"
    return duration(row.cpu_seconds) + ("" if row.cpu_complete else "+")


def status_text(row: RunRow) -> str:
    return f"{row.status}, pruned" if row.pruned else row.status


def result_text(row: RunRow, first: str = "") -> str:
    """Its figures up to the first that has an interval, or else only the one named."""
    if row.result is None:
        return "unknown" if row.status == "finished" else ""
    texts = []
    for key in [first] if first in row.result else row.result:
        value = row.result[key]
        texts.append(f"{key} {_figure(key, value)}")
        if isinstance(value, dict):
            break
    return ", ".join(texts)


def _figure(key: str, value: Any) -> str:
    if isinstance(value, dict):
        shape = _SHAPES.get(key, "{:.3f}")
        ends = (shape.format(value[end]) for end in ("low", "high") if value[end] is not None)
        bounds = ", ".join(ends)
        return shape.format(value["mean"]) + (f" ({bounds})" if bounds else "")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.5g}" if isinstance(value, float) else value


def row_label(row: RunRow) -> str:
    """All that a line of a tree says."""
    cpu = "" if row.cpu_seconds is None else f"CPU {cpu_text(row)}"
    facts = filter(None, (status_text(row), *(f"alias {each}" for each in row.aliases), cpu))
    return f"{row.run} {row.name} ({', '.join(facts)}) {result_text(row)}".rstrip()


def ledger_columns(rows: Sequence[RunRow], first: str = "") -> dict[str, list[str]]:
    """By heading."""
    return {
        "run": [row.run for row in rows],
        "stage": [row.stage for row in rows],
        "status": [status_text(row) for row in rows],
        "started": [row.started[:16].replace("T", " ") for row in rows],
        "cpu": [cpu_text(row) for row in rows],
        "result": [result_text(row, first) for row in rows],
        "name": [row.name for row in rows],
        "aliases": [" ".join(row.aliases) for row in rows],
        "experiment": [row.experiment for row in rows],
        "tags": [
            " ".join(f"{key}={text}" if text else key for key, text in row.tags.items())
            for row in rows
        ],
    }


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
