"""The amount behind any feature or net input, by name, as the leaves read it in play."""

from collections.abc import Sequence

import numpy as np

from ntuple.compiler.intrinsics import row_adder
from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.game.board import Board
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State
from ntuple.leaves.evaluator import NOTES
from ntuple.leaves.features.calls import clear_notes, measure_by
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import FunctionFeature, MeasuredFeature
from ntuple.leaves.features.measures import GAUGE, MEASURE_SLOTS, measure_seat
from ntuple.leaves.features.memo import MEMO
from ntuple.leaves.net.inputs import INPUTS, Input, needs_foresight
from ntuple.leaves.net.readings import (
    HAND_READINGS,
    READINGS,
    SEAT_READINGS,
    read_foresight,
    read_hand,
    read_seat,
)
from ntuple.leaves.positions import Positions

AMOUNTS = record_type(
    values=(np.uint8, SEAT_READINGS + HAND_READINGS),
    gauges=(GAUGE, MAX_SEATS),
    readings=(READINGS, MAX_SEATS),
    notes=NOTES,
    memo=MEMO,
    foresees=np.bool_,  # whether a column needs `read_foresight`, which is slow
)
_COLUMN = record_type(
    function=np.int64,  # an address, or 0 for a reading
    of_hand=np.bool_,
    reading=np.uint16,
    low=np.uint8,
    high=np.uint8,
)
_copy_seat, _copy_measures = row_adder(SEAT_READINGS // 4), row_adder(MEASURE_SLOTS // 4)
_UNCUT = np.iinfo(np.int64).max


class AmountReader:
    """For one thread. A name is one of `own`, or else of INPUTS or FEATURES."""

    def __init__(self, names: Sequence[str], own: Sequence[FunctionFeature] = ()) -> None:
        self._work = new_record(AMOUNTS)
        self._columns = start_amounts(self._work, names, own)

    def __call__(self, positions: Positions) -> np.ndarray:
        """As int64, by position, seat and name, before any bucketing."""
        amounts = np.empty((len(positions.states), positions.players, len(self._columns)), np.int64)
        _read_all(self._work, self._columns, positions, amounts)
        return amounts


def start_amounts(work: Record, names: Sequence[str], own: Sequence[FunctionFeature]) -> Array:
    """In a zeroed AMOUNTS record. Returns the names as the columns that `read_amounts` takes."""
    known = FEATURES | INPUTS | {feature.name: feature for feature in own}
    work["foresees"] = needs_foresight(known[name] for name in names)
    columns = np.zeros(len(names), _COLUMN)
    for place, name in enumerate(names):
        source = known[name]
        if isinstance(source, MeasuredFeature):
            source = Input(name, "", source.measure + source.of_hand * SEAT_READINGS)
        if isinstance(source, Input):
            columns[place] = (0, False, source.reading, source.low, source.high)
        else:
            columns[place] = (source.address(), source.of_hand, 0, 0, 0)
    return columns


@jit
def read_amounts(
    work: Record, columns: Array, board: Board, state: State, seat: int, limit: int, amounts: Array
) -> None:
    """`work` is an AMOUNTS record. A function's amount is cut to within `limit` of 0."""
    values, gauge, readings = work.values, work.gauges[seat], work.readings[seat]
    measure_seat(board, state, seat, gauge)
    read_seat(board, state, seat, readings)
    if work.foresees:
        read_foresight(board, state, seat, readings, work.memo)
    _copy_seat(values, readings.words, values, ())
    _copy_measures(values, gauge.values, values, ())
    of_hand = read_hand(state.hand[seat], state.rates[seat])
    for place in range(HAND_READINGS):
        values[SEAT_READINGS + place] = of_hand[place]
    clear_notes(work.notes)
    for place in range(len(columns)):
        column = columns[place]
        if column.function:
            hand = state.hand[seat] * column.of_hand
            amount = measure_by(column.function, board, state, seat, hand, work.notes, work.memo)
            amounts[place] = min(max(amount, -limit), limit)
        else:
            amounts[place] = min(max(values[column.reading], column.low), column.high) - column.low


@jit
def _read_all(work: Record, columns: Array, positions: Positions, amounts: Array) -> None:
    for position in range(len(amounts)):
        board, state = positions.boards[positions.board_of[position]], positions.states[position]
        for seat in range(board.players):
            read_amounts(work, columns, board, state, seat, _UNCUT, amounts[position, seat])
