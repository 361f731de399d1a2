"""A forest plot: a strip for each comparison's effect and interval, all on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ntuple.report.page_figure import (
    BLUE,
    INK,
    MUTED,
    RULE,
    VERMILION,
    bare_axes,
    drawn_name,
    round_ticks,
)
from ntuple.report.result_tables import COLUMNS
from ntuple.report.table import Row

_WIDTH = 440
# For each estimate: its height in a row, its colour, the face of its dot, its width and dot's size.
_MARKS = (("raw_effect", 0.3, MUTED, "white", 1.2, 6), ("effect", 0.62, BLUE, BLUE, 3, 10))


@dataclass(frozen=True)
class Forest:
    rows: Sequence[Row]
    gain: float | None  # drawn as a second line, beside that at 0

    def groups(self) -> list[list[Row]]:
        """The rows of each leaf and lineup."""
        return [[*rows] for _, rows in groupby(self.rows, lambda row: (row["leaf"], row["lineup"]))]

    def strip(self, row: Row) -> Axes:
        axes = self._on_scale(bare_axes(_WIDTH, 40))
        self._draw(axes, [row])
        return axes

    def scale(self) -> Axes:
        return self._on_scale(bare_axes(_WIDTH, 20, bottom=19))

    def figure(self, rule: str) -> Figure:
        """The whole plot with its names and numbers. `rule` is that of its verdicts, in words."""
        lines = [line for group in self.groups() for line in (None, *group)]  # None: a heading
        figure = Figure(figsize=(3.4, 0.3 * len(lines)))
        axes = self._on_scale(figure.add_axes((0, 0, 1, 1), frame_on=False, axisbelow=True))
        self._draw(axes, lines, size=0.6)
        axes.tick_params(length=0, labelsize=9, grid_color=RULE)
        several = len({row["leaf"] for row in self.rows}) > 1
        write = partial(axes.text, transform=axes.get_yaxis_transform(), va="center", size=9)
        for line, row in enumerate(lines):
            height = len(lines) - line - 0.5
            if row:
                write(-0.03, height, drawn_name(row["label"], 100), ha="right")
                write(1.03, height, COLUMNS["effect"].line(row))
                nominal = ", nominal" if row.get("nominal") else ""
                write(1.55, height, row.get("verdict", "") + nominal)
            elif first := lines[line + 1]:
                heading = ", ".join(map(drawn_name, [first["lineup"], *[first["leaf"]] * several]))
                write(-0.03, height, heading, ha="right", weight="bold")
        gain = f" The dashed line is at {self.gain:+g}." if self.gain else ""
        caption = "Effect (filled) and plain effect (hollow), in wins per game, with 95% intervals."
        axes.set_xlabel(fill(f"{caption}{gain} {rule}", 95), loc="left", ma="left", size=8)
        return figure

    def _draw(self, axes: Axes, rows: Sequence[Row | None], size: float = 1) -> None:
        """From the top down, each row one high."""
        axes.set_ylim(0, len(rows))
        axes.grid(axis="x")
        axes.axvline(0, color=INK, linewidth=1)
        if self.gain:
            axes.axvline(self.gain, color=VERMILION, linestyle="--", linewidth=1.5 * size)
        for floor, row in enumerate(reversed(rows)):
            if row is None:
                continue
            for key, rise, colour, face, width, dot in _MARKS:
                mean, low, high = COLUMNS[key].values(row)
                axes.hlines(floor + rise, low, high, colour, linewidth=width * size)
                axes.plot(mean, floor + rise, "o", color=colour, mfc=face, markersize=dot * size)

    def _on_scale(self, axes: Axes) -> Axes:
        intervals = [row[key] for row in self.rows for key in ("effect", "raw_effect")]
        ends = [0, self.gain or 0, *(each[end] for each in intervals for end in ("low", "high"))]
        room = 0.04 * (max(ends) - min(ends)) or 0.01
        axes.set(xlim=(min(ends) - room, max(ends) + room), yticks=[])
        axes.xaxis.set_major_locator(round_ticks())
        axes.xaxis.set_major_formatter(lambda tick, _: f"{tick:+g}" if round(tick, 9) else "0")
        return axes
