"""A leaf's training as curves and as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from ntuple.report.axis import Axis
from ntuple.report.table import INTERVAL, Column, Row, Table

_STRENGTH = Column("win_rate_vs_hand", "Wins against the hand leaf", "{:.1%}", INTERVAL)
_LOSS = Column("cross_entropy", "Cross-entropy", "{:.4f}")


@dataclass(frozen=True)
class Curve:
    title: str
    x_label: str
    x: Axis
    y: Axis
    points: list[tuple[float, ...]]  # x and y, and perhaps the ends of y's interval
    even: float | None  # the win rate of a player as strong as its rivals


def training_curves(rows: Sequence[Row], along: Column, players: int) -> list[Curve]:
    """A curve for each figure that any row has."""
    curves = []
    for column, shape, even in ((_STRENGTH, "{:.0%}", 1 / players), (_LOSS, "{:g}", None)):
        points = [(row[along.key], *column.values(row)) for row in rows if row.get(column.key)]
        if points:
            heights = [height for point in points for height in point[1:]]
            x = Axis.over((row[along.key] for row in rows), "{:.0f}")
            y = Axis.over([*heights, even or heights[0]], shape, margin=0.1)
            curves.append(Curve(column.heading, along.heading, x, y, points, even))
    return curves


def training_table(generations: Sequence[Row]) -> Table:
    """Of all the leaves of a report."""
    several = len({row["leaf"] for row in generations}) > 1
    columns = [
        *[Column("leaf", "Leaf")] * several,
        Column("generation", "Generation", "{}"),
        Column("games", "Games so far", "{:,}"),
        _STRENGTH,
        _LOSS,
        Column("run", "Run"),
    ]
    return Table("training", "Training, by generation", columns, generations)
