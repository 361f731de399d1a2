"""Write the rows that the learners see, for a user's own tools."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Annotated, Any

import pyarrow.parquet as pq
from pydantic import Field
from rich.console import Console

from ntuple.arena.seeds import split
from ntuple.configs.schema import Config, OneOrMore, Reference
from ntuple.executors.threads import ThreadExecutor, interruptibly
from ntuple.game.records import Games
from ntuple.leaves.features.feature import FunctionFeature, from_header, to_header
from ntuple.leaves.model.inputs import input_names
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.leaf_source import LeafSource, find_leaf, usual_leaf
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.layouts import LayoutConfig
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run
from ntuple.store.store import Store
from ntuple.training.rows import RowRecipe, rows_digest, write_rows

FOLDER = "positions"
_FEATURES_FILE = "features.json"  # the text of the user's features among the columns
FILE_GAMES = 125
_MOST_THREADS = 4
"""Each holds the rows of one file, which take about 100 MB, and the whole stays under 1 GB."""


class PositionsConfig(Config):
    data: OneOrMore[Reference]
    layout: LayoutConfig | None = None
    keep: Annotated[float, Field(gt=0, le=1)]
    leaf: Reference | None
    lam: Annotated[float, Field(ge=0, le=1)]
    subtract_luck: bool


@dataclass(frozen=True)
class PositionsResult(StageResult):
    rows: int
    leaf_sha256: str  # of the leaf behind `target` and `leaf_score`
    inputs: list[str]  # the columns that a model may read
    path: Path  # a folder of Parquet files


def positions(config: PositionsConfig, session: Session) -> PositionsResult:
    store = session.store
    data = TrainingData(store, config.data)
    named = config.leaf and find_leaf(store, config.leaf, data.rules)
    source = named or usual_leaf(store, data.rules)
    source.leaf.check_rules(data.rules)
    runs = [run.id for run in data.runs]
    with announcing_compiles(session):
        own = own_features(source, config.layout.own_features(store) if config.layout else ())
        recipe = RowRecipe(source.leaf, own, config.lam, config.subtract_luck, config.keep)
        # The first game's rows stand for the code that writes them, as a version would.
        sample = interruptibly(lambda: rows_digest(replace(recipe, keep=1), data[0].take([0])))
    plan = Plan(
        "positions",
        "positions",
        config.model_copy(update={"data": runs, "leaf": source.reference}),
        dict.fromkeys(runs, "data") | source.as_input("leaf"),
        {"leaf": source.leaf.sha256, "rows": sample},
        versions=(),
    )
    run, reused = run_stage(session, plan, partial(_work, recipe, data, session))
    path = (store.artifacts(run).folder / FOLDER).resolve()
    return PositionsResult(
        run.id, run.stage, reused, **store.result(run), inputs=input_names(own), path=path
    )


def own_features(
    source: LeafSource, more: Iterable[FunctionFeature]
) -> tuple[FunctionFeature, ...]:
    """A leaf's and some more. Of two with one name, the later counts."""
    features = [feature for part in reversed(source.leaf.parts()) for feature in part.own_features]
    return tuple({feature.name: feature for feature in (*features, *more)}.values())


def stored_features(store: Store, run: Run) -> tuple[FunctionFeature, ...]:
    """The user's features among the columns of a positions run. They are not yet trusted."""
    return from_header(json.loads(store.artifacts(run).read_text(_FEATURES_FILE)))


def _work(
    recipe: RowRecipe, data: TrainingData, session: Session, active: ActiveRun
) -> dict[str, Any]:
    started, artifacts, executor = time.monotonic(), active.artifacts, session.executor
    if isinstance(executor, ThreadExecutor):
        executor = ThreadExecutor(min(executor.workers, _MOST_THREADS))
    artifacts.write_text(_FEATURES_FILE, json.dumps(to_header(recipe.own)))
    total = sum(session.store.result(run)["games"] for run in data.runs)
    with session.progress.task("positions", total, "games") as advance:

        def missing() -> Iterator[tuple[int, Games]]:
            for first, games in _batches(data):
                if artifacts.intact(_file(first)):
                    advance(len(games))
                else:
                    yield first, games

        batches, waiting = tee(missing())
        with closing(executor.map(write_rows, recipe, batches)) as files:
            for file, (first, games) in zip(files, waiting, strict=True):
                with artifacts.writing(_file(first)) as draft:
                    draft.write_bytes(file)
                advance(len(games))
    paths = (artifacts.folder / name for name in artifacts.names(FOLDER))
    rows = sum(pq.read_metadata(path).num_rows for path in paths)
    active.log_metrics({"rows": rows, "seconds": time.monotonic() - started})
    return {"rows": rows, "leaf_sha256": recipe.leaf.sha256}


def _batches(data: TrainingData) -> Iterator[tuple[int, Games]]:
    """The games of each file, and how many come before them."""
    before = 0
    for shard in map(data.__getitem__, range(len(data))):
        for part in split(range(len(shard)), FILE_GAMES):
            yield before + part.start, shard.take(part)
        before += len(shard)


def _file(first: int) -> str:
    return f"{FOLDER}/{first:010d}.parquet"


def _show(result: PositionsResult, console: Console) -> None:
    console.print(f"{result.rows:,} rows.")
    console.print(f"path  {result.path}\nrun   {result.run}")


COMMAND = Command(PositionsConfig, positions, _show)
