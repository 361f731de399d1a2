"""All that a feature of your own imports. See docs/features.md.

A feature is a plain function, which ntuple compiles:

    def feature(view: SeatView) -> int: ...
"""

from ntuple.game.board import DESERT, GENERIC
from ntuple.game.state import NOBODY
from ntuple.leaves.features.seat_view import (
    KNIGHT,
    MONOPOLY,
    POINT,
    ROAD_BUILDING,
    TILES,
    YEAR_OF_PLENTY,
    SeatView,
)
from ntuple.leaves.features.view import BRICK, FAR, NO_HARBOUR, ORE, SHEEP, WHEAT, WOOD

__all__ = [
    "BRICK",
    "DESERT",
    "FAR",
    "GENERIC",
    "KNIGHT",
    "MONOPOLY",
    "NOBODY",
    "NO_HARBOUR",
    "ORE",
    "POINT",
    "ROAD_BUILDING",
    "SHEEP",
    "TILES",
    "WHEAT",
    "WOOD",
    "YEAR_OF_PLENTY",
    "SeatView",
]
