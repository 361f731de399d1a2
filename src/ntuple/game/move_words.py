"""Moves as a Catan player says them, such as "move the robber to wheat 6 and rob blue"."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ntuple.game.action_codes import named
from ntuple.game.actions import Action as Code
from ntuple.game.actions import without_outcome
from ntuple.game.board import PIPS, Board
from ntuple.game.cards import Resource
from ntuple.game.geometry import HEX_CENTRE, HEX_CORNERS, VERTEX_POSITION, VERTICES

_TERRAIN = [*(resource.name.lower() for resource in Resource), "desert"]
_HEXES_AT = {
    vertex: [tile for tile, corners in enumerate(HEX_CORNERS.tolist()) if vertex in corners]
    for vertex in VERTICES
}
_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)
_PLACELESS = {
    "roll": "roll",
    "year_of_plenty": "play Year of Plenty for {take}",
    "monopoly": "play Monopoly on {0}",
    "discard": "discard {give}",
    "bank_trade": "trade {give} to the bank for {take}",
    "offer": "offer {give} for {take}",
    "counter": "counter with {give} for {take}",
    "end_turn": "end the turn",
    "buy_dev": "buy a development card",
    "knight": "play a knight",
    "road_building": "play Road Building",
    "accept": "accept the offer",
    "decline": "decline the offer",
    "withdraw": "withdraw the offer",
}


class MoveWords:
    """For one board, on which no two places have one name. No outcome of chance is told."""

    def __init__(self, board: Board, seats: Sequence[str]) -> None:
        self._seats, self._tokens = seats, board["token"].tolist()
        names = [
            f"{_TERRAIN[terrain]} {token}" if token else "the desert"
            for terrain, token in zip(board["terrain"].tolist(), self._tokens, strict=True)
        ]
        self._hexes = names.copy()
        for tile, name in enumerate(names):
            if twins := [other for other, its in enumerate(names) if its == name and other != tile]:
                away = HEX_CENTRE[tile] - HEX_CENTRE[twins[0]]
                self._hexes[tile] = f"the {_bearing(away, points=4)}ern {name}"

    def __call__(self, move: Code, numbered: bool = False) -> str:
        """`numbered` adds the place's numbers, which are those of `Action`."""
        action = named(without_outcome(move))
        if action.vertex is not None:
            words = f"build a {action.kind} on {self._site(action.vertex)}"
            place = f"vertex {action.vertex}"
        elif action.ends is not None:
            words = f"build a road {self._edge(*action.ends)}"
            place = "vertices {} and {}".format(*action.ends)
        elif action.tile is not None:
            robbery = "" if action.seat is None else f" and rob {self._seats[action.seat]}"
            words = f"move the robber to {self._hexes[action.tile]}{robbery}"
            place = f"hex {action.tile}"
        elif action.seat is not None:
            return f"trade with {self._seats[action.seat]}"
        else:
            cards = {"give": _cards(action.give), "take": _cards(action.take)}
            return _PLACELESS[action.kind].format(*action.take, **cards)
        return f"{words} ({place})" if numbered else words

    def _site(self, vertex: int) -> str:
        tiles = sorted(_HEXES_AT[vertex], key=lambda tile: -PIPS[self._tokens[tile]])
        if len(tiles) > 1:
            return ", ".join(self._hexes[tile] for tile in tiles)
        tip = _bearing(VERTEX_POSITION[vertex] - HEX_CENTRE[tiles[0]])
        return f"the {tip} tip of {self._hexes[tiles[0]]}"

    def _edge(self, one_end: int, other_end: int) -> str:
        tiles = [tile for tile in _HEXES_AT[one_end] if tile in _HEXES_AT[other_end]]
        if len(tiles) > 1:
            return f"between {' and '.join(self._hexes[tile] for tile in tiles)}"
        middle = (VERTEX_POSITION[one_end] + VERTEX_POSITION[other_end]) / 2
        return f"on the {_bearing(middle - HEX_CENTRE[tiles[0]])} coast of {self._hexes[tiles[0]]}"


def _bearing(step: complex, points: int = len(_COMPASS)) -> str:
    """The nearest of so many points of the compass."""
    nearest = round(cmath.phase(step) / math.tau * points) % points
    return _COMPASS[nearest * len(_COMPASS) // points]


@lru_cache(maxsize=1 << 10)
def _cards(names: tuple[str, ...]) -> str:
    return " and ".join(f"{number} {name}" for name, number in Counter(names).items())
