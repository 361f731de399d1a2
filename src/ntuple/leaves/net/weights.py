"""A net's weights as they were trained, and as compiled code reads them."""

from dataclasses import dataclass

import numpy as np

from ntuple.compiler.jit import Record, new_record
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.features.measures import HAND_LEVELS
from ntuple.leaves.net.inference import MAX_HEAD, MAX_HIDDEN, NET
from ntuple.leaves.net.inputs import INPUTS
from ntuple.leaves.net.readings import SEAT_READINGS

LARGEST_WEIGHT = 1e6
"""Under this, no product in the compiled net overflows."""
ARRAYS = ("first", "first_bias", "head", "head_bias", "output", "tables_share")
_BIAS_ROOM = 4096  # a bias may be this many times the largest int16, and sums still fit int32


@dataclass(frozen=True, eq=False)
class NetWeights:
    """A seat's score, in log-odds, from its inputs x and its score t by the tables:

    relu(relu(x @ first + first_bias) @ head + head_bias) @ output + tables_share * t
    """

    inputs: tuple[str, ...]
    first: np.ndarray
    first_bias: np.ndarray
    head: np.ndarray
    head_bias: np.ndarray
    output: np.ndarray
    tables_share: np.ndarray

    def __post_init__(self) -> None:
        if len(INPUTS.keys() & set(self.inputs)) < len(self.inputs):
            raise ValueError("the net has an unknown input, or one twice")
        hidden, head = self.first_bias.size, self.head_bias.size
        if not (1 <= hidden <= MAX_HIDDEN and 1 <= head <= MAX_HEAD):
            raise ValueError(f"the layers are 1 to {MAX_HIDDEN} and 1 to {MAX_HEAD} units wide")
        shapes = ((len(self.inputs), hidden), (hidden,), (hidden, head), (head,), (head,), (1,))
        for (name, array), shape in zip(self.arrays().items(), shapes, strict=True):
            if array.dtype != np.float32 or array.shape != shape:
                raise ValueError(f"{name} takes {shape} float32, not {array.shape} {array.dtype}")
            if not (np.abs(array) <= LARGEST_WEIGHT).all():
                raise ValueError(f"a weight in {name} is too large, or not a number")

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in ARRAYS}

    def compiled(self) -> Record:
        """A NET record. Each hidden unit is scaled to fill int16, and the head undoes that."""
        net, (hidden, head) = new_record(NET), self.head.shape
        magnitudes = np.abs(np.vstack([self.first, self.first_bias / _BIAS_ROOM]), dtype=np.float64)
        scale = np.iinfo(np.int16).max / np.maximum(magnitudes.max(axis=0), 1 / LARGEST_WEIGHT)
        levels = np.arange(HAND_LEVELS, dtype=np.int32)
        for name, row in zip(
            self.inputs, np.rint(self.first * scale).astype(np.int32), strict=True
        ):
            source = INPUTS[name]
            if source.reading < SEAT_READINGS:
                net.seat_rows[source.reading, :hidden] = row
            else:
                start = (source.reading - SEAT_READINGS) * HAND_LEVELS
                values = np.clip(levels, source.low, source.high) - source.low
                net.hand_rows[start : start + HAND_LEVELS, :hidden] += np.outer(values, row)
        net.bias[:hidden] = np.rint(self.first_bias * scale)
        net.head[:hidden, :head] = self.head / scale[:, None]
        net.head_bias[:head], net.output[:head] = self.head_bias, self.output * UNIT
        net.tables_share = self.tables_share[0]
        return net
