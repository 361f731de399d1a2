"""What `explain` found, as a page and for the terminal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from rich.console import Console

from ntuple.report.html import encode, render
from ntuple.report.outcomes import signed_interval
from ntuple.report.table import INTERVAL, SIGNED, Column, Row, Table
from ntuple.report.terminal import show_columns, show_notes
from ntuple.report.viewer.entries import FACETS
from ntuple.report.viewer.viewer import Viewer

_NAMES = (Column("by", "Split", words=lambda row: FACETS[row["by"]]), Column("group", "Group"))
_COLUMNS = (
    Column("departures", "Departures", "{:,}"),
    Column("part", "Part of the own gain", "{:+z.4f}", INTERVAL),
    Column("gain", "Gain in each", SIGNED, INTERVAL),
    Column("value_change", "Value change", "{:+z.4f}", INTERVAL),
)
EXPLORATORY = (
    "These splits are exploratory. They were not fixed beforehand, and their 95% intervals are "
    "not corrected for their number, so test what they suggest on fresh seeds."
)
_MEANINGS = (
    "Gain is the arm's wins less the control's in the same seat, with luck subtracted as in the "
    "evaluation. It counts all that the arm did from the departure on. The parts of each split "
    "add up to the own gain. Value change is what the leaf expected of the first move alone."
)
_WHERE = {
    "kind": "By kind of decision, {} lies in the games that parted at {group}",
    "stage": "By stage, {} lies in those that parted {group}",
    "standing": "By standing, {} lies in those where the seat was {group}",
}
_GROUPS = {
    "kind": {
        "opening": "an opening placement",
        "robber": "a move of the robber",
        "card play": "the play of a card",
        "discard": "a discard",
        "offer": "an offer",
        "answer": "the answer to an offer",
        "partner": "the choice of a partner",
        "spending": "a choice of what to buy",
    },
    "stage": {"opening": "in the opening", "middle": "in the middle of the game"},
    "standing": {},
}


class _Scale(NamedTuple):
    """From 0 to round numbers beyond every interval."""

    low: float
    high: float

    @classmethod
    def around(cls, intervals: Sequence[Row]) -> Self:
        ends = [0.0, *(each[end] for each in intervals for end in INTERVAL)]
        step = 10.0 ** math.floor(math.log10(max(map(abs, ends)) or 1))
        return cls(
            min(math.floor(min(ends) / step), -1) * step, max(math.ceil(max(ends) / step), 1) * step
        )

    def place(self, value: float) -> str:
        return f"{8 + 84 * (value - self.low) / (self.high - self.low):.1f}%"

    def ticks(self) -> list[float]:
        """An end that lies too near 0 for its label has none."""
        room = (self.high - self.low) / 4
        return [tick for tick in (self.low, 0.0, self.high) if not 0 < abs(tick) < room]


def _own_gain(splits: Sequence[Row]) -> float:
    return sum(row["part"]["mean"] for row in splits if row["by"] == "kind")


def _largest_parts(splits: Sequence[Row]) -> list[Row]:
    """Of each split, the group that adds most to the arm's loss, or to its gain."""
    extreme = min if _own_gain(splits) < 0 else max
    by_split = ([row for row in splits if row["by"] == by] for by in FACETS)
    return [extreme(rows, key=lambda row: row["part"]["mean"]) for rows in by_split if rows]


def where_it_lies(splits: Sequence[Row]) -> list[str]:
    """A sentence for each split."""
    sentences: list[str] = []
    for row in _largest_parts(splits):
        by, group, part = row["by"], row["group"], row["part"]
        whole = "it" if sentences else f"the {'loss' if _own_gain(splits) < 0 else 'gain'}"
        where = _WHERE[by].format(
            f"the largest part of {whole}", group=_GROUPS[by].get(group, group)
        )
        doubt = ", which may be chance" if part["low"] <= 0 <= part["high"] else ""
        sentences.append(f"{where}: {signed_interval(part)}{doubt}.")
    return sentences


@dataclass(frozen=True)
class Explanation:
    evaluation: Row
    arms: Table
    splits: Sequence[Row]
    viewer: Viewer
    seeds: Sequence[int]  # of the viewer's entries
    distinct: int  # departures, if those in the very same game count once
    identical: bool  # the arm is its control

    @property
    def title(self) -> str:
        return f"What {self.evaluation['label']} changed"

    def html(self) -> bytes:
        table = Table("splits", "Splits", [*_NAMES, *_COLUMNS], self.splits, _MEANINGS)
        values = {
            "table": table,
            "scale": _Scale.around([row["part"] for row in self.splits]),
            "largest": _largest_parts(self.splits),
            "lead": where_it_lies(self.splits),
            "facets": FACETS,
            "exploratory": EXPLORATORY,
        }
        return encode(render("explain.html", page=self, **values))


def show_splits(result: Row, console: Console) -> None:
    label, games, departures = result["label"], result["games"], result["departures"]
    if not departures:
        console.print(f"{label} made the control's move everywhere in all {games:,} games.\n")
        return
    console.print(f"{label} left its control in {departures:,} of {games:,} games.")
    own_gain = f"Its own gain is {_own_gain(result['splits']):+z.3f} wins a game."
    show_notes([own_gain, *where_it_lies(result["splits"])], console)
    console.print()
    show_columns(_NAMES, _COLUMNS[:3], result["splits"], console)
    notes = [EXPLORATORY]
    if result["shown"] < result["distinct"]:
        notes.append(
            f"The page holds {result['shown']:,} of the {result['distinct']:,} distinct "
            "departures; from_seed and shown choose others. The file holds all."
        )
    console.print()
    show_notes(notes, console)
