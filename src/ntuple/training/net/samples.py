"""Labelled positions, and how compiled code writes one down."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ntuple.compiler.jit import Array, Record, jit, new_record, record_type
from ntuple.game.board import Board
from ntuple.game.state import State
from ntuple.leaves.amounts import AMOUNTS, read_amounts, start_amounts
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW, prepare, score_hand
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.net.limits import LARGEST_INPUT

_WORK = record_type(
    tables=EVALUATOR,
    scratch=VIEW,
    amounts=AMOUNTS,
    rows=np.int64,  # written so far
)


class Samples(NamedTuple):
    """Each array is by position, then by seat."""

    inputs: Array  # int16, by input
    tables: Array  # the tables' scores, in log-odds
    target: Array  # wins. They sum to 1; with luck subtracted, one may lie outside 0 to 1


class Writer(NamedTuple):
    work: Record
    columns: Array
    samples: Samples


def blank_samples(positions: int, players: int, inputs: int) -> Samples:
    by_seat = (positions, players)
    tables, target = np.zeros(by_seat, np.float32), np.zeros(by_seat, np.float32)
    return Samples(np.zeros((*by_seat, inputs), np.int16), tables, target)


def joined(pieces: Sequence[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*pieces, strict=True)))


def new_writer(leaf: NetLeaf, positions: int) -> tuple[Writer, object]:
    """One with room for so many, and what to keep alive while it is in use."""
    work, inputs = new_record(_WORK), leaf.net.inputs
    samples = blank_samples(positions, leaf.rules.players, len(inputs))
    columns = start_amounts(work["amounts"], inputs, leaf.own)
    return Writer(work, columns, samples), leaf.tables.install(work["tables"])


@jit
def write_position(writer: Writer, board: Board, state: State) -> int:
    """Fill the next row, all but its target, with what the net reads in play. Returns the row."""
    work, columns, samples = writer
    row = work.rows
    work.rows += 1
    for seat in range(board.players):
        prepare(work.tables, board, state, seat, work.scratch)
        samples.tables[row, seat] = score_hand(work.tables, work.scratch, state.hand[seat]) / UNIT
        inputs = samples.inputs[row, seat]
        read_amounts(work.amounts, columns, board, state, seat, LARGEST_INPUT, inputs)
    return row
