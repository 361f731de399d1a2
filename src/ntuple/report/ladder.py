"""A ladder, as a table with its notes."""

from collections.abc import Iterator

from rich.console import Console

from ntuple.report.table import INTERVAL, Column, Row, Table
from ntuple.report.terminal import show_columns, show_notes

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


def ladder_table(ladder: Row) -> Table:
    rows = [
        {
            **row,
            "place": place,
            "could_be": "-".join(map(str, sorted({best, worst}))),
            "won": row["wins"] / row["games"],
            "cpu_ms": 1000 * row["cpu_seconds_per_game"],
        }
        for place, (row, best, worst) in enumerate(with_places(ladder), 1)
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


def with_places(ladder: Row) -> Iterator[tuple[Row, int, int]]:
    """Each row, with the best and the worst place that the established orders leave it."""
    names = [row["name"] for row in ladder["rows"]]
    for index, row in enumerate(ladder["rows"]):
        above = sum(names.index(other) < index for other in row["not_separated_from"])
        yield row, index + 1 - above, index + 1 + len(row["not_separated_from"]) - above


def ladder_notes(ladder: Row) -> Iterator[str]:
    rows = ladder["rows"]
    if any(row["rating"]["mean"] is not None for row in rows):
        yield f"Ratings are Elo points above {zero_of(ladder)}, on seeds {ladder['seeds']}."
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


def zero_of(ladder: Row) -> str:
    rated = [row["group"] for row in ladder["rows"] if row["rating"]["mean"] is not None]
    if 0 < len(rated) < len(ladder["rows"]):
        return ladder["anchor"] or f"the weighted mean of group {rated[0]}"
    return ladder["anchor"] or "the entrants' weighted mean"
