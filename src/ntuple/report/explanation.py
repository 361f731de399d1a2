"""What `explain` found, as a page and for the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console

from ntuple.report.html import encode, render
from ntuple.report.table import INTERVAL, Column, Row, Table
from ntuple.report.terminal import show_columns, show_notes
from ntuple.report.viewer.entries import FACETS
from ntuple.report.viewer.viewer import Viewer

_NAMES = (Column("by", "Split", words=lambda row: FACETS[row["by"]]), Column("group", "Group"))
_COLUMNS = (
    Column("departures", "Departures", "{:,}"),
    Column("gain", "Gain in each", "{:+.3f}", INTERVAL),
    Column("part", "Part of the own gain", "{:+.4f}", INTERVAL),
    Column("value_change", "Value change", "{:+.4f}", INTERVAL),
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
        # One long interval, of a rare group, must not flatten all the others.
        ends = sorted(max(-row["gain"]["low"], row["gain"]["high"]) for row in self.splits) or [0]
        reach = min(ends[-1], 3 * ends[len(ends) // 2]) or 1
        values = {"table": table, "reach": reach, "facets": FACETS, "exploratory": EXPLORATORY}
        return encode(render("explain.html", page=self, **values))


def show_splits(result: Row, console: Console) -> None:
    label, games, departures = result["label"], result["games"], result["departures"]
    if not departures:
        console.print(f"{label} made the control's move everywhere in all {games:,} games.\n")
        return
    console.print(f"{label} left its control in {departures:,} of {games:,} games.\n")
    show_columns(_NAMES, _COLUMNS[:3], result["splits"], console)
    notes = [EXPLORATORY]
    if result["shown"] < result["distinct"]:
        notes.append(
            f"The page holds {result['shown']:,} of the {result['distinct']:,} distinct "
            "departures; from_seed and shown choose others. The file holds all."
        )
    console.print()
    show_notes(notes, console)
