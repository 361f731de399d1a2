"""Moves as a Catan player says them, such as "move the robber to wheat 6 and rob blue"."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ntuple.game.actions import Action as Code
from ntuple.game.actions import without_outcome
from ntuple.game.board import PIPS, Board
from ntuple.game.cards import Resource
from ntuple.game.geometry import HEX_CORNERS, VERTICES
from ntuple.game.named_actions import Action

_TERRAIN = [*(resource.name.lower() for resource in Resource), "desert"]
_HEXES_AT = {
    vertex: [tile for tile, corners in enumerate(HEX_CORNERS.tolist()) if vertex in corners]
    for vertex in VERTICES
}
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

named = lru_cache(maxsize=1 << 14)(Action.from_code)


class MoveWords:
    """For one board. No outcome of chance is told, and no place's number unless `numbered`."""

    def __init__(self, board: Board, seats: Sequence[str]) -> None:
        self._seats, self._tokens = seats, board["token"].tolist()
        self._hexes = [
            f"{_TERRAIN[terrain]} {token}" if token else "the desert"
            for terrain, token in zip(board["terrain"].tolist(), self._tokens, strict=True)
        ]

    def __call__(self, move: Code, numbered: bool = False) -> str:
        """With the numbers, which are those of `Action`, different actions never read alike."""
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
        return ", ".join(self._hexes[tile] for tile in tiles)

    def _edge(self, one_end: int, other_end: int) -> str:
        sides = [self._hexes[tile] for tile in _HEXES_AT[one_end] if tile in _HEXES_AT[other_end]]
        return f"between {' and '.join(sides)}" if sides[1:] else f"on the coast of {sides[0]}"


@lru_cache(maxsize=1 << 10)
def _cards(names: tuple[str, ...]) -> str:
    return " and ".join(f"{number} {name}" for name, number in Counter(names).items())
