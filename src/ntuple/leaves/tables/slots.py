"""A layout as compiled code reads it: an INDEXER, with each tuple in a slot."""

import math
from collections.abc import Sequence

import numpy as np

from ntuple.compiler.jit import Array, Record, new_record
from ntuple.leaves.features.feature import FunctionFeature, MeasuredFeature
from ntuple.leaves.features.measures import HAND_LEVELS, HAND_MEASURES, LEVELS, MEASURE_SLOTS
from ntuple.leaves.tables.indexing import (
    INDEXER,
    MAX_HAND_TUPLES,
    MAX_TUPLES,
    NO_EDGE,
    ROW_SLOTS,
    hand_rows,
)
from ntuple.leaves.tables.layout import Layout


def listed_order(layout: Layout) -> list[int]:
    """The tuples that read cards, then the others. Training's sums of floats depend on it."""
    return sorted(range(len(layout.tuples)), key=lambda i: not layout.reads_hand(layout.tuples[i]))


def packed_order(layout: Layout) -> list[int]:
    """The same two parts, with like tuples together, so that a measure shifts few rows in play."""
    measures = {
        name: feature.measure
        for name, feature in layout.features.items()
        if isinstance(feature, MeasuredFeature) and not feature.of_hand
    }
    reads = [{measures[name] for name in names if name in measures} for names in layout.tuples]
    later = [not layout.reads_hand(names) for names in layout.tuples]
    left, order = list(range(len(reads))), list[int]()
    while left:
        in_row: set[int] = set()
        for _ in range(min(ROW_SLOTS, len(left))):
            *_, table = min((later[i], len(reads[i] - in_row), -len(reads[i]), i) for i in left)
            left.remove(table)
            order.append(table)
            in_row |= reads[table]
    return order


def new_indexer(layout: Layout, order: Sequence[int]) -> Record:
    """`order` gives the number of the tuple in each slot."""
    indexer = new_record(INDEXER)
    indexer.tuples, indexer.rows = len(order), math.ceil(len(order) / ROW_SLOTS)
    indexer.hand_tuples = sum(map(layout.reads_hand, layout.tuples))
    indexer.window_start = layout.starts[-1] if layout.hex_windows else -1
    indexer.function_count = len(layout.functions)
    indexer.seat_functions = sum(not each.of_hand for each in layout.functions)
    indexer.keeps_position = any(f.of_hand and not f.of_hand_alone for f in layout.functions)
    functions = dict(zip(layout.functions, indexer["functions"], strict=False))
    for each, function in functions.items():
        function["edge_count"] = len(each.edges)
        function["edges"][:] = NO_EDGE
        function["edges"][: len(each.edges)] = each.edges

    shape = (MEASURE_SLOTS, LEVELS, indexer.rows * ROW_SLOTS)
    shifts = indexer.shift[: math.prod(shape)].reshape(shape)
    hand_shifts = np.zeros((HAND_MEASURES, HAND_LEVELS, MAX_HAND_TUPLES), np.uint32)
    for slot, table in enumerate(order):
        indexer.start[slot] = layout.starts[table]
        for place, name in enumerate(layout.tuples[table]):
            feature, stride = layout.features[name], math.prod(layout.shapes[table][place + 1 :])
            if isinstance(feature, FunctionFeature):
                function = functions[feature]
                term = function["terms"]
                function["slot"][term], function["stride"][term] = slot, stride
                function["terms"] += 1
            elif feature.of_hand:
                shift = stride * feature.buckets(HAND_LEVELS)
                hand_shifts[feature.measure, :, slot] += shift.astype(np.uint32)
            else:
                shift = stride * feature.buckets(LEVELS)
                shifts[feature.measure, :, slot] += shift.astype(np.uint32)
                indexer.rows_reading[feature.measure] |= 1 << slot // ROW_SLOTS
    indexer.hand_shift[:], indexer.later_hand_shift[:] = np.hsplit(hand_rows(hand_shifts), 2)
    return indexer


def start_cursors(layout: Layout, indexer: Record, cursors: Array) -> None:
    """Ready zeroed CURSOR records."""
    cursors["index"][:, :MAX_TUPLES] = indexer["start"]
    for number, feature in enumerate(layout.functions):
        cursors["address"][:, number] = feature.address()
