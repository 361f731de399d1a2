"""A forest plot: a strip for each comparison's effect and interval, all on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from matplotlib.axes import Axes

from ntuple.report.page_figure import BLUE, INK, MUTED, VERMILION, bare_axes, round_ticks
from ntuple.report.table import Row

_WIDTH = 440


@dataclass(frozen=True)
class Forest:
    rows: Sequence[Row]
    gain: float | None  # drawn as a second line, beside that at 0

    def groups(self) -> list[list[Row]]:
        """The rows of each leaf and lineup."""
        return [[*rows] for _, rows in groupby(self.rows, lambda row: (row["leaf"], row["lineup"]))]

    def strip(self, row: Row) -> Axes:
        axes = self._on_scale(bare_axes(_WIDTH, 40))
        axes.grid(axis="x")
        axes.axvline(0, color=INK, linewidth=1)
        if self.gain:
            axes.axvline(self.gain, color=VERMILION, linestyle="--")
        for key, height, colour, fill, width, size in (
            ("raw_effect", 0.3, MUTED, "white", 1.2, 6),
            ("effect", 0.62, BLUE, BLUE, 3, 10),
        ):
            axes.hlines(height, row[key]["low"], row[key]["high"], colour, linewidth=width)
            axes.plot(row[key]["mean"], height, "o", color=colour, mfc=fill, markersize=size)
        return axes

    def scale(self) -> Axes:
        axes = self._on_scale(bare_axes(_WIDTH, 20, bottom=19))
        axes.xaxis.set_major_formatter(lambda tick, _: f"{tick:+g}" if round(tick, 9) else "0")
        return axes

    def _on_scale(self, axes: Axes) -> Axes:
        intervals = [row[key] for row in self.rows for key in ("effect", "raw_effect")]
        ends = [0, self.gain or 0, *(each[end] for each in intervals for end in ("low", "high"))]
        room = 0.04 * (max(ends) - min(ends)) or 0.01
        axes.set(xlim=(min(ends) - room, max(ends) + room), ylim=(0, 1), yticks=[])
        axes.xaxis.set_major_locator(round_ticks())
        return axes
