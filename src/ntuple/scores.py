"""All that a robber or road score of your own imports. See docs/extending.md.

A score is a plain function, which ntuple compiles:

    def robber_score(view: RobberView, tile: int, victim: int, usual: float) -> float: ...
    def road_score(view: View, near: int, far: int, usual: float) -> float: ...
"""

from ntuple.game.board import DESERT, GENERIC
from ntuple.game.state import NOBODY
from ntuple.leaves.features.view import BRICK, FAR, NO_HARBOUR, ORE, SHEEP, WHEAT, WOOD, View
from ntuple.players.own_scores import RobberView

__all__ = [
    "BRICK",
    "DESERT",
    "FAR",
    "GENERIC",
    "NOBODY",
    "NO_HARBOUR",
    "ORE",
    "SHEEP",
    "WHEAT",
    "WOOD",
    "RobberView",
    "View",
]
