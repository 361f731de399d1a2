"""What `board.js` needs to draw any position: the island's shape, and names and colours."""

from typing import Any

from ntuple.belief.events import RESOURCE_NAMES
from ntuple.belief.export import SEAT_NAMES
from ntuple.game.board import PIPS, blank_board
from ntuple.game.cards import Dev
from ntuple.game.geometry import EDGE_ENDS, HEX_CENTRE, HEX_CORNERS, VERTEX_POSITION
from ntuple.game.rules import Rules
from ntuple.report.board_style import TERRAIN_COLOURS, TERRAIN_NAMES, harbours

_EDGE_LENGTH = 100  # in the units of the page's drawing


def island() -> dict[str, Any]:
    return {
        "seats": SEAT_NAMES,
        "resources": RESOURCE_NAMES,
        "devs": [card.name.lower() for card in Dev],
        "colours": dict(zip(TERRAIN_NAMES, TERRAIN_COLOURS, strict=True)),
        "pips": PIPS.tolist(),
        "hexes": [_point(centre) for centre in HEX_CENTRE],
        "corners": HEX_CORNERS.tolist(),
        "vertices": {vertex: _point(at) for vertex, at in VERTEX_POSITION.items()},
        "edges": EDGE_ENDS,
        "harbours": [
            [_point(shore), _point(outward)]
            for _, _, shore, outward in harbours(blank_board(Rules()))
        ],
    }


def _point(at: complex) -> list[float]:
    """On a page, y runs downward."""
    return [round(at.real * _EDGE_LENGTH, 1), round(-at.imag * _EDGE_LENGTH, 1)]
