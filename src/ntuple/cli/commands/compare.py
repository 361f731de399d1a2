import json
from dataclasses import asdict

from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.comparisons import show_comparisons
from ntuple.report.terminal import table
from ntuple.stages.evaluation.compare import CompareConfig, CompareResult, compare

_CELL_LENGTH = 64


def _show(result: CompareResult, console: Console) -> None:
    if evaluations := [row for row in result.rows if row["stage"] == "evaluate"]:
        show_comparisons([*evaluations, *map(asdict, result.pooled)], console)
    for warning in result.warnings:
        console.print(warning)
    if others := [row for row in result.rows if row["stage"] != "evaluate"]:
        keys = dict.fromkeys(key for row in others for key in row if key != "run")
        figures = [(key, *(_cell(row.get(key)) for row in others)) for key in keys]
        console.print(table(("result", *(row["run"] for row in others)), figures))
    if result.differences:
        console.print()
        cells = [(key, *map(_cell, values)) for key, values in result.differences.items()]
        console.print(table(("config", *(row["run"][:8] for row in result.rows)), cells))
    elif len(result.rows) > 1:
        console.print("The configs are the same.")


def _cell(value: object) -> str:
    if value is None:
        return "-"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _CELL_LENGTH else text[: _CELL_LENGTH - 1] + "…"


COMMAND = Command(CompareConfig, compare, _show)
