"""The positions in which each choice's turn may end, on which any leaf can value the choices."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from ntuple.compiler.jit import record_type
from ntuple.game.board import Board
from ntuple.game.state import NOBODY, STATE
from ntuple.leaves.interface import Leaf
from ntuple.leaves.positions import chances_of
from ntuple.leaves.why.judge import positions_on
from ntuple.store.tables import REVIEW

ENDING = record_type(
    move=np.int64,  # with which the decision starts
    option=np.int64,
    seat=np.int64,  # who chooses
    chance=np.float64,  # those of one option add up to 1
    state=STATE,
)
_OWN_FIELDS = ("move", "option", "seat", "chance")


def states_of(endings: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(endings["state"])


def values_by(leaf: Leaf, board: Board, endings: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The chooser's chance to win, for each group of endings from 0 on."""
    states, seats = states_of(endings), endings["seat"]
    chances = chances_of(leaf.scores(positions_on(board, states)))[np.arange(len(seats)), seats]
    wins = np.where(states["winner"] == NOBODY, chances, states["winner"] == seats)
    return np.bincount(groups, endings["chance"] * wins)


def write_endings(endings: np.ndarray, path: Path) -> None:
    """A column for each number, by name, so that the file outlives the layout of the record."""
    REVIEW.write(pa.table({name: np.array(column) for name, column in _columns(endings)}), path)


def read_endings(path: Path) -> np.ndarray:
    table = REVIEW.read_arrow(path)
    endings = np.zeros(len(table), ENDING)
    for name, column in _columns(endings):
        column[:] = table[name].to_numpy()
    return endings


def _columns(endings: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """Views of them."""
    columns = [(name, endings[name]) for name in _OWN_FIELDS]
    for name in STATE.names or ():
        field = endings["state"][name]
        for index in np.ndindex(field.shape[1:]):
            columns.append(("_".join(map(str, ("state", name, *index))), field[:, *index]))
    return columns
