"""What a score of tables is made of."""

import numpy as np

from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.reader import IndexReader


class TableParts:
    """For one thread."""

    def __init__(self, layout: Layout, weights: np.ndarray) -> None:
        self._weights, self._read = weights, IndexReader(layout)
        self._tables = len(layout.spans())

    def __call__(self, positions: Positions) -> np.ndarray:
        """By position, seat and table, in the score's UNIT. They add up to the seat's score.

        The tables are in the layout's order, and the hex windows together are the last.
        """
        read = self._weights[np.sort(self._read(positions))].astype(np.int64)
        return np.add.reduceat(read, np.arange(self._tables), axis=2)
