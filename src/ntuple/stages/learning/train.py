"""Fit n-tuple tables to stored games: seeded passes over shuffled shards."""

import functools
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ntuple.configs.schema import Config, OneOrMore, Reference, Whole, override
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.leaves.file import save_leaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.stages.framework.leaf_source import LEAF_FILE, LeafSource, find_leaf
from ntuple.stages.framework.lifecycle import COMPILING, Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.checkpoints import drop_checkpoints, load_checkpoint, save_checkpoint
from ntuple.stages.learning.origin import leaf_origin
from ntuple.stages.learning.strength import CurveConfig, inner_points, strength_metrics, win_rate
from ntuple.stages.learning.training_data import TrainingData
from ntuple.statistics.intervals import Interval
from ntuple.store.active import ActiveRun
from ntuple.store.code_version import package_digest
from ntuple.training.tables import td
from ntuple.training.tables.settings import TDSettings

CHECKPOINT_SECONDS = 20.0


class LayoutConfig(Config):
    tuples: list[list[str]]
    hex_windows: bool = False

    def build(self) -> Layout:
        return Layout(self.tuples, self.hex_windows)


class TrainConfig(Config):
    data: OneOrMore[Reference]
    init: Reference | None
    layout: LayoutConfig | None = None  # None: that of `init`
    seed: Annotated[Whole, Field(ge=0, lt=2**63)]
    steps: OneOrMore[float]
    td: dict[str, Any]
    curve: CurveConfig


@dataclass(frozen=True)
class TrainResult(StageResult):
    sha256: str  # of the weights
    weights: int
    cross_entropy: float  # against the outcome, over the last pass
    win_rate_vs_hand: Interval | None  # the strength curve's last point
    leaf_file: Path


@dataclass(frozen=True)
class _Visit:
    """One shard in one pass."""

    shard: int
    settings: TDSettings
    order_seed: int


def train(config: TrainConfig, session: Session, name: str = "") -> TrainResult:
    store = session.store
    passes = pass_settings(config.td, config.steps)
    layout = config.layout.build() if config.layout else None
    data = TrainingData(store, config.data)
    init = find_leaf(store, config.init) if config.init else None
    trainer = _trainer(layout, data, init)
    plan = Plan(
        "train",
        name or "train",
        config.model_copy(
            update={"data": [run.id for run in data.runs], "init": init and init.reference}
        ),
        {**{run.id: "data" for run in data.runs}, **(init.as_input("init") if init else {})},
        {"init": init.leaf.sha256 if init else "", "trainer": trainer_version()},
    )

    def work(active: ActiveRun) -> dict[str, Any]:
        started = time.monotonic()
        visits = list(_visits(data, passes, config.seed))
        cross_entropy = _fit(trainer, visits, data, config.curve, active, session, plan.name)
        leaf, strength = trainer.leaf(), None
        if config.curve.games:
            strength = win_rate(leaf, data.rules, config.curve, session.executor)
            active.log_metrics(strength_metrics(strength), len(visits))
        figures = {
            "cross_entropy": cross_entropy,
            "win_rate_vs_hand": strength and asdict(strength),
        }
        origin = leaf_origin(store, store.find(active.id), data.runs, init)
        with active.artifacts.writing(LEAF_FILE) as draft:
            save_leaf(leaf, draft, {**origin, **figures})
        drop_checkpoints(active.artifacts)
        active.log_metrics({"seconds": time.monotonic() - started}, len(visits))
        return {"sha256": leaf.sha256, "weights": int(leaf.layout.size), **figures}

    run, reused = run_stage(session, plan, work)
    result = store.result(run)
    if result["win_rate_vs_hand"]:
        result["win_rate_vs_hand"] = Interval(**result["win_rate_vs_hand"])
    leaf_file = store.artifacts(run).path(LEAF_FILE)
    return TrainResult(run.id, run.stage, reused, **result, leaf_file=leaf_file)


def pass_settings(settings: Mapping[str, Any], steps: Sequence[float]) -> list[TDSettings]:
    """From a config's `td` node and its `steps`."""
    return [override(TDSettings(), {**settings, "step": step}, "td") for step in steps]


@functools.cache
def trainer_version() -> str:
    """The engine's signature covers play but not learning, so reuse also depends on this."""
    return package_digest(td)


def _trainer(layout: Layout | None, data: TrainingData, init: LeafSource | None) -> td.Trainer:
    if init is None:
        if layout is None:
            raise UserError("Training from zero needs a layout, such as layout=standard.")
        return td.Trainer(layout, data.rules, None)
    if not isinstance(init.leaf, TablesLeaf):
        raise UserError(f"init={init.label} is not a leaf of tables. Name a train run or its file.")
    init.leaf.check_rules(data.rules)
    return td.Trainer(layout or init.leaf.layout, data.rules, init.leaf)


def _visits(data: TrainingData, passes: Sequence[TDSettings], seed: int) -> Iterator[_Visit]:
    for index, settings in enumerate(passes):
        for shard, order_seed in data.shuffled(seed, index):
            yield _Visit(shard, settings, order_seed)


def _fit(
    trainer: td.Trainer,
    visits: Sequence[_Visit],
    data: TrainingData,
    curve: CurveConfig,
    active: ActiveRun,
    session: Session,
    label: str,
) -> float:
    """Make the visits that the last checkpoint lacks. Returns the last pass's cross-entropy."""
    start, last_pass = 0, np.zeros(2)  # summed cross-entropy, and positions
    if checkpoint := load_checkpoint(active.artifacts):
        start, arrays = checkpoint
        last_pass += arrays.pop("last_pass")
        trainer.restore(arrays)
    points = inner_points(len(visits), curve.points)
    saved_at = time.monotonic()
    with session.progress.task(label, len(visits), "shards", start) as advance:
        for done, visit in enumerate(visits[start:], start + 1):
            games = data.shard(visit.shard)
            learn = functools.partial(trainer.learn, games, visit.settings, visit.order_seed)
            with session.progress.if_slow(COMPILING) if done == start + 1 else nullcontext():
                loss = interruptibly(learn)
            if not math.isfinite(loss.cross_entropy):
                raise UserError(f"Training diverged at step size {visit.settings.step}. Lower it.")
            active.log_metrics({"loss": loss.cross_entropy, "td_error": loss.td_error}, done)
            if done > len(visits) - len(data):
                last_pass += (loss.cross_entropy * loss.positions, loss.positions)
            if curve.games and done in points:
                strength = win_rate(trainer.leaf(), data.rules, curve, session.executor)
                active.log_metrics(strength_metrics(strength), done)
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                active.flush()
                save_checkpoint(active.artifacts, done, {**trainer.state(), "last_pass": last_pass})
                saved_at = time.monotonic()
            advance(1)
    return float(last_pass[0] / max(last_pass[1], 1))
