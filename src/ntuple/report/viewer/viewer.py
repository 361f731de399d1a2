"""The viewer's list of entries, and what all of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.export import SEAT_NAMES
from ntuple.game.board import PIPS, new_board
from ntuple.game.cards import Dev
from ntuple.game.geometry import EDGE_ENDS, HEX_CENTRE, HEX_CORNERS, VERTEX_POSITION
from ntuple.game.rules import Rules
from ntuple.report.board_style import TERRAIN_COLOURS, TERRAIN_NAMES, harbours
from ntuple.report.viewer.frames import COLUMNS

_EDGE_LENGTH = 100  # in the units of the page's drawing


class Entry(TypedDict):
    title: str
    about: str  # beside the title, once the entry is open
    note: str  # in the list
    lines: list[str]  # of a departure, the arm's move and the control's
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
            "seats": SEAT_NAMES,
            "resources": RESOURCE_NAMES,
            "devs": [card.name.lower().replace("_", " ") for card in Dev],
            "terrain": list(zip(TERRAIN_NAMES, TERRAIN_COLOURS, strict=True)),
            "pips": PIPS.tolist(),
            "hexes": [_point(centre) for centre in HEX_CENTRE],
            "corners": HEX_CORNERS.tolist(),
            "vertices": {vertex: _point(at) for vertex, at in VERTEX_POSITION.items()},
            "edges": EDGE_ENDS,
            "harbours": [
                [_point(shore), _point(outward)]
                for _, _, shore, outward in harbours(new_board(Rules(), 0))
            ],
        }


def _point(at: complex) -> list[float]:
    """On a page, y runs downward."""
    return [round(at.real * _EDGE_LENGTH, 1), round(-at.imag * _EDGE_LENGTH, 1)]
