"""The layers after a net's first, in float32. Each is a matrix, then a bias, then a rectifier."""

import numpy as np

from ntuple.compiler.intrinsics import lowest_bit
from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.compiler.pointers import array_reader
from ntuple.compiler.vectors import LANES, load, positive_lanes, rectified, store, sum_of, zeros

FEW_INPUTS = 2 * LANES
"""A layer with more inputs reads only the rows of those that are not 0, which most are."""
_MASK_BITS = 64

LAYER = record_type(
    inputs=np.int64,  # both in whole vectors: see `padded_outputs`
    outputs=np.int64,
    matrix=np.int64,  # addresses
    bias=np.int64,
)
_floats_at = array_reader(np.float32)


def padded(units: int, step: int = LANES) -> int:
    return -(-units // step) * step


def padded_outputs(inputs: int, units: int) -> int:
    return padded(units, LANES if inputs <= FEW_INPUTS else 2 * LANES)


@jit
def apply_layer(layer: Record, values: Array, result: Array) -> None:
    if layer.inputs <= FEW_INPUTS:
        _apply_to_all(layer, values, result)
    else:
        _apply_to_positive(layer, values, result)


@jit
def dot(values: Array, weights: int, count: int) -> float:
    """`weights` is an address."""
    summed = zeros()
    for at in range(0, count, LANES):
        summed += load(values, at) * load(_floats_at(weights), at)
    return sum_of(summed)


@jit
def _apply_to_all(layer: Record, values: Array, result: Array) -> None:
    matrix, width = _floats_at(layer.matrix), layer.outputs
    for column in range(0, width, LANES):
        # Four running sums, because one would wait for each addition in turn.
        first = second = third = fourth = zeros()
        for row in range(0, layer.inputs, 4):
            at = row * width + column
            first += load(matrix, at) * values[np.uint32(row)]
            second += load(matrix, at + width) * values[np.uint32(row + 1)]
            third += load(matrix, at + 2 * width) * values[np.uint32(row + 2)]
            fourth += load(matrix, at + 3 * width) * values[np.uint32(row + 3)]
        summed = load(_floats_at(layer.bias), column) + first + second + third + fourth
        store(result, column, rectified(summed))


@jit
def _apply_to_positive(layer: Record, values: Array, result: Array) -> None:
    matrix, bias, width = _floats_at(layer.matrix), _floats_at(layer.bias), layer.outputs
    for column in range(0, width, 2 * LANES):
        low, high = load(bias, column), load(bias, column + LANES)
        for start in range(0, layer.inputs, _MASK_BITS):
            rows = 0
            for at in range(0, min(layer.inputs - start, _MASK_BITS), LANES):
                rows |= positive_lanes(load(values, start + at)) << at
            while rows:
                row = start + lowest_bit(rows)
                rows &= rows - 1
                value, at = values[np.uint32(row)], row * width + column
                low += load(matrix, at) * value
                high += load(matrix, at + LANES) * value
        store(result, column, rectified(low))
        store(result, column + LANES, rectified(high))
