"""The loop under every stage that trains a leaf: seeded passes over shuffled shards."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, OneOrMore, Reference, Share
from ntuple.defaults import shipped_config
from ntuple.executors.threads import interruptibly
from ntuple.leaves.file import save_leaf
from ntuple.stages.framework.leaf_source import LEAF_FILE, LeafSource, find_leaf
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.stages.learning.checkpoints import CHECKPOINT_FOLDER, load_checkpoint, save_checkpoint
from ntuple.stages.learning.origin import leaf_origin
from ntuple.stages.learning.strength import CurveConfig, strength_metrics, win_rate
from ntuple.stages.learning.training_data import TrainingData
from ntuple.statistics.intervals import Interval
from ntuple.store.active import ActiveRun
from ntuple.training.averaging import Averaged
from ntuple.training.learner import Learner, Visit, inner_points

CHECKPOINT_SECONDS = 20.0


class FitConfig(Config):
    data: OneOrMore[Reference]
    init: Reference | None
    teacher: Reference | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    curve: CurveConfig
    average: Share = shipped_config(".", "train")["average"]


@dataclass(frozen=True)
class FitResult(StageResult):
    """A stage's own result adds the figures of its learner's `finish`."""

    sha256: str  # of the leaf
    win_rate_vs_hand: Interval | None  # the strength curve's last point
    leaf_file: Path


Result = TypeVar("Result", bound=FitResult)


class Fitting:
    """It finds `data`, `init` and `teacher`, from which the stage makes the learner for `run`."""

    def __init__(self, config: FitConfig, session: Session) -> None:
        self._config, self._session = config, session
        self.data = TrainingData(session.store, config.data)
        self.init, self._teacher = self._find(config.init), self._find(config.teacher)
        self.teacher = self._teacher.leaf if self._teacher else None

    def _find(self, reference: str | None) -> LeafSource | None:
        if not reference:
            return None
        source = find_leaf(self._session.store, reference, self.data.rules)
        source.leaf.check_rules(self.data.rules)
        return source

    def run(
        self,
        stage: str,
        name: str,
        learner: Learner,
        result: Callable[..., Result],
        version: Version,
    ) -> Result:
        if self._config.average:
            learner = Averaged(learner, self._config.average)
        store, runs = self._session.store, [run.id for run in self.data.runs]
        given = {"teacher": self._teacher, "init": self.init}
        leaves = {role: source for role, source in given.items() if source}
        pinned = {role: source.reference for role, source in leaves.items()}
        plan = Plan(
            stage,
            name or stage,
            self._config.model_copy(update={"data": runs, **pinned}),
            dict.fromkeys(runs, "data")
            | {source.run: role for role, source in leaves.items() if source.run},
            {role: source.leaf.sha256 for role, source in leaves.items()},
            versions=(Version.PLAY, version),  # the strength curve plays
            scratch=(CHECKPOINT_FOLDER,),
        )
        run, reused = run_stage(self._session, plan, partial(self._work, learner, plan))
        figures = store.result(run)
        if figures["win_rate_vs_hand"]:
            figures["win_rate_vs_hand"] = Interval(**figures["win_rate_vs_hand"])
        leaf_file = store.artifacts(run).path(LEAF_FILE)
        return result(run.id, run.stage, reused, **figures, leaf_file=leaf_file)

    def _work(self, learner: Learner, plan: Plan, active: ActiveRun) -> dict[str, Any]:
        started, store = time.monotonic(), self._session.store
        visits = self._visit_all(learner, active, plan.name)
        figures = learner.finish(visits, active.log_metrics)
        strength = self._play(learner, active, visits)
        figures["win_rate_vs_hand"] = strength and asdict(strength)
        leaf = learner.leaf()
        origin = leaf_origin(store, store.find(active.id), self.data.runs, self.init)
        with active.artifacts.writing(LEAF_FILE) as draft:
            save_leaf(leaf, draft, origin | figures)
        active.log_metrics({"seconds": time.monotonic() - started}, visits)
        return {"sha256": leaf.sha256, **figures}

    def _visit_all(self, learner: Learner, active: ActiveRun, label: str) -> int:
        """Make the visits that the last checkpoint lacks. Returns how many there are in all."""
        data, progress, total = self.data, self._session.progress, learner.passes * len(self.data)
        schedule = [
            (pass_number, shard, seed)
            for pass_number in range(learner.passes)
            for shard, seed in data.shuffled(self._config.seed, pass_number)
        ]
        interruptibly(lambda: learner.start(data, active.log_metrics))
        done = 0
        if checkpoint := load_checkpoint(active.artifacts):
            done, state = checkpoint
            learner.restore(state)
        saved_at = time.monotonic()
        with progress.task(label, total, "shards", done) as advance:
            for number, (pass_number, shard, seed) in enumerate(schedule[done:], done + 1):
                visit = Visit(number, total, pass_number, seed)
                interruptibly(partial(learner.learn, data[shard], visit, active.log_metrics))
                if number in inner_points(total, self._config.curve.points):
                    self._play(learner, active, number)
                if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                    active.flush()
                    save_checkpoint(active.artifacts, number, learner.state())
                    saved_at = time.monotonic()
                advance(1)
        return total

    def _play(self, learner: Learner, active: ActiveRun, step: int) -> Interval | None:
        """One point of the strength curve."""
        curve = self._config.curve
        if not curve.games:
            return None
        strength = win_rate(learner.leaf(), self.data.rules, curve, self._session.executor)
        active.log_metrics(strength_metrics(strength), step)
        return strength


def show_fit(result: FitResult, console: Console) -> None:
    if rate := result.win_rate_vs_hand:
        console.print(f"Wins {rate.mean:.1%} ({rate.low:.1%}, {rate.high:.1%}) among hand leaves.")
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")
