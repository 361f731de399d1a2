"""Matplotlib figures as elements of a page. Names stay outside them, in the page's own text."""

import hashlib
import io
import re
from typing import cast

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# The colours of page.css.
INK, MUTED, RULE, WASH = "#1c2430", "#586272", "#dde2e9", "#f4f6f9"
BLUE, PALE_BLUE, VERMILION = "#0067a5", "#cfe3f2", "#b84a00"
TOOLTIP = "tooltip:"
"""An artist whose `gid` starts with this shows the rest of it under the pointer."""
_POINTS_PER_INCH = 72


def bare_axes(
    width: float, height: float, left: float = 0, bottom: float = 0, top: float = 0
) -> Axes:
    """Axes without a frame, on a figure of their own with these margins.

    Sizes are in points, each of which is about a pixel of the page.
    """
    figure = Figure(figsize=(width / _POINTS_PER_INCH, height / _POINTS_PER_INCH), frameon=False)
    place = (left / width, bottom / height, 1 - left / width, 1 - (bottom + top) / height)
    axes = figure.add_axes(place, frame_on=False, axisbelow=True)
    axes.tick_params(left=False, bottom=False, labelbottom=bottom > 0, labelleft=left > 0)
    axes.tick_params(length=0, labelsize=11, labelcolor=MUTED, grid_color=RULE)
    return axes


def round_ticks(integer: bool = False) -> MaxNLocator:
    return MaxNLocator(6, steps=[1, 2, 5, 10], integer=integer, min_n_ticks=1)


def inline_svg(axes: Axes) -> str:
    """The same figure always gives the same text, which refers to nothing outside itself."""
    figure, written = cast(Figure, axes.figure), io.StringIO()
    with rc_context({"svg.hashsalt": "page", "svg.fonttype": "none"}):
        figure.savefig(written, format="svg")
    svg = " ".join(written.getvalue().split())
    svg = re.sub(r"<(metadata|style|clipPath).*?</\1>", "", svg[svg.index("<svg") :])
    svg = re.sub(r' (xmlns[:\w]*|clip-path)="[^"]*"|font-family: [^;"]*;?', "", svg)
    svg = re.sub(f'<g id="{TOOLTIP}([^"]*)">', r"<g><title>\1</title>", svg)
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)
    svg = re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d)\d+", r"\1", path[0]), svg)
    own = hashlib.sha256(svg.encode()).hexdigest()[:6]  # a page's figures share its ids
    return re.sub(r' id="|href="#', rf"\g<0>{own}", svg)
