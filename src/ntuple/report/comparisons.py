"""The columns of the result tables that a terminal shows. Rows have the fields of their JSON."""

from collections.abc import Sequence

from rich.console import Console

from ntuple.report.result_tables import (
    ARM,
    COLUMNS,
    DIAGNOSTICS,
    LINEUP,
    caveats,
    flat,
    rule_in_words,
    study_tables,
)
from ntuple.report.table import Row, Table
from ntuple.report.terminal import show_columns, show_notes, table

_ESTIMATES = ("effect", "own_gain", "raw_effect", "seating")
_UNITS = "Wins per game, with 95% intervals over seeds."
_LUCK = " Effect and own gain have luck subtracted."


def show_comparisons(rows: Sequence[Row], console: Console) -> None:
    _show([{"run": "pooled", **row} for row in rows], ("games", *_ESTIMATES, "run"), console)


def show_verdicts(rows: Sequence[Row], console: Console) -> None:
    verdict = ("p_value", "p_holm", "verdict", *["nominal"] * any(row["nominal"] for row in rows))
    _show(rows, ("games", "effect", *verdict, *_ESTIMATES[1:], "cost_ratio"), console)


def show_study(result: Row, console: Console) -> None:
    leaves = list(dict.fromkeys(row["leaf"] for row in result["rows"]))
    for leaf in leaves:
        console.print(f"Protocol {result['protocol']}, under leaf {leaf}")
        show_verdicts([row for row in result["rows"] if row["leaf"] == leaf], console)
        console.print()
    show_notes([rule_in_words(result["corrected"])], console)
    for shown in study_tables(result, {leaf: leaf for leaf in leaves}):
        console.print()
        show_table(shown, console)
    for warning in result["warnings"]:
        console.print(warning)
    console.print(f"protocol  sha256 {result['protocol_sha256']}\nrun       {result['run']}")


def show_table(shown: Table, console: Console) -> None:
    """One whose first two columns name its rows."""
    show_columns(shown.columns[:2], shown.columns[2:], shown.rows, console)
    show_notes(filter(None, [shown.note]), console)


def show_diagnostics(row: Row, console: Console) -> None:
    cells = flat(row)
    for title, columns in DIAGNOSTICS.items():
        sides = [(each.heading, *map(each.text, each.values(cells))) for each in columns]
        console.print(table((title, "Arm", "Baseline"), sides, {"Arm", "Baseline"}), "")
    summary = f"The arm changed a move in {cells['changed_share']:.1%} of the games."
    if row["cost_ratio"] is not None:
        summary += (
            f" Its decisions cost {row['cost_ratio']:.2f}x the control's leaf evaluations, "
            f"and {row['time_ratio']:.2f}x its time."
        )
    show_notes([summary], console)


def _show(rows: Sequence[Row], keys: Sequence[str], console: Console) -> None:
    several = len({row["lineup"] for row in rows}) > 1
    names, figures = ([ARM, LINEUP], []) if several else ([ARM], [LINEUP])
    show_columns(names, [*figures, *(COLUMNS[key] for key in keys)], [*map(flat, rows)], console)
    adjusted = any(row["effect"] != row["raw_effect"] for row in rows)
    show_notes([_UNITS + _LUCK * adjusted, *caveats(rows)], console)
