"""Tries a new model for the faults that would spoil its games without any error."""

from contextlib import suppress

import numpy as np

from ntuple.errors import UserError
from ntuple.leaves.model.leaf import ModelLeaf
from ntuple.leaves.model.runtime import Model
from ntuple.leaves.positions import Positions

_TOLERANCE = 0.002  # in log-odds: the order of a sum may depend on the size of the batch
_FAR = 1000  # times an input's usual size
_OVERSHOOT = 0.25  # of 0 and 1, by a regression that was fitted to chances
_WIDE = 0.5


def probe_model(leaf: ModelLeaf, positions: Positions) -> None:
    """The positions should be those of a few whole games."""
    model, (_, rows) = leaf.open(), leaf.scorer().rows(positions)
    output = model(rows)
    if not np.array_equal(output, model(rows)):
        raise model.fault(
            "gives other scores each time for the same rows, so its games would not repeat. "
            "Remove what draws random numbers; in torch, call eval() before the export."
        )
    if _reads_other_rows(model, rows, output, positions.players):
        raise model.fault(
            "gives a row another score among other rows. It must score each row alone, since the "
            "others hold rivals' cards. In torch, call eval() before the export."
        )
    if _gives_chances(model, rows, output, leaf.adds):
        raise model.fault(
            "stays between about 0 and 1, so it seems to give a chance. It must give log-odds: "
            "leave out its last sigmoid, or fit it to the logarithm of the chance."
        )


def _reads_other_rows(model: Model, rows: np.ndarray, output: np.ndarray, players: int) -> bool:
    """Each row gets other neighbours, and then batches get another size and another mean."""
    shuffled = np.random.default_rng(0).permutation(len(rows))
    rising, half = np.argsort(output), len(rows) // (2 * players) * players
    tolerance = _TOLERANCE + 16 * np.finfo(output.dtype).eps * np.abs(output).max()
    for batch in (shuffled, rising[:half], rising[half:], shuffled[:players]):
        if np.abs(model(rows[batch]) - output[batch]).max() > tolerance:
            return True
    return False


def _gives_chances(model: Model, rows: np.ndarray, output: np.ndarray, adds: bool) -> bool:
    """Small log-odds can lie between 0 and 1 too, but they leave that range for far larger inputs.

    A correction to another leaf may be small and bounded, so it must fill much of the range.
    """
    factors = np.random.default_rng(0).uniform(-_FAR, _FAR, rows.shape).astype(np.float32)
    with suppress(UserError):  # it need not work on inputs that no game has
        output = np.concatenate([output, model(rows * factors)])
    low, high = output.min(), output.max()
    if adds:
        return bool(low >= 0 and high <= 1 and high - low > _WIDE)
    return bool(-_OVERSHOOT <= low < high <= 1 + _OVERSHOOT)
