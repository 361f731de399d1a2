"""A forest plot: each comparison's effect and interval, on one axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ntuple.report.axis import Axis
from ntuple.report.table import Row


@dataclass(frozen=True)
class Forest:
    axis: Axis
    gain: float | None  # drawn as a second line, beside that at 0
    groups: list[tuple[str, str, list[Row]]]  # a leaf, a lineup, and their rows


def forest(rows: Sequence[Row], gain: float | None) -> Forest:
    ends = [
        row[key][end] for row in rows for key in ("effect", "raw_effect") for end in ("low", "high")
    ]
    groups = groupby(rows, lambda row: (row["leaf"], row["lineup"]))
    return Forest(
        Axis.over([*ends, 0.0, gain or 0.0], "{:+g}"),
        gain,
        [(leaf, lineup, list(members)) for (leaf, lineup), members in groups],
    )
