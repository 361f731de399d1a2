"""Averaged weights, for any learner: the mean of its late leaves lacks much of their noise."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ntuple.game.records import Games
from ntuple.leaves.interface import Arrays, LearnedLeaf
from ntuple.training.learner import Learner, Log, Visit

_SUM, _COUNT = "sum of ", "leaves summed"


class Averaged(Learner):
    """Its leaf is the mean of the learner's after each of the last `share` of the visits."""

    def __init__(self, learner: Learner, share: float) -> None:
        self._learner, self._share, self.passes = learner, share, learner.passes
        self._sums: Arrays = {}
        self._count = 0

    def start(self, log: Log) -> None:
        self._learner.start(log)

    def expect(self, games: Games, visit: Visit) -> None:
        self._learner.expect(games, visit)

    def learn(self, games: Games, visit: Visit, log: Log) -> None:
        self._learner.learn(games, visit, log)
        if visit.number > visit.total * (1 - self._share):
            for name, array in self._learner.leaf().to_file()[1].items():
                self._sums[name] = self._sums.get(name, 0.0) + array.astype(np.float64)
            self._count += 1

    def finish(self, leaf: LearnedLeaf, visits: int, log: Log) -> dict[str, Any]:
        return self._learner.finish(leaf, visits, log)

    def leaf(self) -> LearnedLeaf:
        last = self._learner.leaf()
        if not self._count:
            return last
        header, arrays = last.to_file()
        means = {}
        for name, array in arrays.items():
            mean = self._sums[name] / self._count
            means[name] = (mean if array.dtype.kind == "f" else np.rint(mean)).astype(array.dtype)
        return last.from_file(header | {"rules": asdict(last.rules), "origin": {}}, means)

    def state(self) -> Arrays:
        sums = {_SUM + name: array for name, array in self._sums.items()}
        return {**self._learner.state(), **sums, _COUNT: np.array([self._count])}

    def restore(self, state: Arrays) -> None:
        state = dict(state)
        self._count = int(state.pop(_COUNT)[0])
        summed = [key for key in state if key.startswith(_SUM)]
        self._sums = {key.removeprefix(_SUM): state.pop(key) for key in summed}
        self._learner.restore(state)
