"""A ladder, as a table for the terminal and as a plot."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console

from ntuple.report.table import INTERVAL, Column, Row, Table
from ntuple.report.terminal import inert, show_columns, show_notes

_NAMES = (Column("place", "#"), Column("name", "entrant"))
_RATING = Column("rating", "rating (95%)", "{:+z.0f}", INTERVAL)
_GROUP = Column("group", "group", "{}")
_IN_GROUP = Column("rating_in_group", "in its group", "{:+z.0f}", INTERVAL)
_RECORD = (Column("could_be", "could be #"), Column("won", "won", "{:.1%}"))
_CAPPED = Column("capped", "capped", "{:,}")
_COSTS = (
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
    columns = [*_NAMES, _RATING]
    if len(_groups(ladder)) > 1:
        columns.append(_GROUP)
    if any(row["rating_in_group"] != row["rating"] for row in rows):
        columns.append(_IN_GROUP)
    columns += _RECORD
    if any(row["capped"] for row in rows):
        columns.append(_CAPPED)
    return Table("ladder", "The ladder", [*columns, *_COSTS], rows)


def show_ladder(ladder: Row, console: Console) -> None:
    table = ladder_table(ladder)
    show_columns(_NAMES, table.columns[len(_NAMES) :], table.rows, console)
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
        if rating["mean"] is None:
            words = f"group {row['group']}: no bound on its rating"
            across = axes.get_yaxis_transform()
            axes.text(0.5, place, words, transform=across, color=MUTED, ha="center", va="center")
        else:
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
    rows = ladder["rows"]
    if any(row["rating"]["mean"] is not None for row in rows):
        yield f"Ratings are Elo points above {_zero(ladder)}, on seeds {ladder['seeds']}."
    else:
        yield f"The games of seeds {ladder['seeds']} give no entrant a rating."
    yield "A cost is that of one seat, among copies of itself."
    if capped := sum(duel["capped"] for duel in ladder["duels"]):
        games = sum(row["games"] for row in rows) // 2
        yield f"{capped:,} of {games:,} games reached the turn cap, and count for neither side."
    if len(groups := _groups(ladder)) > 1:
        listed = "; ".join(f"{number}: {', '.join(names)}" for number, names in groups.items())
        yield (
            f"The entrants fall into groups ({listed}). None won a game against an earlier group, "
            "so the gaps between groups have no bound."
        )
    names = [row["name"] for row in rows]
    for place, row in enumerate(rows, 1):
        if below := [name for name in names[place:] if name in row["not_separated_from"]]:
            yield f"Not established: that {row['name']} is above {', '.join(below)}."
        if row["capped"] == row["games"]:
            yield f"No game of {row['name']} was decided."
        elif row["wins"] == 0:
            yield f"{row['name']} won no game."


def _groups(ladder: Row) -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for row in sorted(ladder["rows"], key=lambda row: row["group"]):
        groups.setdefault(row["group"], []).append(row["name"])
    return groups


def _zero(ladder: Row) -> str:
    rated = [row["group"] for row in ladder["rows"] if row["rating"]["mean"] is not None]
    if 0 < len(rated) < len(ladder["rows"]):
        return ladder["anchor"] or f"the weighted mean of group {rated[0]}"
    return ladder["anchor"] or "the entrants' weighted mean"


def _label(name: str) -> str:
    return inert(name if len(name) <= _LABEL_LENGTH else f"...{name[-_LABEL_LENGTH:]}")
