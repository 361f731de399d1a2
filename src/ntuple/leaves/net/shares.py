"""Each input's share of the difference between a net's scores in two positions."""

from collections.abc import Sequence

import numpy as np

from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.insides import Shares
from ntuple.leaves.net.limits import LARGEST_INPUT
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.positions import Positions


class NetShares:
    """DeepLIFT's rescale rule (Shrikumar, Greenside and Kundaje, 2017), whose shares add up.

    Between the two positions each rectifier is taken as the line through its two values. The net
    is then linear, and an input's share is its change times its slope.
    """

    def __init__(self, net: NetWeights, own: Sequence[FunctionFeature]) -> None:
        self._net, self.names, self.own = net, list(net.inputs), own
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
