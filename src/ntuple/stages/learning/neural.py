"""Fit a net to stored games, alone or on top of tables: seeded passes over shuffled shards."""

from __future__ import annotations

import functools
import importlib.util
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ntuple.configs.schema import Config, OneOrMore, Reference, Whole
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.leaves.file import save_leaf
from ntuple.leaves.net import inference
from ntuple.leaves.net.inputs import INPUTS, inputs_in
from ntuple.leaves.net.leaf import NetLeaf, blank_tables
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.stages.framework.leaf_source import LEAF_FILE, LeafSource, find_leaf
from ntuple.stages.framework.lifecycle import COMPILING, Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.checkpoints import drop_checkpoints, load_checkpoint, save_checkpoint
from ntuple.stages.learning.held_out import HeldOut, hold_out
from ntuple.stages.learning.origin import leaf_origin
from ntuple.stages.learning.strength import CurveConfig, inner_points, strength_metrics, win_rate
from ntuple.stages.learning.train import CHECKPOINT_SECONDS
from ntuple.stages.learning.training_data import TrainingData
from ntuple.statistics.intervals import Interval
from ntuple.store.active import ActiveRun
from ntuple.store.code_version import package_digest
from ntuple.training.net import labelling
from ntuple.training.net.labelling import label, parts_of
from ntuple.training.net.settings import Optimiser, Shape, Target
from ntuple.training.net.validation import Fit, measure_fit

if TYPE_CHECKING:
    from ntuple.training.net.trainer import NetTrainer


class ValidationConfig(Config):
    games: Annotated[Whole, Field(ge=1, le=20_000)]
    points: Annotated[Whole, Field(ge=1, le=1000)]


class NetRecipe(Config):
    """How a net is trained, whatever from."""

    net: Shape
    target: Target
    optimiser: Optimiser
    passes: Annotated[Whole, Field(ge=1, le=10_000)]
    device: Literal["auto", "cpu", "cuda"]
    validation: ValidationConfig


class NeuralConfig(NetRecipe):
    data: OneOrMore[Reference]
    init: Reference | None
    seed: Annotated[Whole, Field(ge=0, lt=2**63)]
    curve: CurveConfig


@dataclass(frozen=True)
class NeuralResult(StageResult):
    sha256: str  # of the weights, the tables' included
    weights: int  # of the net
    validation_loss: float  # cross-entropy against held-out results, less luck
    initial_validation_loss: float  # the same before training
    calibration_error: float
    win_rate_vs_hand: Interval | None  # the strength curve's last point
    leaf_file: Path


def require_torch(device: str) -> str:
    """The device to train on. Refuses a machine that lacks it, or lacks torch."""
    if importlib.util.find_spec("torch") is None:
        raise UserError(
            "Training a net needs torch, which is the extra `neural`. "
            "Install it: pip install 'ntuple[neural]', or in a checkout, scripts/setup neural"
        )
    from ntuple.training.net.trainer import pick_device

    return pick_device(device)


def neural(config: NeuralConfig, session: Session, name: str = "") -> NeuralResult:
    device, store = require_torch(config.device), session.store
    from ntuple.training.net.trainer import NetTrainer

    data = TrainingData(store, config.data)
    init = find_leaf(store, config.init) if config.init else None
    tables, weights = _starting_point(init, data, config.net)
    pinned = {"data": [run.id for run in data.runs], "init": init and init.reference}
    plan = Plan(
        "neural",
        name or "neural",
        config.model_copy(update={**pinned, "device": device}),
        {**{run.id: "data" for run in data.runs}, **(init.as_input("init") if init else {})},
        {"init": init.leaf.sha256 if init else "", "trainer": net_trainer_version()},
    )

    def work(active: ActiveRun) -> dict[str, Any]:
        started = time.monotonic()
        trainer = NetTrainer(tables, config.net, config.optimiser, config.seed, device)
        with session.progress.if_slow(COMPILING):
            held_out = interruptibly(
                lambda: hold_out(data, config.validation.games, trainer.leaf())
            )
        trainer.start(held_out.samples, weights)
        training = _Training(config, trainer, data, held_out, active, session)
        before = training.validate(0)
        visits = training.run(plan.name)
        after, strength = training.validate(visits), training.play(visits)
        for tenth, (forecast, wins) in after.calibration.items():
            active.log_metrics({"calibration_forecast": forecast, "calibration_wins": wins}, tenth)
        leaf = trainer.leaf()
        figures = {"win_rate_vs_hand": strength and asdict(strength)}
        origin = leaf_origin(store, store.find(active.id), data.runs, init)
        with active.artifacts.writing(LEAF_FILE) as draft:
            save_leaf(leaf, draft, {**origin, **figures})
        drop_checkpoints(active.artifacts)
        active.log_metrics({"seconds": time.monotonic() - started}, visits)
        return {
            "sha256": leaf.sha256,
            "weights": sum(array.size for array in leaf.net.arrays().values()),
            "validation_loss": after.loss,
            "initial_validation_loss": before.loss,
            "calibration_error": after.calibration_error,
            **figures,
        }

    run, reused = run_stage(session, plan, work)
    result = store.result(run)
    if result["win_rate_vs_hand"]:
        result["win_rate_vs_hand"] = Interval(**result["win_rate_vs_hand"])
    leaf_file = store.artifacts(run).path(LEAF_FILE)
    return NeuralResult(run.id, run.stage, reused, **result, leaf_file=leaf_file)


@functools.cache
def net_trainer_version() -> str:
    """The engine's signature covers neither learning nor a net's play, so reuse depends on this."""
    return package_digest(labelling, inference)


def _starting_point(
    init: LeafSource | None, data: TrainingData, shape: Shape
) -> tuple[TablesLeaf, NetWeights | None]:
    if init is None:
        return blank_tables(data.rules), None
    leaf = init.leaf
    leaf.check_rules(data.rules)
    if isinstance(leaf, TablesLeaf):
        return leaf, None
    if not isinstance(leaf, NetLeaf):
        raise UserError(f"init={init.label} has no weights. Name tables or a net, or leave it out.")
    if (leaf.net.inputs, leaf.net.head.shape) != (
        inputs_in(shape.inputs),
        (shape.hidden, shape.head),
    ):
        groups = ",".join(dict.fromkeys(INPUTS[name].group for name in leaf.net.inputs))
        hidden, head = leaf.net.head.shape
        raise UserError(
            f"init={init.label} is a net of another shape. "
            f"Set net.inputs=[{groups}] net.hidden={hidden} net.head={head}."
        )
    return leaf.tables, leaf.net


@dataclass(frozen=True)
class _Training:
    """A visit is one shard in one pass. Metrics and checkpoints count visits."""

    config: NeuralConfig
    trainer: NetTrainer
    data: TrainingData
    held_out: HeldOut
    active: ActiveRun
    session: Session

    def run(self, name: str) -> int:
        """Make the visits that the last checkpoint lacks. Returns how many there are in all."""
        config, artifacts, start = self.config, self.active.artifacts, 0
        visits = [
            visit
            for index in range(config.passes)
            for visit in self.data.shuffled(config.seed, index)
        ]
        if checkpoint := load_checkpoint(artifacts):
            start, arrays = checkpoint
            self.trainer.restore(arrays)
        saved_at = time.monotonic()
        with self.session.progress.task(name, len(visits), "shards", start) as advance:
            for done, (shard, seed) in enumerate(visits[start:], start + 1):
                self._visit(shard, seed, done, len(visits))
                if done in inner_points(len(visits), config.validation.points):
                    self.validate(done)
                if done in inner_points(len(visits), config.curve.points):
                    self.play(done)
                if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                    self.active.flush()
                    save_checkpoint(artifacts, done, self.trainer.state())
                    saved_at = time.monotonic()
                advance(1)
        return len(visits)

    def validate(self, done: int) -> Fit:
        fit = measure_fit(self.trainer.scores(self.held_out.samples), self.held_out.samples)
        metrics = {"validation_loss": fit.loss, "calibration_error": fit.calibration_error}
        self.active.log_metrics(metrics, done)
        return fit

    def play(self, done: int) -> Interval | None:
        curve = self.config.curve
        if not curve.games:
            return None
        strength = win_rate(self.trainer.leaf(), self.data.rules, curve, self.session.executor)
        self.active.log_metrics(strength_metrics(strength), done)
        return strength

    def _visit(self, shard: int, seed: int, done: int, visits: int) -> None:
        games, target = self.data.shard(shard), self.config.target
        parts = list(parts_of(games, self.held_out.others(games), target))
        shares = (np.linspace(done - 1, done, len(parts) + 1) / visits).tolist()
        loss, positions = 0.0, 0
        for index, part in enumerate(parts):
            samples = interruptibly(
                functools.partial(label, self.trainer.leaf(), games, part, target, seed + index)
            )
            loss += self.trainer.learn(
                samples, target.contrast, seed + index, *shares[index : index + 2]
            )
            positions += len(samples.target)
        if positions:
            self.active.log_metrics({"loss": loss / positions}, done)
