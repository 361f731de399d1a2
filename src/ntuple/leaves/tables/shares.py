"""Each feature's share of the difference between the scores of tables in two positions."""

import numpy as np

from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.insides import Shares
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.parts import TableParts


class TableShares:
    """A table's difference goes, in equal parts, to those of its features that changed bucket."""

    def __init__(self, layout: Layout, weights: np.ndarray, factor: float = 1.0) -> None:
        self.names, self.own = list(layout.features), layout.own
        self._parts, self._read = TableParts(layout, weights), AmountReader(self.names, self.own)
        self._factor = factor / UNIT
        edges = [feature.edges for feature in layout.features.values()]
        self._edges = np.full((len(edges), max(map(len, edges))), np.inf)
        for row, own in zip(self._edges, edges, strict=True):
            row[: len(own)] = own
        self._reads = np.array(
            [[name in row for name in self.names] for row in layout.tuples], float
        )

    def __call__(self, positions: Positions, first: np.ndarray, second: np.ndarray) -> Shares:
        amounts, parts = self._read(positions), self._parts(positions)[:, :, : len(self._reads)]
        buckets = (amounts[..., None] >= self._edges).sum(axis=-1)
        changed = buckets[first] != buckets[second]
        each = (parts[first] - parts[second]) / np.maximum(changed @ self._reads.T, 1)
        return Shares(amounts, changed * (each @ self._reads) * self._factor)
