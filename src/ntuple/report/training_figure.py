"""A leaf's training as curves and as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ntuple.report.page_figure import (
    BLUE,
    INK,
    MUTED,
    PALE_BLUE,
    bare_axes,
    drawn_name,
    round_ticks,
)
from ntuple.report.table import INTERVAL, Column, Row, Table

_STRENGTH = Column("win_rate_vs_hand", "Wins against the hand leaf", "{:.1%}", INTERVAL)
_LOSS = Column("cross_entropy", "Cross-entropy", "{:.4f}")
_HELD_OUT = Column("validation_loss", "Held-out loss", "{:.4f}")
_MAX_DOTS = 40


@dataclass(frozen=True)
class Curve:
    name: str  # of its file
    title: str
    x_label: str
    shape: str  # formats a tick of the height
    points: list[tuple[float, ...]]  # x and y, and perhaps the ends of y's interval
    even: float | None  # the win rate of a player as strong as its rivals

    def plot(self) -> Axes:
        axes = bare_axes(440, 210, left=46, bottom=38, top=4)
        along, height, *ends = zip(*self.points, strict=True)
        if ends:
            # A band of one point has no area, and shows as its edge.
            low, high = ends
            axes.fill_between(along, low, high, color=PALE_BLUE, linewidth=1 if along[1:] else 6)
        axes.plot(along, height, "o-" if len(along) <= _MAX_DOTS else "-", color=BLUE, markersize=4)
        if self.even:
            axes.axhline(self.even, color=MUTED, linestyle=":", linewidth=1)
            place = axes.get_yaxis_transform()
            axes.text(1, self.even, "even", transform=place, ha="right", va="bottom", color=MUTED)
        axes.plot([0, 1], [0, 0], transform=axes.transAxes, color=INK, linewidth=1)
        axes.set_xlabel(self.x_label.lower(), color=MUTED, size=11)
        axes.xaxis.set(major_locator=round_ticks(integer=True), major_formatter="{x:.0f}")
        axes.yaxis.set(major_locator=round_ticks(), major_formatter=self.shape)
        axes.margins(y=0.1)
        axes.grid(axis="y")
        return axes

    def figure(self, leaf: str) -> Figure:
        axes = self.plot()
        axes.set_title(f"{self.title}: {drawn_name(leaf)}", size=11)
        return cast(Figure, axes.figure)


def training_curves(rows: Sequence[Row], along: Column, players: int) -> list[Curve]:
    """A curve for each figure that any row has."""
    curves = []
    losses = [(column, "{x:g}", None) for column in (_LOSS, _HELD_OUT)]
    for column, shape, even in ((_STRENGTH, "{x:.0%}", 1 / players), *losses):
        points = [(row[along.key], *column.values(row)) for row in rows if row.get(column.key)]
        if points:
            curves.append(Curve(column.key, column.heading, along.heading, shape, points, even))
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
        *[_HELD_OUT] * any(row.get(_HELD_OUT.key) for row in generations),
        Column("run", "Run"),
    ]
    return Table("training", "Training, by generation", columns, generations)
