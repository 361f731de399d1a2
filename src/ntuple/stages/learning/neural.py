"""Fit a net to stored games, alone or on top of tables."""

import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.net.inputs import inputs_in
from ntuple.leaves.net.leaf import blank_tables
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.leaf_source import LeafSource
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.stages.learning.fitting import FitConfig, FitResult, Fitting, show_fit
from ntuple.stages.learning.layouts import LayoutConfig
from ntuple.training.net.settings import Optimiser, Shape, Target, Validation


class NetRecipe(Config):
    """How a net is trained, whatever from."""

    net: Shape
    target: Target
    optimiser: Optimiser
    passes: Annotated[int, Field(ge=1, le=10_000)]
    device: Literal["auto", "cpu", "cuda"]
    validation: Validation


class NeuralConfig(FitConfig, NetRecipe):
    layout: LayoutConfig | None = None  # for its features alone


@dataclass(frozen=True)
class NeuralResult(FitResult):
    weights: int  # of the net
    validation_loss: float  # cross-entropy against held-out results, less luck
    initial_validation_loss: float  # the same before training
    calibration_error: float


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
    config = config.model_copy(update={"device": require_torch(config.device)})
    from ntuple.training.net.learner import NetLearner
    from ntuple.training.net.trainer import NetTrainer

    fitting = Fitting(config, session)
    own = _own_features(config, fitting.init, session)
    tables, weights = _starting_point(fitting.init, fitting.data.rules, config.net, own)
    trainer = NetTrainer(tables, config.net, config.optimiser, config.seed, config.device, own)
    learner = NetLearner(
        trainer, weights, config.target, config.passes, config.validation, fitting.teacher
    )
    return fitting.run("neural", name, learner, NeuralResult, Version.NET_LEARNING)


def check_start(config: NeuralConfig, init: LeafSource, rules: Rules, session: Session) -> None:
    """Refuse what `neural` would, whatever its data."""
    require_torch(config.device)
    _starting_point(init, rules, config.net, _own_features(config, init, session))


def _own_features(
    config: NeuralConfig, init: LeafSource | None, session: Session
) -> list[FunctionFeature]:
    """Of two with one name, the layout's counts before the net's, and that before the tables'."""
    parts = reversed(init.leaf.parts()) if init else ()
    given = config.layout.own_features(session.store) if config.layout else ()
    own = {each.name: each for each in (*(f for part in parts for f in part.own_features), *given)}
    features = [own[name] for name in sorted(own)]
    read = inputs_in(config.net.inputs, features)
    if config.layout and not any(feature.name in read for feature in given):
        raise UserError(
            "layout= would have no effect: a net takes only its `features`, and net.inputs must "
            "name one of them, or the group `own`."
        )
    return features


def _starting_point(
    init: LeafSource | None, rules: Rules, shape: Shape, own: Sequence[FunctionFeature]
) -> tuple[TablesLeaf, NetWeights | None]:
    if init is None:
        return blank_tables(rules), None
    if init.kind == "tables":
        return init.leaf.part("tables"), None
    if init.kind != "net":
        raise UserError(f"init={init.label} has no weights. Name tables or a net, or leave it out.")
    leaf = init.leaf.part("net")
    if leaf.net.widths != shape.widths:
        widths = ",".join(map(str, leaf.net.widths))
        raise UserError(f"init={init.label} is a net of another shape. Set net.layers=[{widths}].")
    read = inputs_in(shape.inputs, own)
    if dropped := [name for name in leaf.net.inputs if name not in read]:
        raise UserError(
            f"init={init.label} reads {len(dropped)} inputs that net.inputs leaves out, such as "
            f"{dropped[0]}. A net that goes on training can gain inputs, but not lose any."
        )
    return leaf.tables, leaf.net


def _show(result: NeuralResult, console: Console) -> None:
    console.print(
        f"{result.weights:,} weights; held-out loss {result.validation_loss:.4f}, "
        f"from {result.initial_validation_loss:.4f}."
    )
    show_fit(result, console)


COMMAND = Command(NeuralConfig, neural, _show)
