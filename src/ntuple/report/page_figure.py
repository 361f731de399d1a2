"""Matplotlib figures as elements of a page, whose own text has the names, and as files of PDF."""

import hashlib
import io
import re
from typing import cast

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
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


def drawn_name(name: str, longest: int = 40) -> str:
    """A user's text for a figure: cut short, no formula, and spelt out where the font lacks it."""
    font = get_font(findfont(FontProperties()))
    short = name if len(name) <= longest else f"...{name[-longest:]}"
    spelt = (each if font.get_char_index(ord(each)) else ascii(each)[1:-1] for each in short)
    return "".join(spelt).replace("$", r"\$")


def pdf(figure: Figure) -> bytes:
    """The same figure always gives the same bytes. Its font is TrueType, as publishers ask."""
    written = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(written, format="pdf", bbox_inches="tight", metadata={"CreationDate": None})
    return written.getvalue()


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
