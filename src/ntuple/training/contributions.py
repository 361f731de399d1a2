"""What each tuple, feature and input adds to a leaf: how its scores change without that one.

Nothing is trained again. So of two features that say the same, each may seem to matter, though
the other could learn to take its place.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from ntuple.game.records import Games
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.interface import Leaf
from ntuple.leaves.tables.layout import WINDOWS
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.reader import IndexReader
from ntuple.statistics.clusters import clustered_mean
from ntuple.statistics.intervals import Interval
from ntuple.training.sampling import Sample, sample_positions

_TABLE_POSITIONS = 20_000
_INPUT_POSITIONS = 4000  # a net or a model is run once for each input


@dataclass(frozen=True)
class Contribution:
    shift: float  # the mean size of the change in a seat's win chance
    loss: Interval  # the rise in cross-entropy against the games' results less luck, in nats


def of_tables(
    leaf: Leaf, tables: TablesLeaf, games: Games, visits: np.ndarray
) -> tuple[list[Contribution], dict[str, Contribution]]:
    """By table, in the layout's order, and by feature. `visits` counts the reads of each weight.

    A table is blanked. A feature is averaged out of each table, over the cells that differ in it
    alone and as often as they are read, so no cell counts that play never meets.
    """
    sample = sample_positions(leaf, [games], _TABLE_POSITIONS, lam=1)
    layout, weights = tables.layout, tables.played_weights / UNIT
    indexes = np.sort(IndexReader(layout)(sample.positions))  # so, by table
    scores, by_table = leaf.scores(sample.positions) / UNIT, []
    changes = {name: np.zeros(scores.shape) for name in layout.features}
    for table, (names, span) in enumerate(layout.spans().items()):
        read = indexes[:, :, table:] if names == WINDOWS else indexes[:, :, table : table + 1]
        by_table.append(_measure(sample, scores, -weights[read].sum(axis=2)))
        for axis, name in enumerate(() if names == WINDOWS else names):
            cells, reads = (each[span].reshape(layout.shapes[table]) for each in (weights, visits))
            summed = (cells * reads).sum(axis, keepdims=True)
            means = summed / np.maximum(reads.sum(axis, keepdims=True), 1)
            changes[name] += (means - cells).ravel()[read[:, :, 0] - span.start]
    return by_table, {name: _measure(sample, scores, change) for name, change in changes.items()}


def of_inputs(leaf: Leaf, games: Games) -> dict[str, Contribution]:
    """Each input of the leaf's input function is in turn held at its mean."""
    function = leaf.input_function()
    if function is None:
        return {}
    sample = sample_positions(leaf, [games], _INPUT_POSITIONS, lam=1)
    scores, rows = leaf.scores(sample.positions) / UNIT, function.rows(sample.positions)
    whole, means, found = function.output(rows), rows.mean(axis=0), {}
    for name in function.names:
        without = function.output(np.where(np.array(function.names) == name, means, rows))
        found[name] = _measure(sample, scores, (without - whole).reshape(scores.shape))
    return found


def loss_saved(before: Leaf, after: Leaf, shards: Sequence[Games]) -> Interval:
    """How much lower the second leaf's loss is."""
    sample = sample_positions(before, shards, 5 * _TABLE_POSITIONS, lam=1)
    worse, better = (leaf.scores(sample.positions) / UNIT for leaf in (before, after))
    return _measure(sample, better, worse - better).loss


def _measure(sample: Sample, scores: np.ndarray, change: np.ndarray) -> Contribution:
    before, after = log_softmax(scores, axis=1), log_softmax(scores + change, axis=1)
    rise = ((before - after) * sample.targets).sum(axis=1)
    shift = float(np.abs(np.exp(after) - np.exp(before)).mean())
    return Contribution(shift, clustered_mean(rise, sample.game))
