"""What a score of tables is made of."""

from typing import NamedTuple

import numpy as np

from ntuple.game.board import BOARD, Board
from ntuple.game.state import STATE, State
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.layout import WINDOWS
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.reader import IndexReader


class Part(NamedTuple):
    features: tuple[str, ...]  # the tuple, or WINDOWS for all the hexes together
    buckets: tuple[str, ...]  # the amounts in the seat's bucket of each feature, such as `4-6`
    score: int  # in the score's UNIT


def score_parts(leaf: TablesLeaf, board: Board, state: State, seat: int) -> list[Part]:
    """One for each table, in the layout's order. They add up to the seat's score."""
    layout, parts = leaf.layout, []
    position = Positions(np.array([board], BOARD), np.zeros(1, np.int64), np.array([state], STATE))
    indexes = np.sort(IndexReader(layout)(position)[0, seat])
    for names, shape, start, index in zip(
        layout.tuples, layout.shapes, layout.starts, indexes, strict=False
    ):
        cell = np.unravel_index(index - start, shape)
        labels = (layout.features[name].labels()[at] for name, at in zip(names, cell, strict=True))
        parts.append(Part(tuple(names), tuple(labels), int(leaf.weights[index])))
    if layout.hex_windows:
        parts.append(Part(WINDOWS, (), int(leaf.weights[indexes[len(parts) :]].sum())))
    return parts
