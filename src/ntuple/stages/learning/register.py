"""Make a leaf of a model that was trained elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field
from rich.console import Console

from ntuple.arena.play import play_games
from ntuple.arena.seeds import validation_seeds
from ntuple.configs.schema import Config, OneOrMore, Reference
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.game.rules import Rules
from ntuple.leaves.file import save_leaf
from ntuple.leaves.model.inputs import LEAF_SCORE, check_inputs
from ntuple.leaves.model.leaf import MAX_CHOICES, ModelLeaf
from ntuple.leaves.model.runtime import check_size
from ntuple.players.builders import Builder
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.leaf_source import (
    LEAF_FILE,
    LeafSource,
    check_trust,
    find_leaf,
    usual_leaf,
)
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.origin import leaf_origin
from ntuple.stages.learning.positions import own_features, stored_features
from ntuple.stages.learning.training_data import TrainingData
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run
from ntuple.store.store import Store
from ntuple.training.episodes import replay_episodes

MAX_INPUTS = 2000
_TRIAL_GAMES = 4


class RegisterConfig(Config):
    model: Reference
    inputs: Annotated[OneOrMore[str], Field(max_length=MAX_INPUTS)]
    init: Reference | None
    data: OneOrMore[Reference] | None
    choices: Annotated[int, Field(ge=2, le=MAX_CHOICES)]


@dataclass(frozen=True)
class RegisterResult(StageResult):
    sha256: str  # of the leaf
    model_bytes: int
    leaf_file: Path


def register(config: RegisterConfig, session: Session) -> RegisterResult:
    store, path = session.store, Path(config.model).expanduser().resolve()
    onnx = _read(path)
    sources = [_positions_run(store, reference) for reference in config.data or ()]
    played = dict.fromkeys(each for run in sources for each in store.config(run)["data"])
    games = TrainingData(store, list(played)) if played else None
    with announcing_compiles(session):
        init = (
            find_leaf(store, config.init, games.rules if games else None) if config.init else None
        )
        rules = games.rules if games else getattr(init and init.leaf, "rules", Rules())
        fast = init or usual_leaf(store, rules)
        _check_fast_leaf(fast, rules, config.inputs, sources, store)
        known = own_features(
            fast, (each for run in sources for each in stored_features(store, run))
        )
        check_inputs(path.name, config.inputs, known)
        own = tuple(each for each in known if each.name in config.inputs)
        check_trust(own, store, f"The data of the model {path.name}")
        inputs, adds = tuple(config.inputs), init is not None
        leaf = ModelLeaf(path.name, onnx, inputs, own, fast.leaf, adds, config.choices, rules)
        interruptibly(lambda: _try_out(leaf))

    def work(active: ActiveRun) -> dict[str, Any]:
        behind = [*(games.runs if games else ()), *sources]
        origin = leaf_origin(store, store.find(active.id), behind, init)
        with active.artifacts.writing(LEAF_FILE) as draft:
            save_leaf(leaf, draft, origin)
        return {"sha256": leaf.sha256, "model_bytes": len(onnx)}

    data = [run.id for run in sources]
    pinned = {"model": str(path), "init": init and init.reference, "data": data or None}
    plan = Plan(
        "register",
        f"register {path.name}",
        config.model_copy(update=pinned),
        dict.fromkeys(data, "data") | (init.as_input("init") if init else {}),
        {"leaf": leaf.sha256},
        versions=(),
    )
    run, reused = run_stage(session, plan, work)
    leaf_file = store.artifacts(run).path(LEAF_FILE)
    return RegisterResult(run.id, run.stage, reused, **store.result(run), leaf_file=leaf_file)


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"The model {path} is not a file.")
    check_size(path.name, path.stat().st_size)
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read the model {path}: {error.strerror}.") from error


def _positions_run(store: Store, reference: str) -> Run:
    run = store.finished(reference)
    if run.stage != "positions":
        raise UserError(
            f"Run {run.id} is a `{run.stage}` run. data= takes the positions runs that the model "
            "learned from."
        )
    return run


def _check_fast_leaf(
    fast: LeafSource, rules: Rules, inputs: Sequence[str], sources: Sequence[Run], store: Store
) -> None:
    if fast.kind == ModelLeaf.kind:
        raise UserError(f"init={fast.label} is a model itself. Name tables, a net or hand.")
    fast.leaf.check_rules(rules)
    for run in sources if LEAF_SCORE in inputs else ():
        if store.result(run)["leaf_sha256"] != fast.leaf.sha256:
            raise UserError(
                f"The model reads {LEAF_SCORE}, which in run {run.id} is another leaf's. "
                f"Set init={store.config(run)['leaf']}."
            )


def _try_out(leaf: ModelLeaf) -> None:
    """A model that cannot score a few games is refused now, and not in the middle of a run."""
    players = [Builder("eta")] * leaf.rules.players
    games = play_games(leaf.rules, players, validation_seeds(range(_TRIAL_GAMES)))
    for episodes in replay_episodes(games):
        leaf.scores(episodes.positions)


def _show(result: RegisterResult, console: Console) -> None:
    console.print(f"A leaf of a model of {result.model_bytes:,} bytes. Give its run as leaf=.")
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")


COMMAND = Command(RegisterConfig, register, _show)
