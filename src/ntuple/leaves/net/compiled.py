"""A net's weights as compiled code reads them: padded to whole vectors, the first as integers."""

from collections.abc import Sequence

import numpy as np

from ntuple.compiler.jit import Record, new_record, record_type
from ntuple.compiler.pointers import address_of
from ntuple.compiler.vectors import LANES
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.features.measures import HAND_LEVELS
from ntuple.leaves.net.hand_rows import combined
from ntuple.leaves.net.inputs import Input, needs_foresight
from ntuple.leaves.net.layers import padded, padded_outputs
from ntuple.leaves.net.readings import HAND_READINGS, SEAT_READINGS
from ntuple.leaves.net.weights import LARGEST_WEIGHT, NetWeights

_BIAS_ROOM = 4096  # a bias may be this many times the largest int16, and sums still fit int32


class CompiledNet:
    """It holds no address, so it pickles, and all threads share it."""

    def __init__(self, net: NetWeights, sources: Sequence[Input | FunctionFeature]) -> None:
        functions = (each for each in sources if isinstance(each, FunctionFeature))
        self._functions = sorted(functions, key=lambda function: function.of_hand)
        self._tables_share, self._foresees = net.tables_share[0], needs_foresight(sources)
        scale = self._round_first_layer(*net.layers[0], sources)

        self._layers, width = [], padded(len(scale))
        for matrix, bias in net.layers[1:]:
            inputs, width = width, padded_outputs(width, bias.size)
            rows = _aligned(np.float32, (inputs, width), matrix / scale[:, None])
            self._layers.append((rows, _aligned(np.float32, (width,), bias)))
            scale = np.ones(bias.size)
        self._output = _aligned(
            np.float32, (max(width, len(self._bias)),), net.output * UNIT / scale
        )

    def start(self, memory: Record) -> object:
        """Fill a zeroed NET_MEMORY, all but its tables. Keep the result alive."""
        width = memory["width"] = len(self._bias)
        memory["sums"][:, :width] = self._bias
        memory["unit_rows"], memory["hand_rows"] = map(address_of, (self._unit, self._hand))
        memory["output"], memory["foresees"] = address_of(self._output), self._foresees
        memory["tables_share"], memory["layer_count"] = self._tables_share, len(self._layers)
        for number, (matrix, bias) in enumerate(self._layers):
            memory["layers"][number] = (*matrix.shape, address_of(matrix), address_of(bias))
        memory["function_count"] = len(self._functions)
        memory["seat_functions"] = sum(not function.of_hand for function in self._functions)
        for number, function in enumerate(self._functions):
            memory["functions"][number] = function.address()
        return self

    def _round_first_layer(
        self, matrix: np.ndarray, bias: np.ndarray, sources: Sequence[Input | FunctionFeature]
    ) -> np.ndarray:
        """Returns the units' scales, which the next layer undoes."""
        scale = unit_scales(matrix, bias)
        width, levels = padded(bias.size, 2 * LANES), np.arange(HAND_LEVELS, dtype=np.int32)
        self._bias = _aligned(np.int32, (width,), np.rint(bias * scale))
        self._unit = _aligned(np.int16, (SEAT_READINGS + len(self._functions), width))
        hand = np.zeros((HAND_READINGS, HAND_LEVELS, width), np.int32)
        rows = _aligned(np.int32, (len(matrix), width), np.rint(matrix * scale))
        for source, row in zip(sources, rows, strict=True):
            if isinstance(source, FunctionFeature):
                self._unit[SEAT_READINGS + self._functions.index(source)] = row
            elif source.reading < SEAT_READINGS:
                self._unit[source.reading] = row
            else:
                values = np.clip(levels, source.low, source.high) - source.low
                hand[source.reading - SEAT_READINGS] += np.outer(values, row)
        hand_rows = combined(hand)
        self._hand = _aligned(np.int32, hand_rows.shape, hand_rows)
        return scale


def unit_scales(matrix: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """What each unit of a first layer is multiplied by, so that its weights fill int16."""
    magnitudes = np.abs(np.vstack([matrix, bias / _BIAS_ROOM]), dtype=np.float64)
    return np.iinfo(np.int16).max / np.maximum(magnitudes.max(axis=0), 1 / LARGEST_WEIGHT)


def _aligned(dtype: type, shape: tuple[int, ...], corner: np.ndarray | None = None) -> np.ndarray:
    """Zeros that start on a cache line, with `corner` in their first rows and columns."""
    array = new_record(record_type(all=(dtype, shape)))["all"]
    if corner is not None:
        array[tuple(map(slice, corner.shape))] = corner
    return array
