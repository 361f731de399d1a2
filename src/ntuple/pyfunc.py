"""What `mlflow.pyfunc.load_model` loads: a leaf that scores the rows of `positions`.

Stored models name this module. It reads columns alone, so it never runs the code of a feature.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ntuple.errors import UserError
from ntuple.game.board import PIPS
from ntuple.game.geometry import HEX_CORNERS
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.file import load_leaf
from ntuple.leaves.model.inputs import LEAF_SCORE
from ntuple.leaves.net.limits import LARGEST_INPUT
from ntuple.leaves.tables.windows import _CLASSES, _CORNER_CLASS, _CORNER_STATES, _PIP_LEVELS

_OWN, _RIVALS_FILLING = 1, 2  # of the board's columns, and of a hex window's corners


class LeafModel:
    def __init__(self, leaf: Any) -> None:
        self._leaf = leaf

    def predict(self, model_input: Any, params: Any = None) -> np.ndarray:
        """Each row's log-odds. Their softmax over the seats of a position is the win chances."""
        return _scores(self._leaf, pd.DataFrame(model_input))


def _load_pyfunc(path: str) -> LeafModel:
    return LeafModel(load_leaf(Path(path)))


def _scores(leaf: Any, rows: pd.DataFrame) -> np.ndarray:
    if leaf.kind == "hand":  # it reads more than the columns hold
        return _columns(rows, [LEAF_SCORE])[:, 0]
    return _BY_KIND[leaf.kind](leaf, rows)


def _tables(leaf: Any, rows: pd.DataFrame) -> np.ndarray:
    layout, total = leaf.layout, np.zeros(len(rows), np.int64)
    buckets = {
        name: np.searchsorted(feature.edges, _columns(rows, [name])[:, 0], side="right")
        for name, feature in layout.features.items()
    }
    for names, shape, start in zip(layout.tuples, layout.shapes, layout.starts, strict=False):
        total += leaf.weights[start + np.ravel_multi_index([buckets[n] for n in names], shape)]
    for tile in range(len(HEX_CORNERS)) if layout.hex_windows else ():
        total += leaf.weights[layout.starts[-1] + _window(rows, tile)]
    return total / UNIT


def _window(rows: pd.DataFrame, tile: int) -> np.ndarray:
    """As `window_index` finds it."""
    names = ["robber", f"hex_{tile}_terrain", f"hex_{tile}_token"]
    robber, terrain, token = _columns(rows, names).astype(int).T
    owner, building = (
        _columns(rows, [f"vertex_{vertex}_{part}" for vertex in HEX_CORNERS[tile]]).astype(int)
        for part in ("owner", "building")
    )
    corners = building + _RIVALS_FILLING * (owner > _OWN)
    ring = np.ravel_multi_index(tuple(corners.T), (_CORNER_STATES,) * corners.shape[1])
    tile_class = terrain * _PIP_LEVELS + PIPS[token]
    return (tile_class * 2 + (robber == tile)) * _CLASSES + _CORNER_CLASS[ring]


def _net(leaf: Any, rows: pd.DataFrame) -> np.ndarray:
    net = leaf.net
    values = _columns(rows, net.inputs).clip(-LARGEST_INPUT, LARGEST_INPUT)
    for matrix, bias in net.layers:
        values = np.maximum(values @ matrix + bias, 0)
    return values @ net.output + net.tables_share * _tables(leaf.tables, rows)


def _model(leaf: Any, rows: pd.DataFrame) -> np.ndarray:
    fast = _scores(leaf.fast, rows) if leaf.adds or LEAF_SCORE in leaf.inputs else 0.0
    inputs = _columns(rows.assign(**{LEAF_SCORE: fast}), leaf.inputs).astype(np.float32)
    return leaf.open()(np.ascontiguousarray(inputs)).reshape(len(rows)) + leaf.adds * fast


_BY_KIND = {"tables": _tables, "net": _net, "model": _model}


def _columns(rows: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    for name in names:
        if name not in rows.columns:
            raise UserError(
                f"The rows have no column {name}. Give this model the rows of `ntuple positions`, "
                "with leaf= set to it if it has features of its own."
            )
    values = rows[list(names)].to_numpy(float)
    if not (whole := np.isfinite(values).all(axis=0)).all():
        raise UserError(f"The rows have gaps in the column {names[whole.argmin()]}.")
    return values
