"""Each feature's share of the difference between a seat's scores in two positions."""

from typing import NamedTuple

import numpy as np

from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.interface import Leaf
from ntuple.leaves.net.limits import LARGEST_INPUT
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.parts import TableParts


class Shares(NamedTuple):
    amounts: np.ndarray  # by position, seat and name
    shares: np.ndarray  # in log-odds, by pair of positions, seat and name


class TableShares:
    """A table's difference goes, in equal parts, to those of its features that changed bucket."""

    def __init__(self, leaf: TablesLeaf, weight: float) -> None:
        layout = leaf.layout
        self.names, self.own = list(layout.features), layout.own
        self._parts, self._read = TableParts(leaf), AmountReader(self.names, self.own)
        self._weight = weight / UNIT
        edges = [feature.edges for feature in layout.features.values()]
        self._edges = np.full((len(edges), max(map(len, edges))), np.inf)
        for row, own in zip(self._edges, edges, strict=True):
            row[: len(own)] = own
        self._reads = np.array(
            [[name in row for name in self.names] for row in layout.tuples], float
        )

    def __call__(self, positions: Positions, first: np.ndarray, second: np.ndarray) -> Shares:
        """`first` and `second` index the two positions of each pair."""
        amounts, parts = self._read(positions), self._parts(positions)[:, :, : len(self._reads)]
        buckets = (amounts[..., None] >= self._edges).sum(axis=-1)
        changed = buckets[first] != buckets[second]
        each = (parts[first] - parts[second]) / np.maximum(changed @ self._reads.T, 1)
        return Shares(amounts, changed * (each @ self._reads) * self._weight)


class NetShares:
    """DeepLIFT's rescale rule (Shrikumar, Greenside and Kundaje, 2017), whose shares add up.

    Between the two positions each rectifier is taken as the line through its two values. The net
    is then linear, and an input's share is its change times its slope.
    """

    def __init__(self, leaf: Leaf) -> None:
        self._net: NetWeights = leaf.part("net").net
        self.names, self.own = list(self._net.inputs), leaf.part("net").own
        self._read = AmountReader(self.names, self.own)

    def __call__(self, positions: Positions, first: np.ndarray, second: np.ndarray) -> Shares:
        amounts = self._read(positions)
        values = inputs = amounts.clip(-LARGEST_INPUT, LARGEST_INPUT).astype(float)
        passed = []
        for matrix, bias in self._net.layers:
            sums = values @ matrix + bias
            values = np.maximum(sums, 0)
            rise, run = values[first] - values[second], sums[first] - sums[second]
            passed.append(np.divide(rise, run, out=1.0 * (sums[first] > 0), where=run != 0))
        slopes = self._net.output
        for (matrix, _), share in zip(self._net.layers[::-1], passed[::-1], strict=True):
            slopes = (slopes * share) @ matrix.T
        return Shares(amounts, (inputs[first] - inputs[second]) * slopes)


def sharers(leaf: Leaf) -> list[TableShares | NetShares]:
    """For those parts of a leaf that can be taken apart. A formula or a user's model cannot."""
    model, net, tables = (leaf.part(kind) for kind in ("model", "net", "tables"))
    if tables is None or (model and not model.adds):
        return []
    if net is None:
        return [TableShares(tables, 1.0)]
    return [TableShares(tables, float(net.net.tables_share[0])), NetShares(net)]
