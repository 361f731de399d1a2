"""What `mlflow.pyfunc.load_model` loads: a leaf that scores the rows of `positions`.

Stored models name this module. It reads columns alone, so it never runs the code of a feature.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf
from ntuple.leaves.interface import Leaf


class LeafModel:
    def __init__(self, leaf: Leaf) -> None:
        self._leaf = leaf

    def predict(self, model_input: Any, params: Any = None) -> np.ndarray:
        """Each row's log-odds. Their softmax over the seats of a position is the win chances."""
        return self._leaf.score_rows(partial(_columns, pd.DataFrame(model_input)))


def _load_pyfunc(path: str) -> LeafModel:
    return LeafModel(load_leaf(Path(path)))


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
