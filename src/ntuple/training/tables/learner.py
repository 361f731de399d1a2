"""Tables as a learner: one pass of TD for each step size."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.leaves.interface import Arrays, Leaf, LearnedLeaf
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.training.learner import Learner, Log, Visit, check_loss
from ntuple.training.tables.settings import TDSettings
from ntuple.training.tables.td import Trainer


class TablesLearner(Learner):
    def __init__(
        self,
        layout: Layout,
        rules: Rules,
        init: TablesLeaf | None,
        passes: Sequence[TDSettings],
        teacher: Leaf | None = None,
        workers: int = 1,
    ) -> None:
        self._workers = workers
        self.passes, self._settings, self._size = len(passes), passes, layout.size
        self._trainer = Trainer(layout, rules, init, teacher)
        self._losses = np.zeros((self.passes, 2))  # by pass: summed cross-entropy, and positions

    def learn(self, games: Games, visit: Visit, log: Log) -> None:
        settings = self._settings[visit.pass_number]
        loss = self._trainer.learn(games, settings, visit.seed, self._workers)
        remedy = f"Lower the step size, which is {settings.step}."
        check_loss(loss.cross_entropy, len(games), games.rules.players, remedy)
        log({"loss": loss.cross_entropy, "td_error": loss.td_error}, visit.number)
        self._losses[visit.pass_number] += (loss.cross_entropy * loss.positions, loss.positions)

    def finish(self, leaf: LearnedLeaf, visits: int, log: Log) -> dict[str, Any]:
        summed, positions = self._losses[-1]
        return {"weights": self._size, "cross_entropy": float(summed / max(positions, 1))}

    def leaf(self) -> TablesLeaf:
        return self._trainer.leaf()

    def state(self) -> Arrays:
        return {**self._trainer.state(), "losses": self._losses}

    def restore(self, state: Arrays) -> None:
        self._trainer.restore(state)
        self._losses[:] = state["losses"]
