"""The environments' encoding, for a policy that takes a seat as a player of the kind python."""

import numpy as np

from ntuple.bots.observation import Observation
from ntuple.compiler.jit import Array, jit
from ntuple.errors import UserError
from ntuple.game.action_codes import NO_CODE, code_of, named
from ntuple.game.legal import MAX_ACTIONS
from ntuple.game.named_actions import Action
from ntuple.rl.choices import CODES, MASK, code_of_choice, fill_mask
from ntuple.rl.rows import ROW, begin_row, column_names, finish_row

COLUMNS = tuple(column_names())
ACTIONS = tuple(map(named, CODES.tolist()))


def encode(seen: Observation) -> tuple[Array, Array]:
    """The observation and the mask that an environment would give."""
    rows, masks = np.empty(1, ROW), np.empty(1, MASK)
    _encode(seen._sheets, np.empty(MAX_ACTIONS, np.int64), rows, masks)
    mask, legal = masks.view(np.int8), set(map(code_of, seen.legal_actions))
    for choice in np.flatnonzero(mask).tolist():  # another engine may lack some of our actions
        if ACTIONS[choice].kind != "offer" and _decode(seen._sheets, choice) not in legal:
            mask[choice] = 0
    return rows.view(np.uint8), mask


def decode(seen: Observation, action: int) -> Action:
    """What one of the discrete actions stands for in this position."""
    (choice,) = checked_choices(action, 1).tolist()
    if (code := _decode(seen._sheets, choice)) == NO_CODE:
        raise UserError(f"The mask does not allow action {choice}, {ACTIONS[choice]}.")
    return named(code)


def checked_choices(actions: object, games: int) -> Array:
    """Compiled code indexes by these numbers without checking them."""
    given = np.asarray(actions)
    if given.dtype.kind not in "iu" or given.size != games:
        wanted = "a whole number" if games == 1 else f"a whole number for each of {games} games"
        raise UserError(f"An action is {wanted}, not {given.size} of the type {given.dtype}.")
    if given.min() < 0 or given.max() >= len(CODES):
        raise UserError(f"An action is a number from 0 to {len(CODES) - 1}.")
    return given.astype(np.int64).reshape(games)


@jit
def _encode(sheets: Array, scratch: Array, rows: Array, masks: Array) -> None:
    board, seen = sheets[0].board, sheets[0].seen
    begin_row(board, rows[0])
    finish_row(board, seen, seen.actor, rows[0])
    fill_mask(board, seen, scratch, masks[0])


@jit
def _decode(sheets: Array, choice: int) -> int:
    return code_of_choice(sheets[0].board, sheets[0].seen, choice)
