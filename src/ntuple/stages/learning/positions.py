"""Write the rows that the learners see, for a user's own tools."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any

import pyarrow.parquet as pq
from pydantic import Field
from rich.console import Console

from ntuple.arena.seeds import split
from ntuple.configs.schema import Config, OneOrMore, Reference
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.records import Games
from ntuple.leaves.features.feature import FunctionFeature, from_header, to_header
from ntuple.leaves.model.inputs import input_names
from ntuple.sources.layouts import LayoutConfig, own_features
from ntuple.sources.leaves import find_leaf, usual_leaf
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Block, Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.record import Run
from ntuple.store.store import Store
from ntuple.training.rows import RowSettings, write_rows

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
    source = find_leaf(store, config.leaf, data.rules) if config.leaf else usual_leaf(data.rules)
    own = own_features(source.leaf, config.layout.own_features(store) if config.layout else ())
    settings = RowSettings(source.leaf, own, config.lam, config.subtract_luck, config.keep)
    if isinstance(session.executor, ThreadExecutor):
        workers = min(session.executor.workers, _MOST_THREADS)
        session = replace(session, executor=ThreadExecutor(workers))

    def work(job: Job) -> dict[str, Any]:
        job.artifacts.write_text(_FEATURES_FILE, json.dumps(to_header(own)))
        blocks = job.in_blocks(list(_blocks(data, job)), write_rows, settings, "games")
        rows = sum(pq.read_metadata(job.artifacts.path(*each.files)).num_rows for each in blocks)
        job.run.log_metrics({"rows": rows})
        return {"rows": rows, "leaf_sha256": source.leaf.sha256}

    pinned = config.model_copy(update={"data": data.ids, "leaf": source.reference})
    done = run_stage(session, Plan("positions", "positions", pinned), work)
    path = store.artifacts(done.run).whole_folder(FOLDER)
    written = set(pq.read_schema(path / _file_name(0)).names)  # an older run has fewer
    inputs = [name for name in input_names(own) if name in written]
    return done.result(PositionsResult, inputs=inputs, path=path)


def stored_features(store: Store, run: Run) -> tuple[FunctionFeature, ...]:
    """The user's features among the columns of a positions run. They are not yet trusted."""
    return from_header(json.loads(store.artifacts(run).read_text(_FEATURES_FILE)))


def _file_name(games_before: int) -> str:
    return f"{games_before:010d}.parquet"


def _blocks(data: TrainingData, job: Job) -> Iterator[Block]:
    read = lru_cache(1)(data.__getitem__)

    def batches(first: int, shard: int, part: range) -> list[tuple[int, Games]]:
        return [(first, read(shard).take(part))]

    def store_file(name: str, files: list[bytes]) -> None:
        job.artifacts.write_bytes(name, *files)

    first = 0
    for shard, size in enumerate(data.sizes):
        for part in split(range(size), FILE_GAMES):
            name = f"{FOLDER}/{_file_name(first)}"
            yield Block(
                (name,), [part], partial(store_file, name), partial(batches, first, shard, part)
            )
            first += len(part)


def _show(result: PositionsResult, console: Console) -> None:
    console.print(f"{result.rows:,} rows.")
    console.print(f"path  {result.path}\nrun   {result.run}")


COMMAND = Command(PositionsConfig, positions, _show)
