"""A ladder as a plot."""

import io

from matplotlib import rc_context
from matplotlib.figure import Figure

from ntuple.report.ladder import with_places, zero_of
from ntuple.report.page_figure import BLUE, MUTED, RULE, drawn_name
from ntuple.report.table import Row


def ladder_figure(ladder: Row) -> Figure:
    rows = ladder["rows"]
    figure = Figure(figsize=(8, 1.4 + 0.36 * len(rows)), layout="constrained")
    axes = figure.add_subplot(frame_on=False, axisbelow=True)
    places = []
    for place, (row, best, worst) in enumerate(with_places(ladder)):
        rating = row["rating"]
        if rating["mean"] is None:
            words = f"group {row['group']}: no bound on its rating"
            across = axes.get_yaxis_transform()
            axes.text(0.5, place, words, transform=across, color=MUTED, ha="center", va="center")
        else:
            axes.hlines(place, rating["low"], rating["high"], BLUE, linewidth=2.5)
            fill = BLUE if best == worst else "white"
            axes.plot(rating["mean"], place, "o", color=BLUE, mfc=fill, markersize=8)
        places.append(f"#{best}" if best == worst else f"#{best} to {worst}")
    axes.set_yticks(range(len(rows)), [drawn_name(row["name"]) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    beside = axes.secondary_yaxis("right", frame_on=False)
    beside.set_yticks(range(len(rows)), places, color=MUTED)
    for each in (axes, beside):
        each.tick_params(length=0)
    axes.grid(axis="x", color=RULE)
    zero = drawn_name(zero_of(ladder))
    axes.set_xlabel(
        f"Elo points above {zero}, with 95% intervals; seeds {ladder['seeds']}\n"
        "A hollow point: its place is not established"
    )
    return figure


def ladder_picture(ladder: Row, kind: str = "png") -> bytes:
    written = io.BytesIO()
    with rc_context({"svg.hashsalt": "ladder"}):
        ladder_figure(ladder).savefig(written, format=kind, dpi=150, metadata={"Date": None})
    return written.getvalue()
