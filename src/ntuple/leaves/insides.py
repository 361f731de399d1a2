"""The forms in which a leaf shows its insides, for those who explain or measure it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.positions import Positions

LEAF_SCORE = "leaf_score"
"""The column of `positions` that holds the score of the leaf that it was written with."""
Columns = Callable[[Sequence[str]], np.ndarray]
"""From names of columns of `positions` to their values as floats, by row and name."""


class Shares(NamedTuple):
    amounts: np.ndarray  # by position, seat and name
    shares: np.ndarray  # in log-odds, by pair of positions, seat and name


class Sharer(Protocol):
    """Splits the difference between a seat's scores in two positions among named amounts."""

    names: list[str]
    own: Sequence[FunctionFeature]  # the user's features among them

    def __call__(self, positions: Positions, first: np.ndarray, second: np.ndarray) -> Shares:
        """`first` and `second` index the two positions of each pair."""


class InputFunction(NamedTuple):
    """The part of a score that is a function of a row of named inputs."""

    names: Sequence[str]
    rows: Callable[[Positions], np.ndarray]  # float32, with a row for each seat of each position
    output: Callable[[np.ndarray], np.ndarray]  # each row's log-odds
