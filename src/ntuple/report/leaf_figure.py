"""A picture of what a leaf learned: its calibration, and heat maps of its tables."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ntuple.training.inspection import CalibrationBin, HeatMap

_COLUMNS = 3


def save_leaf_figure(bins: Sequence[CalibrationBin], maps: Sequence[HeatMap], path: Path) -> None:
    """The file's suffix picks its format."""
    from matplotlib.figure import Figure  # slow to import

    panels = 1 + len(maps)
    rows, columns = math.ceil(panels / _COLUMNS), min(panels, _COLUMNS)
    figure = Figure(figsize=(5 * columns, 4.2 * rows), layout="constrained")
    _draw_calibration(figure.add_subplot(rows, columns, 1), bins)
    for place, heat in enumerate(maps, 2):
        _draw_heat_map(figure.add_subplot(rows, columns, place), heat)
    figure.savefig(path, dpi=110)


def _draw_calibration(axes: Any, bins: Sequence[CalibrationBin]) -> None:
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    predicted, won, margin = np.array([(b.predicted, b.won, b.margin) for b in bins]).T
    axes.errorbar(predicted, won, margin, marker="o", linestyle="none")
    axes.set(title="Calibration, with 95% intervals", xlabel="predicted chance", ylabel="share won")


def _draw_heat_map(axes: Any, heat: HeatMap) -> None:
    values = np.array(heat.values, dtype=float)
    limit = max(float(np.nanmax(np.abs(values))), 1e-3)
    image = axes.imshow(values, cmap="RdBu", vmin=-limit, vmax=limit, origin="lower", aspect="auto")
    axes.figure.colorbar(image, ax=axes, label="log-odds")
    axes.set_facecolor("0.75")
    axes.set_title(textwrap.fill(", ".join(heat.features), 48), fontsize=10)
    axes.set(ylabel=heat.features[0], xlabel=", ".join(heat.features[1:2]))
    axes.set_yticks(range(len(heat.rows)), heat.rows, fontsize=7)
    axes.set_xticks(range(len(heat.columns)), heat.columns, fontsize=7, rotation=90)
