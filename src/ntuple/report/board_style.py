"""The names and colours of a board's parts, and where a harbour's label goes."""

from collections.abc import Iterator

from ntuple.belief.events import RESOURCE_NAMES
from ntuple.game.board import GENERIC, PIPS, Board
from ntuple.game.geometry import HEX_CENTRE
from ntuple.game.symmetry import HARBOUR_POSITIONS

TERRAIN_NAMES = [*RESOURCE_NAMES, "desert"]
TERRAIN_COLOURS = ["#5a9e5f", "#d9825b", "#b9dc7c", "#f2cf5b", "#a3aab5", "#e9ddbb"]
RED_TOKEN = "#b3141c"


def is_red(token: int) -> bool:
    """Whether it is a 6 or an 8."""
    return bool(PIPS[token] == PIPS[6])


def harbours(board: Board) -> Iterator[tuple[int, str, complex, complex]]:
    """Each harbour's kind and label, the middle of its edge, and a unit step out to sea."""
    for kind, shore in zip(board.harbour, HARBOUR_POSITIONS, strict=True):
        outward = shore - min(HEX_CENTRE, key=lambda centre: abs(centre - shore))
        label = "3:1" if kind == GENERIC else f"2:1 {RESOURCE_NAMES[kind]}"
        yield int(kind), label, shore, outward / abs(outward)
