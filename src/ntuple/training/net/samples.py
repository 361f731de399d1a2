"""Labelled positions, and how compiled code writes one down."""

from typing import NamedTuple

import numpy as np

from ntuple.compiler.jit import Array, Record, jit, record_type
from ntuple.game.board import Board
from ntuple.game.cards import count
from ntuple.game.state import State
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW, prepare
from ntuple.leaves.net.inference import net_memory_at
from ntuple.leaves.net.inputs import INPUTS
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.net.readings import (
    HAND_READINGS,
    SEAT_READINGS,
    SEAT_WORDS,
    WORD_BYTES,
    read_hand,
)
from ntuple.leaves.tables.lookup import score_tables

SAMPLE_WRITER = record_type(
    net=EVALUATOR,
    scratch_view=VIEW,
    readings=(np.uint8, SEAT_READINGS + HAND_READINGS),
    # By input
    reading=(np.uint8, len(INPUTS)),
    low=(np.uint8, len(INPUTS)),
    high=(np.uint8, len(INPUTS)),
    rows=np.int64,  # written so far
)


class Samples(NamedTuple):
    """Each array is by position, then by seat."""

    inputs: Array  # uint8, by input
    tables: Array  # the tables' scores, in log-odds
    target: Array  # wins. They sum to 1; with luck subtracted, one may lie outside 0 to 1
    eldest: Array  # by position alone: the row of its first sibling, or else its own


def blank_samples(positions: int, players: int, inputs: int) -> Samples:
    by_seat = (positions, players)
    tables, target = np.zeros(by_seat, np.float32), np.zeros(by_seat, np.float32)
    return Samples(np.zeros((*by_seat, inputs), np.uint8), tables, target, np.arange(positions))


def start_writer(writer: Record, leaf: NetLeaf) -> object:
    """Keep the result alive while the writer is in use."""
    inputs = leaf.net.inputs
    for name in ("reading", "low", "high"):
        writer[name][: len(inputs)] = [getattr(INPUTS[each], name) for each in inputs]
    return leaf.install(writer["net"])


@jit
def write_position(writer: Record, board: Board, state: State, samples: Samples) -> int:
    """Fill the next row, all but its target, with what the net reads in play. Returns the row."""
    memory, row, readings = net_memory_at(writer.net.memory), writer.rows, writer.readings
    writer.rows += 1
    for seat in range(board.players):
        prepare(writer.net, board, state, seat, writer.scratch_view)
        samples.tables[row, seat] = (
            score_tables(memory.tables, writer.scratch_view, state.hand[seat]) / UNIT
        )
        for word in range(SEAT_WORDS):
            packed = memory.readings[seat].words[word]
            for byte in range(WORD_BYTES):
                readings[word * WORD_BYTES + byte] = count(packed, byte)
        of_hand = read_hand(state.hand[seat], state.rates[seat])
        for place in range(HAND_READINGS):
            readings[SEAT_READINGS + place] = of_hand[place]
        values = samples.inputs[row, seat]
        for place in range(len(values)):
            low, high = writer.low[place], writer.high[place]
            values[place] = min(max(readings[writer.reading[place]], low), high) - low
    return row
