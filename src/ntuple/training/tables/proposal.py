"""Choosing tuples to add to a layout, by what its trained tables still get wrong.

A tuple is worth the loss that one Newton step on its cells would save, as a split is in gradient
boosting. The step is taken on half of the games and scored on the other half, and then the other
way round, so a large table gains nothing by fitting noise.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ntuple.compiler.jit import Array, jit
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import Feature, FunctionFeature
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.training.sampling import sample_positions
from ntuple.training.tables.settings import TDSettings

Names = tuple[str, ...]

MAX_LENGTH = 4
_MAX_CELLS = 4000
_POSITIONS = 100_000  # about so many are searched
_BATCH = 4000
_BEAM = 3  # the best tuples of each length, which are tried with one more feature
_WORTH_IT = 1.1  # the factor by which one more feature must raise a tuple's gain
_SHRINKAGE = 30.0  # added to each cell's curvature: a cell of about 160 reads takes half its step


@dataclass(frozen=True)
class Proposal:
    features: list[str]
    weights: int
    gain: float  # the loss against TD targets that it saves after those before it, in nats


def propose_tuples(
    leaf: TablesLeaf, own: Sequence[FunctionFeature], shards: Sequence[Games], count: int
) -> list[Proposal]:
    """Up to `count`, each the best after those before it."""
    known = FEATURES | {feature.name: feature for feature in own}
    known = {name: feature for name, feature in known.items() if feature.edges}
    errors = _Errors(leaf, known, own, shards)
    short = [name for name in errors.varying if f"{name}_coarse" not in known]
    # Trying every pair is most of the work, so only each feature's best are tried again.
    pairs = {each for name in short for each in _best(errors.gains((name,), short), _BEAM)}
    layout, proposals = leaf.layout, list[Proposal]()
    while len(proposals) < count:
        gains = _search(errors, sorted(pairs), short)
        new = (each for each in _best(gains) if gains[each] > 0 and _is_new(each, layout))
        names = next((each for each in new if _with_tuple(layout, each, own)), None)
        if names is None:
            break
        proposals.append(Proposal(list(names), errors.size(names), gains[names]))
        errors.take_step(names)
        layout = _with_tuple(layout, names, own) or layout
    return proposals


def _search(errors: "_Errors", pairs: Sequence[Names], short: Sequence[str]) -> dict[Names, float]:
    """Every feature alone, the pairs, and longer tuples that grow from the best of them."""
    found, level = errors.gains((), errors.varying), dict[Names, float]()
    for first, second in pairs:
        level |= errors.gains((first,), [second])
    for _ in range(2, MAX_LENGTH):
        found, longer = found | level, dict[Names, float]()
        for names in _best(level, _BEAM):
            grown = errors.gains(names, short).items()
            longer |= {each: gain for each, gain in grown if gain > _WORTH_IT * level[names]}
        level = longer
    return found | level


def _best(gains: Mapping[Names, float], count: int | None = None) -> list[Names]:
    return sorted(gains, key=lambda names: -gains[names])[:count]


def _is_new(names: Names, layout: Layout) -> bool:
    """Whether no table of the layout could already learn all that this one would."""
    finer = ({*old, *(f"{name}_coarse" for name in old)} for old in layout.tuples)
    return not any(old.issuperset(names) for old in finer)


def _with_tuple(layout: Layout, names: Names, own: Sequence[FunctionFeature]) -> Layout | None:
    """None where the layout has no room for it."""
    try:
        return replace(layout, tuples=[*layout.tuples, names], own=own)
    except UserError:
        return None


class _Errors:
    """A leaf's errors against TD targets, with a row for each seat of a sample of positions."""

    def __init__(
        self,
        leaf: TablesLeaf,
        known: Mapping[str, Feature],
        own: Sequence[FunctionFeature],
        shards: Sequence[Games],
    ) -> None:
        self._sizes = {name: len(feature.edges) + 1 for name, feature in known.items()}
        sample = sample_positions(leaf, shards, _POSITIONS, TDSettings().lam)
        chances, self._positions = sample.chances.ravel(), len(sample.chances)
        self._buckets = dict(zip(known, _buckets(known, own, sample.positions), strict=True))
        self.varying = [name for name in known if np.ptp(self._buckets[name])]
        self._half = np.repeat(sample.game % 2, leaf.rules.players).astype(np.uint16)
        slopes = [sample.targets.ravel() - chances, chances * (1 - chances)]
        self._slopes = np.stack(slopes, axis=1, dtype=np.float32)

    def size(self, names: Names) -> int:
        return math.prod(self._sizes[name] for name in names)

    def gains(self, names: Names, more: Iterable[str]) -> dict[Names, float]:
        """Of the tuple with each of these features in turn."""
        cells, gains = self._cells(names), {}
        for name in more:
            if name not in names and self.size((*names, name)) <= _MAX_CELLS:
                error, curvature = self._sums(cells, names, name)
                step = (error / (curvature + _SHRINKAGE))[::-1]  # that of the other half
                saved = (step * (error - step * curvature / 2)).sum()
                gains[tuple(sorted((*names, name)))] = float(saved / self._positions)
        return gains

    def take_step(self, names: Names) -> None:
        """As if the leaf had learned this table."""
        error, curvature = self._sums(self._cells(names[:-1]), names[:-1], names[-1]).sum(axis=1)
        step = np.tile(error / (curvature + _SHRINKAGE), 2)
        self._slopes[:, 0] -= step[self._cells(names)] * self._slopes[:, 1]

    def _cells(self, names: Names) -> np.ndarray:
        """Each row's, in a table whose first axis is the half of the games."""
        cells = self._half
        for name in names:
            cells = cells * self._sizes[name] + self._buckets[name]
        return cells

    def _sums(self, cells: np.ndarray, names: Names, last: str) -> np.ndarray:
        """The summed error and curvature, by half and cell of the tuple with one more feature."""
        sums = np.zeros((2 * self.size(names), self._sizes[last], 2))
        _add_up(cells, self._buckets[last], self._slopes, sums)
        return np.moveaxis(sums.reshape(2, -1, 2), 2, 0)


def _buckets(
    known: Mapping[str, Feature], own: Sequence[FunctionFeature], positions: Positions
) -> np.ndarray:
    """By feature and row."""
    read, parts = AmountReader(list(known), own), []
    boards, board_of, states = positions
    for first in range(0, len(states), _BATCH):
        part = slice(first, first + _BATCH)
        amounts = read(Positions(boards, board_of[part], states[part]))
        columns = zip(known.values(), amounts.reshape(-1, len(known)).T, strict=True)
        buckets = [np.searchsorted(feature.edges, column, "right") for feature, column in columns]
        parts.append(np.array(buckets, np.uint8))
    return np.concatenate(parts, axis=1)


@jit
def _add_up(cells: Array, buckets: Array, slopes: Array, sums: Array) -> None:
    for row in range(len(cells)):
        sums[cells[row], buckets[row], 0] += slopes[row, 0]
        sums[cells[row], buckets[row], 1] += slopes[row, 1]
