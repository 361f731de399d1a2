"""A net as a learner: label a shard with the net as it stands, then descend on those samples."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from ntuple.executors.threads import ThreadExecutor
from ntuple.game.records import Games
from ntuple.leaves.interface import Arrays, Leaf, LearnedLeaf
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.net.weights import NetWeights
from ntuple.training.episodes import MOST_READERS
from ntuple.training.learner import Learner, Log, Visit, check_loss, inner_points
from ntuple.training.net.held_out import hold_out
from ntuple.training.net.labelling import Draft, Labeller, parts_of
from ntuple.training.net.samples import Samples, joined
from ntuple.training.net.settings import Target
from ntuple.training.net.trainer import NetTrainer
from ntuple.training.net.validation import Fit, measure_fit


@dataclass(frozen=True)
class Validation:
    shards: Sequence[Games]  # that the held-out games come from
    games: int  # at most
    every: int  # one game in so many is taken
    points: int


class NetLearner(Learner):
    def __init__(
        self,
        trainer: NetTrainer,
        init: NetWeights | None,
        target: Target,
        passes: int,
        validation: Validation,
        teacher: Leaf | None = None,
        workers: int = 1,
    ) -> None:
        self._workers, self._helpers = workers, ThreadPoolExecutor(min(workers, MOST_READERS))
        self._drafts: dict[Visit, list[Future[Draft]]] = {}  # of a visit's first part
        self._trainer, self._init, self._target = trainer, init, target
        self.passes, self._validation, self._teacher = passes, validation, teacher

    def start(self, log: Log) -> None:
        wanted = self._validation
        self._held_out = hold_out(
            wanted.shards, wanted.games, wanted.every, self.leaf(), self._workers
        )
        self._trainer.start(self._held_out.samples, self._init)
        self._initial_loss = self._validate(0, log).loss

    def expect(self, games: Games, visit: Visit) -> None:
        if self._workers > 1 and (parts := self._parts(games)):
            tasks = self._labeller().tasks(games, parts[0], visit.seed)
            self._drafts[visit] = [self._helpers.submit(task) for task in tasks]

    def learn(self, games: Games, visit: Visit, log: Log) -> None:
        loss, positions = 0.0, 0
        parts = self._parts(games)
        shares = np.linspace(visit.number - 1, visit.number, len(parts) + 1) / visit.total
        for index, part in enumerate(parts):
            seed, (start, end) = visit.seed + index, shares[index : index + 2].tolist()
            samples = self._samples(games, part, seed, self._drafts.pop(visit, None))
            loss += self._trainer.learn(samples, seed, start, end)
            positions += len(samples.target)
        if positions:
            check_loss(loss / positions, len(games), games.rules.players, self._trainer.remedy)
            log({"loss": loss / positions}, visit.number)
        if visit.number in inner_points(visit.total, self._validation.points):
            self._validate(visit.number, log)

    def finish(self, leaf: LearnedLeaf, visits: int, log: Log) -> dict[str, Any]:
        net = leaf.part("net").net
        self._trainer.start(self._held_out.samples, net)  # an average is not the last weights
        fit = self._validate(visits, log)
        check_loss(fit.loss, len(self._held_out.seeds), leaf.rules.players, self._trainer.remedy)
        for tenth, (forecast, wins) in fit.calibration.items():
            log({"calibration_forecast": forecast, "calibration_wins": wins}, tenth)
        return {
            "weights": sum(array.size for array in net.arrays().values()),
            "validation_loss": fit.loss,
            "initial_validation_loss": self._initial_loss,
            "calibration_error": fit.calibration_error,
        }

    def leaf(self) -> NetLeaf:
        return self._trainer.leaf()

    def state(self) -> Arrays:
        return self._trainer.state()

    def restore(self, state: Arrays) -> None:
        self._trainer.restore(state)

    def _parts(self, games: Games) -> list[np.ndarray]:
        return list(parts_of(games, self._held_out.others(games)))

    def _labeller(self) -> Labeller:
        return Labeller(self.leaf(), self._target, self._teacher)

    def _samples(
        self, games: Games, part: np.ndarray, seed: int, ahead: list[Future[Draft]] | None
    ) -> Samples:
        if ahead is None:
            return self._labeller().label(games, part, seed, self._workers)
        drafts = (ahead.pop(0).result() for _ in range(len(ahead)))  # each is let go once used
        executor = ThreadExecutor(self._workers)
        return joined(list(executor.map(Labeller.complete, self._labeller(), drafts)))

    def _validate(self, step: int, log: Log) -> Fit:
        fit = measure_fit(self._trainer.scores(self._held_out.samples), self._held_out.samples)
        log({"validation_loss": fit.loss, "calibration_error": fit.calibration_error}, step)
        return fit
