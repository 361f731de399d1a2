"""What a leaf learned, as seen in some games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.interface import Leaf
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.statistics.clusters import clustered_mean
from ntuple.statistics.intervals import Interval
from ntuple.training.contributions import Contribution, of_inputs, of_tables
from ntuple.training.tables.survey import Survey, survey

_BINS = 10
_DEFAULT_MAPS = 6


@dataclass(frozen=True)
class CalibrationBin:
    predicted: float
    won: float
    margin: float  # half the width of a 95% interval for `won`
    positions: int


@dataclass(frozen=True)
class HeatMap:
    features: list[str]
    rows: list[str]  # the buckets of the first feature
    columns: list[str]  # and of the second
    values: list[list[float | None]]  # log-odds above the table's mean; None where never read


@dataclass(frozen=True)
class TableUse:
    features: list[str]
    weights: int
    trained: float  # the share of its weights that are not 0
    visited: float  # the share that these games read
    blank_reads: float  # the share of reads that found a 0
    spread: float  # the standard deviation of what it adds to a score, in log-odds
    shift: float  # without it: see `Contribution`
    loss: Interval


@dataclass(frozen=True)
class Inspection:
    sha256: str
    games: int
    tables: list[TableUse]
    features: dict[str, Contribution]  # in the tables; the largest shift first
    inputs: dict[str, Contribution]  # of a net or a model; likewise
    calibration: list[CalibrationBin]
    heat_maps: list[HeatMap]
    path: str | None = None  # of its picture


def check_tuples(leaf: Leaf, tuples: Sequence[Sequence[str]]) -> None:
    tables = leaf.scoring_tables
    for names in tuples:
        if not tables or tuple(names) not in tables.layout.tuples:
            raise UserError(f"The leaf has no tuple {names}. `ntuple inspect` lists those it has.")


def inspect_leaf(leaf: Leaf, games: Games, mapped: Sequence[Sequence[str]]) -> Inspection:
    """`mapped` are the tuples that get a heat map. If there are none, the most telling ones do."""
    tables = leaf.scoring_tables
    seen = survey(leaf, tables.layout if tables else None, games)
    uses, features, maps = list[TableUse](), dict[str, Contribution](), list[HeatMap]()
    if tables:
        by_table, features = of_tables(leaf, tables, games, seen.visits)
        for (names, span), each in zip(tables.layout.spans().items(), by_table, strict=True):
            uses.append(_use(names, tables.played_weights[span], seen.visits[span], each))
        maps = [_heat_map(tables, seen, tuple(names)) for names in mapped or _telling(uses)]
    inputs, bins = of_inputs(leaf, games), _calibration(seen)
    return Inspection(leaf.sha256, len(games), uses, ranked(features), ranked(inputs), bins, maps)


def ranked(named: dict[str, Contribution]) -> dict[str, Contribution]:
    return dict(sorted(named.items(), key=lambda item: -item[1].shift))


def _telling(uses: list[TableUse]) -> list[list[str]]:
    several = sorted((use for use in uses if len(use.features) > 1), key=lambda use: -use.spread)
    return [use.features for use in several[:_DEFAULT_MAPS]]


def _calibration(seen: Survey) -> list[CalibrationBin]:
    """Predicted against actual wins, by tenths of the prediction."""
    game = np.broadcast_to(seen.game[:, None], seen.chances.shape)
    tenth, bins = np.minimum(seen.chances * _BINS // 1, _BINS - 1), []
    for rows in (tenth == each for each in np.unique(tenth)):
        won, predicted = clustered_mean(seen.won[rows], game[rows]), seen.chances[rows]
        margin = won.high - won.mean
        bins.append(CalibrationBin(float(predicted.mean()), won.mean, margin, len(predicted)))
    return bins


def _use(
    names: tuple[str, ...], weights: np.ndarray, visits: np.ndarray, without: Contribution
) -> TableUse:
    mean = np.average(weights, weights=visits)
    return TableUse(
        features=list(names),
        weights=len(weights),
        trained=float((weights != 0).mean()),
        visited=float((visits > 0).mean()),
        blank_reads=float(np.average(weights == 0, weights=visits)),
        spread=float(np.sqrt(np.average((weights - mean) ** 2, weights=visits)) / UNIT),
        shift=without.shift,
        loss=without.loss,
    )


def _heat_map(leaf: TablesLeaf, seen: Survey, names: tuple[str, ...]) -> HeatMap:
    span, shown = leaf.layout.spans()[names], [leaf.layout.features[name] for name in names[:2]]
    shape = (len(shown[0].edges) + 1, len(shown[1].edges) + 1 if len(shown) > 1 else 1, -1)
    visits = seen.visits[span].reshape(shape)
    sums = (leaf.played_weights[span].reshape(shape) * visits).sum(axis=2) / UNIT
    # Adding one number to a whole table changes no win chance, so only differences mean anything.
    centre = sums.sum() / visits.sum()
    values = [
        [
            float(summed / reads - centre) if reads else None
            for summed, reads in zip(*row, strict=True)
        ]
        for row in zip(sums, visits.sum(axis=2), strict=True)
    ]
    labels = [feature.labels() for feature in shown]
    return HeatMap(list(names), labels[0], labels[1] if len(labels) > 1 else [""], values)
