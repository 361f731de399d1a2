"""A board drawn with characters."""

import math

from rich.text import Text

from ntuple.game.board import Board
from ntuple.game.geometry import EDGE_ENDS, HEX_CENTRE, VERTEX_POSITION
from ntuple.report.board_style import RED_TOKEN, TERRAIN_COLOURS, TERRAIN_NAMES, harbours, is_red

_COLUMNS, _ROWS = 64, 27
# Per edge length, so that a hex is 8 columns wide and rows of hexes are 4 lines apart.
_ACROSS, _DOWN = 8 / math.sqrt(3), 8 / 3
_HARBOUR = "bold cyan"


def board_text(board: Board) -> Text:
    cells = [[(" ", "")] * _COLUMNS for _ in range(_ROWS)]

    def write(point: complex, text: str, style: str = "", down: int = 0) -> None:
        column = round(_COLUMNS / 2 + point.real * _ACROSS) - len(text) // 2
        row = round(_ROWS // 2 - point.imag * _DOWN) + down
        cells[row][column : column + len(text)] = [(char, style) for char in text]

    for ends in EDGE_ENDS.values():
        left, right = sorted((VERTEX_POSITION[end] for end in ends), key=lambda point: point.real)
        upright = math.isclose(left.real, right.real, abs_tol=1e-9)
        stroke = "|" if upright else "/" if right.imag > left.imag else "\\"
        write((left + right) / 2, stroke, "dim")
    for position in VERTEX_POSITION.values():
        write(position, ".", "dim")
    for tile, centre in enumerate(HEX_CENTRE):
        terrain, token = board.terrain[tile], int(board.token[tile])
        write(centre, f"{TERRAIN_NAMES[terrain]:^5}", f"black on {TERRAIN_COLOURS[terrain]}")
        if token:
            write(centre, str(token), f"bold {RED_TOKEN}" if is_red(token) else "bold", down=1)
    for _, label, shore, outward in harbours(board):
        for side in (0.5j, -0.5j):
            write(shore + side * outward, "@", _HARBOUR)
        sideways = math.copysign(len(label) / 2 / _ACROSS, outward.real)
        write(shore + 0.45 * outward + sideways, label, _HARBOUR)

    lines = [Text.assemble(*row) for row in cells if any(char != " " for char, _ in row)]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)
