"""Make a leaf of a model that was trained elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field
from rich.console import Console

from ntuple.arena.play import play_games
from ntuple.arena.seeds import validation_seeds
from ntuple.configs.schema import Config, OneOrMore, Reference
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.game.rules import Rules
from ntuple.leaves.file import BEST, SHIPPED, save_leaf
from ntuple.leaves.model.inputs import LEAF_SCORE, check_inputs
from ntuple.leaves.model.leaf import MAX_CHOICES, ModelLeaf
from ntuple.leaves.model.probes import probe_model
from ntuple.leaves.model.runtime import check_size
from ntuple.players.builders import Builder
from ntuple.sources.layouts import own_features
from ntuple.sources.leaves import (
    LEAF_FILE,
    LeafSource,
    check_trust,
    find_leaf,
    usual_leaf,
)
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.origin import leaf_origin
from ntuple.stages.learning.positions import stored_features
from ntuple.stages.learning.training_data import TrainingData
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
    # What `default` stands for. A run stores it, so that it is made alike after that has moved.
    fast: Literal[*SHIPPED] = BEST["default"]  # type: ignore[valid-type]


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
    rules = games.rules if games else None
    init = find_leaf(store, config.init, rules) if config.init else None
    rules = rules or getattr(init and init.leaf, "rules", Rules())
    fast = init or usual_leaf(rules, config.fast)
    _check_fast_leaf(fast, config.inputs, sources, store)
    known = own_features(fast.leaf, (f for run in sources for f in stored_features(store, run)))
    check_inputs(path.name, config.inputs, known)
    own = tuple(each for each in known if each.name in config.inputs)
    with announcing_compiles(session):
        check_trust(own, store, f"The data of the model {path.name}")
        inputs, adds = tuple(config.inputs), init is not None
        leaf = ModelLeaf(path.name, onnx, inputs, own, fast.leaf, adds, config.choices, rules)
        interruptibly(lambda: _try_out(leaf))

    def work(job: Job) -> dict[str, Any]:
        origin = leaf_origin(job, [*(games.runs if games else ()), *sources], init)
        with job.artifacts.writing(LEAF_FILE) as draft:
            save_leaf(leaf, draft, origin)
        return {"sha256": leaf.sha256, "model_bytes": len(onnx)}

    data = [run.id for run in sources]
    pinned = {"model": str(path), "init": init and init.reference, "data": data or None}
    plan = Plan("register", f"register {path.name}", config.model_copy(update=pinned))
    done = run_stage(session, plan, work)
    return done.result(RegisterResult, leaf_file=done.path(LEAF_FILE))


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
    fast: LeafSource, inputs: Sequence[str], sources: Sequence[Run], store: Store
) -> None:
    if fast.leaf.model_file:
        raise UserError(f"init={fast.label} is a model itself. Name tables, a net or hand.")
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
        probe_model(leaf, episodes.positions)


def _show(result: RegisterResult, console: Console) -> None:
    console.print(f"A leaf of a model of {result.model_bytes:,} bytes. Give its run as leaf=.")
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")


COMMAND = Command(RegisterConfig, register, _show)
