"""A board, and the pieces on it, drawn with Matplotlib."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, PathPatch, Polygon
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ntuple.belief.export import SEAT_NAMES
from ntuple.game.board import GENERIC, PIPS, Board
from ntuple.game.geometry import (
    EDGE_ENDS,
    HEX_CENTRE,
    HEX_CORNERS,
    VERTEX_POSITION,
    VERTEX_SLOTS,
)
from ntuple.game.state import State
from ntuple.report.board_style import RED_TOKEN, TERRAIN_COLOURS, TERRAIN_NAMES, harbours, is_red

SEAT_COLOURS = ("#d62728", "#1f5fd6", "#ffffff", "#ff8c00")
"""Red, blue, white and orange, as the seats are named in exported logs."""
_INK, _SEA, _PAPER = "#222222", "#d3e8f4", "#fdf8ec"
_SEAT_INKS = (_PAPER, _PAPER, _INK, _INK)
_SETTLEMENT = [-0.16 - 0.15j, 0.16 - 0.15j, 0.16 + 0.07j, 0.22j, -0.16 + 0.07j]
_CITY = [-0.25 - 0.19j, 0.25 - 0.19j, 0.25 + 0.04j, 0.04j, 0.18j, -0.125 + 0.32j, -0.25 + 0.18j]


def draw_board(axes: Axes, board: Board, state: State | None = None) -> None:
    """With a state, also its pieces and the robber. Everything scales with the axes."""
    axes.set(xlim=(-5.6, 5.6), ylim=(-5.0, 5.0), aspect="equal", xticks=[], yticks=[])
    axes.set_facecolor(_SEA)
    axes.spines[:].set_visible(False)
    for kind, label, shore, outward in harbours(board):
        centre = shore + 0.68 * outward
        for side in (0.5j, -0.5j):
            _bar(axes, shore + side * outward, centre, 0.03, "#7a5c3a", edge="none")
        _disc(axes, centre, 0.42, _PAPER if kind == GENERIC else TERRAIN_COLOURS[kind])
        rate, _, resource = label.partition(" ")
        _write(axes, centre + (0.13j if resource else 0), rate, 0.25, bold=True)
        if resource:
            _write(axes, centre - 0.13j, resource, 0.21)
    for tile, centre in enumerate(HEX_CENTRE):
        terrain, token = board.terrain[tile], int(board.token[tile])
        corners = [VERTEX_POSITION[corner] for corner in HEX_CORNERS[tile]]
        _shape(axes, corners, TERRAIN_COLOURS[terrain], edge=_PAPER)
        _write(axes, centre + 0.56j, TERRAIN_NAMES[terrain], 0.21)
        if token:
            ink = RED_TOKEN if is_red(token) else _INK
            _disc(axes, centre, 0.37, _PAPER)
            _write(axes, centre + 0.06j, str(token), 0.34, ink, bold=True)
            _write(axes, centre - 0.18j, "•" * PIPS[token], 0.16, ink)
    if state is not None:
        _draw_pieces(axes, state)


def save_board(board: Board, title: str, path: Path) -> None:
    """The file's suffix picks its format."""
    figure = Figure(figsize=(7, 6.6), layout="constrained")
    axes = figure.add_subplot(title=title)
    draw_board(axes, board)
    figure.savefig(path, dpi=150)


def position_svg(board: Board, state: State, title: str, lines: Sequence[str]) -> str:
    """With the numbers by which actions name the hexes and the free vertices."""
    figure, written = Figure(figsize=(6.4, 7), layout="constrained"), io.StringIO()
    axes = figure.add_subplot(title=title)
    draw_board(axes, board, state)
    axes.set_xlabel("\n".join(lines), loc="left", multialignment="left")
    for tile, centre in enumerate(HEX_CENTRE):
        _write(axes, centre + 0.58, f"#{tile}", 0.17)
    for vertex, position in VERTEX_POSITION.items():
        if not int(state["occupied"]) >> vertex & 1:
            _disc(axes, position, 0.15, _PAPER)
            _write(axes, position, str(vertex), 0.18)
    figure.savefig(written, format="svg", metadata={"Date": None})
    return written.getvalue()


def _draw_pieces(axes: Axes, state: State) -> None:
    _disc(axes, HEX_CENTRE[state["robber"]] - 0.6j, 0.19, _INK)
    for seat, colour in enumerate(SEAT_COLOURS):
        for edge, ends in EDGE_ENDS.items():
            direction, bit = divmod(edge, VERTEX_SLOTS)
            if int(state["roads"][seat, direction]) >> bit & 1:
                start, end = (VERTEX_POSITION[vertex] for vertex in ends)
                inset = 0.12 * (end - start)
                _bar(axes, start + inset, end - inset, 0.085, colour)
                initial = SEAT_NAMES[seat][0].upper()
                _write(axes, (start + end) / 2, initial, 0.17, _SEAT_INKS[seat], bold=True)
    for seat, colour in enumerate(SEAT_COLOURS):
        initial = SEAT_NAMES[seat][0].upper()  # for a reader who cannot tell the colours apart
        for field, outline in (("settlements", _SETTLEMENT), ("cities", _CITY)):
            for vertex, position in VERTEX_POSITION.items():
                if int(state[field][seat]) >> vertex & 1:
                    _shape(axes, [position + corner for corner in outline], colour)
                    _write(axes, position - 0.03j, initial, 0.25, _SEAT_INKS[seat], bold=True)


def _shape(axes: Axes, corners: list[complex], colour: str, edge: str = _INK) -> None:
    points = [(corner.real, corner.imag) for corner in corners]
    axes.add_patch(Polygon(points, facecolor=colour, edgecolor=edge, linewidth=0.8))


def _bar(
    axes: Axes, start: complex, end: complex, half_width: float, colour: str, edge: str = _INK
) -> None:
    across = 1j * half_width * (end - start) / abs(end - start)
    _shape(axes, [start + across, end + across, end - across, start - across], colour, edge)


def _disc(axes: Axes, centre: complex, radius: float, colour: str) -> None:
    position = (centre.real, centre.imag)
    axes.add_patch(Circle(position, radius, facecolor=colour, edgecolor=_INK, linewidth=0.5))


def _write(
    axes: Axes, centre: complex, text: str, size: float, colour: str = _INK, bold: bool = False
) -> None:
    """As outlines, since ordinary text would keep its size in points on small axes."""
    font = FontProperties(weight="bold" if bold else "normal")
    outline = TextPath((0, 0), text, size=size, prop=font)
    across = np.asarray(outline.vertices)[outline.codes != TextPath.CLOSEPOLY, 0]
    middle = (across.min() + across.max()) / 2
    shift = Affine2D().translate(centre.real - middle, centre.imag - 0.36 * size)
    # Not `add_patch`, which would measure every curve to update limits that are fixed.
    axes.add_artist(PathPatch(shift.transform_path(outline), facecolor=colour, linewidth=0))
