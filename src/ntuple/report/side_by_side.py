"""Finished runs side by side, in a terminal."""

import json
from collections.abc import Sequence

from rich.console import Console

from ntuple.report.comparisons import show_comparisons, show_table
from ntuple.report.result_tables import contrast_table
from ntuple.report.table import Row
from ntuple.report.terminal import WIDTH, table

_KEY_WIDTH, _NARROWEST_CELL = 30, 12


def show_side_by_side(result: Row, console: Console) -> None:
    if evaluations := [row for row in result["rows"] if row["stage"] == "evaluate"]:
        show_comparisons([*evaluations, *result["pooled"]], console)
    if result["contrasts"]:
        console.print()
        show_table(contrast_table(result["contrasts"]), console)
    for warning in result["warnings"]:
        console.print(warning)
    if others := [row for row in result["rows"] if row["stage"] != "evaluate"]:
        keys = dict.fromkeys(key for row in others for key in row if key != "run")
        figures = [(key, *_cells([row.get(key) for row in others])) for key in keys]
        console.print(table(("result", *_cells([row["run"] for row in others])), figures))
    if result["differences"]:
        console.print()
        cells = [(key, *_cells(values)) for key, values in result["differences"].items()]
        console.print(table(("config", *(row["run"][:8] for row in result["rows"])), cells))
    elif len(result["rows"]) > 1:
        console.print("The configs are the same.")


def _cells(values: Sequence[object]) -> list[str]:
    """Cut so that they fit on a line. The JSON has them whole."""
    most = max((WIDTH - _KEY_WIDTH) // len(values) - 2, _NARROWEST_CELL)
    texts = map(_text, values)
    return [text if len(text) <= most else text[: most - 1] + "…" for text in texts]


def _text(value: object) -> str:
    if value is None:
        return "-"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
