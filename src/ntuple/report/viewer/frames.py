"""A game as rows of small numbers, one for each position, so that a page needs no rules."""

import numpy as np

from ntuple.game.cards import KINDS
from ntuple.game.geometry import VERTEX_SLOTS
from ntuple.game.rules import MAX_SEATS

_SINGLE = ("turn", "mover", "actor", "winner", "robber", "road_holder", "army_holder")
_BY_SEAT = ("points", "knights", "road_length")
_CARDS = ("hand", "dev")
_WIDTHS = {
    **dict.fromkeys(_SINGLE, 1),
    **dict.fromkeys(_BY_SEAT, MAX_SEATS),
    **dict.fromkeys(_CARDS, MAX_SEATS * KINDS),
    # 1 + the owner's seat, or 0, by vertex and by edge
    "settlements": VERTEX_SLOTS,
    "cities": VERTEX_SLOTS,
    "roads": 2 * VERTEX_SLOTS,
}
COLUMNS = dict(zip([*_WIDTHS, "end"], np.cumsum([0, *_WIDTHS.values()]).tolist(), strict=True))
"""Where each field starts in a row."""


def frames(states: np.ndarray) -> np.ndarray:
    fields = [states[name] for name in (*_SINGLE, *_BY_SEAT)]
    fields += [cards_of(states[name]) for name in _CARDS]
    fields += [_owners(states[name]) for name in ("settlements", "cities", "roads")]
    return np.hstack([field.reshape(len(states), -1) for field in fields], dtype=np.int16)


def cards_of(bundles: np.ndarray) -> np.ndarray:
    """With one more axis, by kind."""
    return _bytes(bundles)[..., :KINDS]


def changes(rows: np.ndarray) -> list[list[int]]:
    """How many numbers change in each row; their columns; and by how much."""
    steps = np.diff(rows.reshape(len(rows), -1), axis=0, prepend=np.int16(0))
    row, column = np.divmod(np.flatnonzero(steps), steps.shape[1])
    parts = np.bincount(row, minlength=len(rows)), column, steps[row, column]
    return [part.tolist() for part in parts]


def _owners(masks: np.ndarray) -> np.ndarray:
    bits = np.unpackbits(_bytes(masks), axis=-1, bitorder="little")
    return np.einsum("fs...,s->f...", bits, np.arange(1, MAX_SEATS + 1, dtype=np.uint8))


def _bytes(words: np.ndarray) -> np.ndarray:
    return words.astype("<i8")[..., None].view(np.uint8)
