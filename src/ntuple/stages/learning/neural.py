"""Fit a net to stored games, alone or on top of tables."""

import importlib.util
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, OneOrMore, Reference, parse
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.net.inputs import inputs_in
from ntuple.sources.layouts import own_features
from ntuple.sources.leaves import LeafSource, leaf_in
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.fitting import FitConfig, FitResult, Material, fit, show_fit
from ntuple.stages.learning.held_out import unseen_runs
from ntuple.stages.learning.training_data import TrainingData, differing_rule
from ntuple.store.store import Store
from ntuple.training.learner import Learner
from ntuple.training.net.held_out import EVERY
from ntuple.training.net.settings import Optimiser, Shape, Target
from ntuple.training.starts import filled, net_defaults, net_start


class ValidationKeys(Config):
    games: Annotated[int, Field(ge=1, le=20_000)]
    points: Annotated[int, Field(ge=1, le=1000)]
    data: OneOrMore[Reference] | None


class NetKeys(Config):
    """Those of conf/_net.yaml."""

    net: dict[str, Any]
    target: Target
    optimiser: dict[str, Any]
    passes: Annotated[int, Field(ge=1, le=10_000)]
    device: Literal["auto", "cpu", "cuda"]
    validation: ValidationKeys

    def net_keys(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in NetKeys.model_fields}


class NeuralConfig(NetKeys, FitConfig):
    stage = "neural"

    def settled(self, init: LeafSource | None, rules: Rules, session: Session) -> Self:
        values = filled(dict(self), net_defaults(leaf_in(init)))
        config = self.model_copy(update=values | {"device": _device(self.device, session)})
        parse(Optimiser, config.optimiser, "optimiser")
        shape, own = config._inputs(init, session.store)
        net_start(leaf_in(init), init.label if init else "", rules, shape, own)
        return config

    def with_material(self, material: Material, session: Session) -> Self:
        keys = self.validation
        if keys.data:
            held = TrainingData(session.store, keys.data)
            if key := differing_rule([held.rules, material.data.rules]):
                raise UserError(f"validation.data and data differ in {key}. Use one kind.")
        runs = held.ids if keys.data else unseen_runs(material, keys.games, session)
        pinned = keys.model_copy(update={"data": runs})
        return self.model_copy(update={"validation": pinned})

    def learner(self, material: Material, session: Session) -> Learner:
        from ntuple.training.net.learner import NetLearner, Validation
        from ntuple.training.net.trainer import NetTrainer

        init, data, keys = material.init, material.data, self.validation
        shape, own = self._inputs(init, session.store)
        tables, weights = net_start(leaf_in(init), "", data.rules, shape, own)
        optimiser = parse(Optimiser, self.optimiser)
        trainer = NetTrainer(tables, shape, optimiser, self.seed, self.device, own)
        held = TrainingData(session.store, keys.data or ())
        every = EVERY if held.streams & data.streams else 1
        validation = Validation(held, keys.games, every, keys.points)
        teacher = material.teacher.leaf if material.teacher else None
        workers = session.executor.workers
        return NetLearner(trainer, weights, self.target, self.passes, validation, teacher, workers)

    def slowed(self, factor: float) -> Self:
        rate = self.optimiser["rate"] * factor
        return self.model_copy(update={"optimiser": self.optimiser | {"rate": rate}})

    def _inputs(self, init: LeafSource | None, store: Store) -> tuple[Shape, list[FunctionFeature]]:
        shape = parse(Shape, self.net, "net")
        given = self.layout.own_features(store) if self.layout else ()
        own = sorted(own_features(leaf_in(init), given), key=lambda each: each.name)
        read = inputs_in(shape.inputs, own)
        if self.layout and not any(feature.name in read for feature in given):
            raise UserError(
                "layout= would have no effect: a net takes only its `features`, and net.inputs "
                "must name one of them, or the group `own`."
            )
        return shape, own


@dataclass(frozen=True)
class NeuralResult(FitResult):
    weights: int  # of the net
    validation_loss: float  # cross-entropy against held-out results, less luck
    initial_validation_loss: float  # the same before training
    calibration_error: float


def neural(config: NeuralConfig, session: Session) -> NeuralResult:
    return fit(config, session, NeuralResult)


def require_torch(purpose: str) -> None:
    if importlib.util.find_spec("torch") is None:
        raise UserError(
            f"{purpose} needs torch, which is the extra `neural`. "
            "Install it: pip install 'ntuple[neural]', or in a checkout, scripts/setup neural"
        )


def _device(wanted: str, session: Session) -> str:
    require_torch("Training a net")
    from ntuple.training.net.trainer import best_device

    found = "cpu" if wanted == "cpu" else best_device()
    if wanted == "cuda" and found != wanted:
        if not session.from_record:
            raise UserError("device=cuda, but torch finds no CUDA device. Set device=cpu.")
        session.progress.say("This net was trained with CUDA. There is none, so the CPU goes on.")
    return found


def _show(result: NeuralResult, console: Console) -> None:
    console.print(
        f"{result.weights:,} weights; held-out loss {result.validation_loss:.4f}, "
        f"from {result.initial_validation_loss:.4f}."
    )
    show_fit(result, console)


COMMAND = Command(NeuralConfig, neural, _show)
