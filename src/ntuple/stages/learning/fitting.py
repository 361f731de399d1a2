"""What every stage that trains a leaf does: seeded passes of a learner over shuffled shards."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, OneOrMore, Reference, Share
from ntuple.executors.threads import interruptibly
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.file import save_leaf
from ntuple.leaves.interface import Leaf
from ntuple.sources.layouts import LayoutConfig
from ntuple.sources.leaves import LEAF_FILE, LeafSource, find_leaf
from ntuple.stages.framework.checkpoints import CHECKPOINT_FOLDER, Checkpoints
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.origin import leaf_origin
from ntuple.stages.learning.training_data import TrainingData
from ntuple.statistics.intervals import Interval
from ntuple.training.averaging import Averaged
from ntuple.training.learner import Learner, Visit, inner_points
from ntuple.training.strength import Curve, strength_metrics, win_rate


@dataclass(frozen=True)
class FitResult(StageResult):
    """A stage's own result adds the figures of its learner's `finish`."""

    sha256: str  # of the leaf
    win_rate_vs_hand: Interval | None  # the strength curve's last point
    leaf_file: Path


@dataclass(frozen=True)
class Material:
    """What a training learns from."""

    data: TrainingData
    init: LeafSource | None
    teacher: LeafSource | None


class FitConfig(Config):
    """Each learner has a subclass, which is all that `fit` and the rounds know of it."""

    stage: ClassVar[str]

    data: OneOrMore[Reference]
    init: Reference | None
    teacher: Reference | None
    layout: LayoutConfig | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    curve: Curve
    average: Share | None

    @abstractmethod
    def settled(self, init: LeafSource | None, rules: Rules, session: Session) -> Self:
        """With the defaults that follow from `init`. It refuses what no data could mend."""

    def with_material(self, material: Material, session: Session) -> Self:
        """With any keys that follow from the data too."""
        return self

    @abstractmethod
    def learner(self, material: Material, session: Session) -> Learner:
        """Of a config that is settled."""

    @abstractmethod
    def slowed(self, factor: float) -> Self:
        """A settled config whose steps are multiplied by `factor`."""


Result = TypeVar("Result", bound=FitResult)


def fit(config: FitConfig, session: Session, kind: type[Result], name: str = "") -> Result:
    store = session.store
    data = TrainingData(store, config.data)
    init, teacher = (
        find_leaf(store, each, data.rules) if each else None
        for each in (config.init, config.teacher)
    )
    material = Material(data, init, teacher)
    pinned = {"data": data.ids, "init": init and init.reference}
    config = config.model_copy(update=pinned | {"teacher": teacher and teacher.reference})
    config = config.settled(init, data.rules, session).with_material(material, session)
    plan = Plan(config.stage, name or config.stage, config, scratch=(CHECKPOINT_FOLDER,))
    done = run_stage(session, plan, partial(_work, config, material))
    return done.result(kind, leaf_file=done.path(LEAF_FILE))


def _work(config: FitConfig, material: Material, job: Job) -> dict[str, Any]:
    data, log = material.data, job.run.log_metrics
    learner = config.learner(material, job.session)
    if config.average:
        learner = Averaged(learner, config.average)

    def play(leaf: Leaf, step: int) -> Interval:
        """One point of the strength curve."""
        strength = win_rate(leaf, data.rules, config.curve, job.session.executor)
        log(strength_metrics(strength), step)
        return strength

    total, checkpoints = learner.passes * len(data), Checkpoints(job.run)
    interruptibly(lambda: learner.start(log))
    done, state = checkpoints.latest() or (0, {})
    if done:
        learner.restore(state)
    with job.session.progress.task(job.name, total, "shards", done) as advance:
        visits = _visits(config, data, total, done)
        following = next(visits, None)
        while following:
            (games, visit), following = following, next(visits, None)
            if following:
                learner.expect(*following)
            interruptibly(partial(learner.learn, games, visit, log))
            number = visit.number
            if config.curve.games and number in inner_points(total, config.curve.points):
                play(learner.leaf(), number)
            checkpoints.save_if_due(number, learner.state)
            advance(1)
    leaf = learner.leaf()
    figures = learner.finish(leaf, total, log)
    figures["win_rate_vs_hand"] = asdict(play(leaf, total)) if config.curve.games else None
    with job.artifacts.writing(LEAF_FILE) as draft:
        save_leaf(leaf, draft, leaf_origin(job, data.runs, material.init) | figures)
    return {"sha256": leaf.sha256, **figures}


def _visits(
    config: FitConfig, data: TrainingData, total: int, done: int
) -> Iterator[tuple[Games, Visit]]:
    order = (
        (pass_number, *each)
        for pass_number in range(total // len(data))
        for each in data.shuffled(config.seed, pass_number)
    )
    for number, (pass_number, shard, seed) in islice(enumerate(order, 1), done, None):
        yield data[shard], Visit(number, total, pass_number, seed)


def show_fit(result: FitResult, console: Console) -> None:
    if rate := result.win_rate_vs_hand:
        console.print(f"Wins {rate.mean:.1%} ({rate.low:.1%}, {rate.high:.1%}) among hand leaves.")
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")
