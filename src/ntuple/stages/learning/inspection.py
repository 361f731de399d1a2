"""What a leaf learned, seen in games that it plays against itself. Makes no run."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field
from rich.console import Console

from ntuple.arena.play import play_games
from ntuple.arena.seeds import split, validation_seeds
from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.interface import Leaf, LearnedLeaf
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings
from ntuple.report.leaf_figure import CalibrationBin, HeatMap, save_leaf_figure
from ntuple.report.terminal import show_notes, table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.framework.outputs import picture_path, writing
from ntuple.stages.framework.session import Session
from ntuple.statistics.clusters import clustered_mean
from ntuple.statistics.intervals import Interval
from ntuple.training.contributions import Contribution, of_inputs, of_tables
from ntuple.training.tables.survey import Survey, survey

_BATCH_GAMES = 20
_BINS = 10
_DEFAULT_MAPS = 6
_WITHOUT_NOTE = (
    "Without a tuple, feature or input, a seat's win chance moves by `shift` on average, and the "
    "cross-entropy against the games' results rises by `loss`."
)


class InspectConfig(Config):
    leaf: Reference
    games: Annotated[int, Field(ge=2, le=20_000)]
    trading: bool
    tuples: Annotated[list[list[str]], Field(max_length=24)] | None
    out: Reference | None
    overwrite: bool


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
    path: str | None


def inspect_leaf(config: InspectConfig, session: Session) -> Inspection:
    leaf = find_leaf(session.store, config.leaf).leaf
    if not isinstance(leaf, LearnedLeaf):
        raise UserError(f"leaf={config.leaf} has no tables. Name default, a train run or its file.")
    tables = _tables_of(leaf)
    for names in config.tuples or ():
        if not tables or tuple(names) not in tables.layout.tuples:
            raise UserError(f"The leaf has no tuple {names}. `ntuple inspect` lists those it has.")
    path = picture_path(config.out, config.overwrite)

    uses, features, maps = list[TableUse](), dict[str, Contribution](), list[HeatMap]()
    with announcing_compiles(session):
        games = _play(leaf, replace(leaf.rules, trading=config.trading), config, session)
        seen = interruptibly(lambda: survey(leaf, tables.layout if tables else None, games))
        inputs = _ranked(interruptibly(lambda: of_inputs(leaf, games)))
        if tables:
            by_table, features = interruptibly(lambda: of_tables(leaf, tables, games, seen.visits))
            for (key, span), each in zip(tables.layout.spans().items(), by_table, strict=True):
                uses.append(_use(key, tables.weights[span], seen.visits[span], each))
            maps = [_heat_map(tables, seen, tuple(key)) for key in config.tuples or _telling(uses)]
    bins = calibration(seen)
    if path:
        with writing(path) as draft:
            save_leaf_figure(bins, maps, draft)
    out = str(path) if path else None
    return Inspection(leaf.sha256, len(games), uses, _ranked(features), inputs, bins, maps, out)


def _tables_of(leaf: Leaf) -> TablesLeaf | None:
    """Those that count in its score. Under a model that judges alone, they only find choices."""
    model = leaf.part("model")
    return None if model and not model.adds else leaf.part("tables")


def _ranked(named: dict[str, Contribution]) -> dict[str, Contribution]:
    return dict(sorted(named.items(), key=lambda item: -item[1].shift))


def _telling(uses: list[TableUse]) -> list[list[str]]:
    several = sorted((use for use in uses if len(use.features) > 1), key=lambda use: -use.spread)
    return [use.features for use in several[:_DEFAULT_MAPS]]


def calibration(seen: Survey) -> list[CalibrationBin]:
    """Predicted against actual wins, by tenths of the prediction."""
    game = np.broadcast_to(seen.game[:, None], seen.chances.shape)
    tenth, bins = np.minimum(seen.chances * _BINS // 1, _BINS - 1), []
    for rows in (tenth == each for each in np.unique(tenth)):
        won, predicted = clustered_mean(seen.won[rows], game[rows]), seen.chances[rows]
        margin = won.high - won.mean
        bins.append(CalibrationBin(float(predicted.mean()), won.mean, margin, len(predicted)))
    return bins


def _play(leaf: Leaf, rules: Rules, config: InspectConfig, session: Session) -> Games:
    batches = split(validation_seeds(range(config.games)), _BATCH_GAMES)
    played = []
    with session.progress.task("inspect", config.games, "games") as advance:
        for batch in session.executor.map(_play_batch, (leaf, rules), batches):
            played.append(batch)
            advance(len(batch))
    return Games.concat(played)


def _play_batch(shared: tuple[Leaf, Rules], seeds: range) -> Games:
    leaf, rules = shared
    players = [Search(leaf, SearchSettings(depth=1))] * rules.players
    return play_games(rules, players, seeds)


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
    sums = (leaf.weights[span].reshape(shape) * visits).sum(axis=2) / UNIT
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


def _show(result: Inspection, console: Console) -> None:
    console.print(f"Leaf {result.sha256[:12]}, in {result.games:,} games against itself\n")
    headings = ("weights", "trained", "visited", "blank reads", "spread", "tuple")
    uses = [
        (
            f"{use.weights:,}",
            f"{use.trained:.0%}",
            f"{use.visited:.0%}",
            f"{use.blank_reads:.1%}",
            f"{use.spread:.3f}",
            ", ".join(use.features),
        )
        for use in result.tables
    ]
    if uses:
        console.print(table(headings, uses, numeric=headings[:-1]), "")
    show_notes([_WITHOUT_NOTE, ""], console)
    tuples = {", ".join(use.features): Contribution(use.shift, use.loss) for use in result.tables}
    _show_contributions("tuple", _ranked(tuples), console)
    _show_contributions("feature", result.features, console)
    _show_contributions("input", result.inputs, console)
    columns = ("predicted", "won", "95% margin", "positions")
    bins = [
        (f"{each.predicted:.1%}", f"{each.won:.1%}", f"{each.margin:.1%}", f"{each.positions:,}")
        for each in result.calibration
    ]
    console.print(table(columns, bins, numeric=columns))
    if result.path:
        console.print(f"\nThe heat maps and the calibration plot are in {result.path}")
    else:
        for heat in result.heat_maps:
            _show_heat_map(heat, console)


def _show_contributions(kind: str, named: dict[str, Contribution], console: Console) -> None:
    headings = ("shift", "loss", "95% margin", kind)
    rows = [
        (f"{it.shift:.2%}", f"{it.loss.mean:+.4f}", f"{it.loss.high - it.loss.mean:.4f}", name)
        for name, it in named.items()
    ]
    if rows:
        console.print(table(headings, rows, numeric=headings[:-1]), "")


def _show_heat_map(heat: HeatMap, console: Console) -> None:
    console.print(f"\n[{', '.join(heat.features)}] in hundredths of log-odds")
    headings = (" \\ ".join(heat.features[:2]), *heat.columns)
    rows = [
        (label, *("." if value is None else round(100 * value) for value in values))
        for label, values in zip(heat.rows, heat.values, strict=True)
    ]
    console.print(table(headings, rows, numeric=headings))


COMMAND = Command(InspectConfig, inspect_leaf, _show)
