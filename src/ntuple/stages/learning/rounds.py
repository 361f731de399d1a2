"""The learning loop under `run` and `improve`: play, learn, and perhaps test at a gate."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ntuple.arena.seeds import parse_seeds
from ntuple.configs.schema import parse
from ntuple.sources.leaves import LeafSource, find_leaf
from ntuple.stages.evaluation.comparison import EvaluateConfig
from ntuple.stages.evaluation.evaluate import evaluate
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.session import Session
from ntuple.stages.learning import selfplay
from ntuple.stages.learning.fitting import FitConfig, FitResult, fit
from ntuple.statistics.intervals import Interval
from ntuple.store.record import Run, Status
from ntuple.training.learner import Diverged

JOURNAL_FILE = "journal.json"

SET_BY_THE_ROUND: dict[str, Any] = {"data": ["its games"], "init": None}
"""Stand-ins for these keys of a lesson's learner."""

Step = Literal["playing", "training", "testing"]


class OutOfTime(KeyboardInterrupt):
    """Stops a stage as Ctrl-C does, so that its run is marked as killed and not as failed."""


@dataclass(frozen=True)
class Lesson:
    """What one round is to do."""

    games: dict[str, selfplay.SelfplayConfig]  # by the names of their runs
    earlier: list[str]  # selfplay runs that it learns from too
    name: str  # of its training
    learner: FitConfig  # the round sets its `data` and its `init`
    gate: Callable[[LeafSource], EvaluateConfig] | None = None  # None: any candidate is accepted


@dataclass
class Round:
    number: int
    games: int  # that it played
    data: list[str] = field(default_factory=list)  # its selfplay runs
    candidate: str | None = None  # the run of its training, which may not have finished
    gate: str | None = None  # the evaluate run
    seeds: int = 0  # that the gate played
    own_gain: Interval | None = None  # over the best so far; it chose, so it leans to the verdict
    verdict: Literal["passed", "failed", "undecided", "diverged", "out of time"] = "undecided"
    accepted: bool = False


class Rounds(ABC):
    """Each candidate starts from the best leaf so far. A subclass says what each round does."""

    def __init__(self, job: Job, init: LeafSource | None) -> None:
        self.job, self.init, self.session = job, init, job.session
        self.done: list[Round] = []
        if job.artifacts.intact(JOURNAL_FILE):
            journal = json.loads(job.artifacts.read_text(JOURNAL_FILE))
            self.done = parse(list[Round], journal["rounds"])

    @abstractmethod
    def lesson(self, number: int) -> Lesson | None:
        """Rounds count from 1. None ends them."""

    @abstractmethod
    def report(self, this: Round) -> None:
        """After each round. It is called again if a stop comes before the journal has the round."""

    def timed(self, step: Step, amount: int, reused: bool) -> None:  # noqa: B027
        """After each step, with its games or seeds."""

    def leaves(self) -> list[str]:
        """Each that has been the best, oldest first."""
        accepted = [each.candidate for each in self.done if each.accepted and each.candidate]
        return [self.init.reference, *accepted] if self.init else accepted

    def best(self) -> LeafSource | None:
        return find_leaf(self.job.store, leaves[-1]) if (leaves := self.leaves()) else None

    def work(self) -> None:
        """All the rounds that are still to come."""
        while lesson := self.lesson(len(self.done) + 1):
            this = Round(len(self.done) + 1, sum(each.games for each in lesson.games.values()))
            try:
                self._play(this, lesson)
                self._learn(this, lesson)
                self._test(this, lesson)
            except Diverged as error:
                if lesson.gate is None:
                    raise
                self.session.progress.say(str(error))
                self._stop(this, lesson, "diverged")
            except OutOfTime:
                self._stop(this, lesson, "out of time")
            self.done.append(this)
            self.report(this)
            self.job.run.flush()
            journal = {"rounds": [asdict(each) for each in self.done]}
            self.job.artifacts.write_text(JOURNAL_FILE, json.dumps(journal, indent=1))

    def _play(self, this: Round, lesson: Lesson) -> None:
        reused = False
        for name, config in lesson.games.items():
            played = selfplay.selfplay(config, self.session, name)
            this.data.append(played.run)
            self.job.run.add_input(played.run, "data")
            reused |= played.reused
        self.timed("playing", this.games, reused)

    def _learn(self, this: Round, lesson: Lesson) -> None:
        store, data = self.job.store, list(dict.fromkeys([*lesson.earlier, *this.data]))
        start = {"data": data, "init": next(reversed(self.leaves()), None)}
        trained = fit(lesson.learner.model_copy(update=start), self.session, FitResult, lesson.name)
        this.candidate = trained.run
        games = sum(store.result(store.find(run))["games"] for run in data)
        self.timed("training", games, trained.reused)

    def _test(self, this: Round, lesson: Lesson) -> None:
        assert this.candidate
        this.verdict = "passed"
        if lesson.gate:
            gate = evaluate(lesson.gate(find_leaf(self.job.store, this.candidate)), self.session)
            assert gate.sprt
            this.gate, this.own_gain, this.verdict = gate.run, gate.own_gain, gate.sprt.verdict
            this.seeds = len(parse_seeds(gate.seeds))
            self.job.run.add_input(gate.run, "gate")
            self.timed("testing", this.seeds, gate.reused)
        this.accepted = this.verdict == "passed"
        self.job.run.add_input(this.candidate, "accepted" if this.accepted else "rejected")

    def _stop(self, this: Round, lesson: Lesson, why: Literal["diverged", "out of time"]) -> None:
        stopped, this.verdict = self.job.store.nested_in(self.job.run.id)[-1], why
        self.job.run.add_input(stopped.id, "stopped")
        if stopped.name == lesson.name:
            this.candidate = stopped.id
        if this.candidate:
            self.job.run.add_input(this.candidate, "rejected")


def plays_alike(session: Session, run: Run) -> bool:
    """Judged by the latest games of its rounds."""
    store = session.store
    inputs = [store.find(each) for each, role in run.inputs.items() if role == "data"]
    played = [
        each for each in inputs if each.stage == "selfplay" and each.status is Status.FINISHED
    ]
    return not played or selfplay.plays_alike(session, max(played, key=lambda r: r.started_ms))
