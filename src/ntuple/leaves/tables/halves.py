"""A tuple with `trading` has a half for each kind of game, and may have learned from only one."""

import numpy as np

from ntuple.leaves.tables.layout import Layout

_TRADING = "trading"


def halves_of(layout: Layout, weights: np.ndarray) -> dict[tuple[str, ...], np.ndarray]:
    """A view of each such table, whose first index says whether players trade."""
    if layout.features.get(_TRADING) in layout.own:
        return {}
    return {
        names: np.moveaxis(weights[span].reshape(shape), names.index(_TRADING), 0)
        for (names, span), shape in zip(layout.spans().items(), layout.shapes, strict=False)
        if _TRADING in names
    }


def without_blank_halves(layout: Layout, weights: np.ndarray) -> np.ndarray:
    """Each half that has learned nothing is a copy of the other. If none is, the same array."""
    tables = halves_of(layout, weights).values()
    if all(table[0].any() == table[1].any() for table in tables):
        return weights
    filled = weights.copy()
    for table in halves_of(layout, filled).values():
        for half in (0, 1):
            if not table[half].any():
                table[half] = table[1 - half]
    return filled
