"""The columns that a model may read: those of `positions` that a seat knows."""

import difflib
from collections.abc import Sequence

import numpy as np

from ntuple.errors import UserError
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.board_columns import BOARD_COLUMNS, read_board
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.insides import LEAF_SCORE as LEAF_SCORE
from ntuple.leaves.net.inputs import INPUTS
from ntuple.leaves.positions import Positions

UNKNOWABLE = ("game", "seed", "won", "target")
"""The other columns of `positions`."""


def amount_names(own: Sequence[FunctionFeature] = ()) -> list[str]:
    """Every feature and net input, once, and then a user's features."""
    for feature in own:
        if feature.name in (*UNKNOWABLE, LEAF_SCORE, *BOARD_COLUMNS):
            raise UserError(f"The feature {feature.name} has the name of a column. Rename it.")
    return list(dict.fromkeys([*FEATURES, *INPUTS, *(feature.name for feature in own)]))


def input_names(own: Sequence[FunctionFeature] = ()) -> list[str]:
    return [LEAF_SCORE, *amount_names(own), *BOARD_COLUMNS]


def check_inputs(model: str, names: Sequence[str], own: Sequence[FunctionFeature]) -> None:
    known = input_names(own)
    for name in names:
        if name in UNKNOWABLE:
            raise UserError(f"The model {model} cannot read {name}: no player knows it.")
        if name not in known:
            close = difflib.get_close_matches(name, known, n=3, cutoff=0.7)
            hint = (
                f"Did you mean {' or '.join(close)}?"
                if close
                else "An input is a column of `positions`; a feature of your own needs data=."
            )
            raise UserError(f"Unknown input {name!r} for the model {model}. {hint}")


class InputReader:
    """For one thread."""

    def __init__(self, names: Sequence[str], own: Sequence[FunctionFeature]) -> None:
        # A row is picked from the parts that it needs, laid side by side.
        known = set(amount_names(own))
        amounts = [name for name in dict.fromkeys(names) if name in known]
        self._read_amounts = AmountReader(amounts, own) if amounts else None
        self._reads_board = not set(names).isdisjoint(BOARD_COLUMNS)
        at_hand = [LEAF_SCORE, *amounts, *BOARD_COLUMNS]
        places = {name: place for place, name in enumerate(at_hand)}
        self._picked = np.array([places[name] for name in names])

    def __call__(self, positions: Positions, scores: np.ndarray) -> np.ndarray:
        """As float32, with a row for each seat of each position. `scores` are the fast leaf's."""
        parts = [scores[:, :, None] / UNIT]
        if self._read_amounts:
            parts.append(self._read_amounts(positions))
        if self._reads_board:
            parts.append(read_board(positions))
        columns = np.concatenate(parts, axis=2, dtype=np.float32)
        return columns.reshape(scores.size, -1).take(self._picked, axis=1)
