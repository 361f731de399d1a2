"""A ladder, as a table for the terminal and as a plot."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console

from ntuple.report.table import INTERVAL, Column, Row, Table
from ntuple.report.terminal import inert, show_columns, show_notes

_NAMES = (Column("place", "#"), Column("name", "entrant"))
_COLUMNS = (
    Column("rating", "rating (95%)", "{:+.0f}", INTERVAL),
    Column("could_be", "could be #"),
    Column("won", "won", "{:.1%}"),
    Column("cpu_ms", "CPU ms/game", "{:,.2f}"),
    Column("evaluations_per_game", "evaluations/game", "{:,.0f}"),
)
_LABEL_LENGTH = 40


def ladder_table(ladder: Row) -> Table:
    rows = [
        {
            **row,
            "place": place,
            "could_be": "-".join(map(str, sorted({best, worst}))),
            "won": row["wins"] / row["games"],
            "cpu_ms": 1000 * row["cpu_seconds_per_game"],
        }
        for place, (row, best, worst) in enumerate(_with_places(ladder), 1)
    ]
    return Table("ladder", "The ladder", [*_NAMES, *_COLUMNS], rows)


def show_ladder(ladder: Row, console: Console) -> None:
    show_columns(_NAMES, _COLUMNS, ladder_table(ladder).rows, console)
    console.print()
    show_notes(ladder_notes(ladder), console)


def save_ladder(ladder: Row, path: Path) -> None:
    """As PNG or SVG, by the suffix."""
    from matplotlib import rc_context  # slow to import
    from matplotlib.figure import Figure

    from ntuple.report.page_figure import BLUE, MUTED, RULE

    rows = ladder["rows"]
    figure = Figure(figsize=(8, 1.4 + 0.36 * len(rows)), layout="constrained")
    axes = figure.add_subplot(frame_on=False, axisbelow=True)
    places = []
    for place, (row, best, worst) in enumerate(_with_places(ladder)):
        rating = row["rating"]
        axes.hlines(place, rating["low"], rating["high"], BLUE, linewidth=2.5)
        fill = BLUE if best == worst else "white"
        axes.plot(rating["mean"], place, "o", color=BLUE, mfc=fill, markersize=8)
        places.append(f"#{best}" if best == worst else f"#{best} to {worst}")
    axes.set_yticks(range(len(rows)), [_label(row["name"]) for row in rows], parse_math=False)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    beside = axes.secondary_yaxis("right", frame_on=False)
    beside.set_yticks(range(len(rows)), places, color=MUTED)
    for each in (axes, beside):
        each.tick_params(length=0)
    axes.grid(axis="x", color=RULE)
    axes.set_xlabel(
        f"Elo points above {_label(_zero(ladder))}, with 95% intervals; seeds {ladder['seeds']}\n"
        "A hollow point: its place is not established",
        parse_math=False,
    )
    with rc_context({"svg.hashsalt": "ladder"}):
        figure.savefig(path, dpi=150, metadata={"Date": None})


def _with_places(ladder: Row) -> Iterator[tuple[Row, int, int]]:
    """Each row, with the best and the worst place that the established orders leave it."""
    names = [row["name"] for row in ladder["rows"]]
    for index, row in enumerate(ladder["rows"]):
        above = sum(names.index(other) < index for other in row["not_separated_from"])
        yield row, index + 1 - above, index + 1 + len(row["not_separated_from"]) - above


def ladder_notes(ladder: Row) -> Iterator[str]:
    yield f"Ratings are Elo points above {_zero(ladder)}, on seeds {ladder['seeds']}."
    yield "A cost is that of one seat, among copies of itself."
    names = [row["name"] for row in ladder["rows"]]
    for place, row in enumerate(ladder["rows"], 1):
        if below := [name for name in names[place:] if name in row["not_separated_from"]]:
            yield f"Not established: that {row['name']} is above {', '.join(below)}."
        if row["wins"] == 0:
            yield f"{row['name']} won no game, so its true rating may be lower by any amount."
        elif row["wins"] == row["games"]:
            yield f"{row['name']} won every game, so its true rating may be higher by any amount."


def _zero(ladder: Row) -> str:
    return ladder["anchor"] or "the entrants' weighted mean"


def _label(name: str) -> str:
    return inert(name if len(name) <= _LABEL_LENGTH else f"...{name[-_LABEL_LENGTH:]}")
