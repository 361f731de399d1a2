"""The viewer's list of entries, and what all of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from ntuple.report.viewer.frames import COLUMNS


class Entry(TypedDict):
    number: int  # of a game, or a departure's seed
    title: str
    about: str  # beside the title, once the entry is open
    note: str  # in the list
    lines: list[str]  # of a departure, the arm's move and the control's
    moves: list[str]  # in full, to search
    facets: dict[str, str]  # to filter by
    orders: dict[str, float]  # to sort by
    pack: str


@dataclass(frozen=True)
class Viewer:
    entries: Sequence[Entry]
    noun: str  # what an entry is
    leaf: str | None  # the name of the leaf that gives the win chances

    def data(self) -> dict[str, Any]:
        return {
            "entries": list(self.entries),
            "noun": self.noun,
            "leaf": self.leaf,
            "columns": COLUMNS,
        }
