"""A new kind of leaf and a new learner, whole in this module. `kinds.py` gets one line."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

import ntuple
from ntuple.compiler.jit import jit
from ntuple.configs.commands import STAGES
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import PREPARE, SCORE_HAND, UNIT
from ntuple.leaves.interface import LearnedLeaf
from ntuple.leaves.kinds import KINDS
from ntuple.stages.framework.session import Session, SessionConfig
from ntuple.stages.learning.fitting import FitConfig, FitResult, fit
from ntuple.store.store import Store
from ntuple.training.episodes import replay_episodes
from ntuple.training.learner import Learner


@dataclass(frozen=True)
class PointsLeaf(LearnedLeaf):
    kind = "points"

    rules: Rules
    per_point: int
    origin: dict = field(default_factory=dict)

    @property
    def sha256(self):
        return hashlib.sha256(f"points {self.per_point}".encode()).hexdigest()

    def install(self, evaluator):
        evaluator["memory"] = self.per_point
        evaluator["prepare"] = PREPARE.address(prepare_points)
        evaluator["score_hand"] = SCORE_HAND.address(score_points)

    def to_file(self):
        return {}, {"per_point": np.array([self.per_point])}

    @classmethod
    def from_file(cls, header, arrays):
        return cls(Rules(**header["rules"]), int(arrays["per_point"][0]), header["origin"])


@jit
def prepare_points(leaf, board, state, seat, view):
    view.base = leaf.memory * state.points[seat]


@jit
def score_points(leaf, view, hand):
    return view.base


class LeadLearner(Learner):
    """A point is worth the winner's mean lead over the table."""

    passes = 2

    def __init__(self, rules, stop_at=None):
        self.rules, self.stop_at, self.sums, self.visits = rules, stop_at, np.zeros(2), []

    def learn(self, games, visit, log):
        if visit.number == self.stop_at:
            raise KeyboardInterrupt
        self.visits.append((visit.number, visit.pass_number))
        for episodes in replay_episodes(games):
            points = episodes.positions.states["points"]
            winners = points[np.arange(len(points)), episodes.winner[episodes.positions.board_of]]
            self.sums += ((winners - points.mean(axis=1)).sum(), len(points))
        log({"positions": self.sums[1]}, visit.number)

    def finish(self, leaf, visits, log):
        return {"positions": int(self.sums[1])}

    def leaf(self):
        return PointsLeaf(self.rules, int(UNIT * self.sums[0] / self.sums[1]))

    def state(self):
        return {"sums": self.sums}

    def restore(self, state):
        self.sums[:] = state["sums"]


@dataclass(frozen=True)
class LeadResult(FitResult):
    positions: int


def test_a_new_learner_trains_resumes_and_gives_a_new_kind_of_leaf(store, small_steps, monkeypatch):
    monkeypatch.setitem(KINDS, "points", f"{__name__}:PointsLeaf")
    data = ntuple.selfplay(games=50, store=store, workers=1).run
    monkeypatch.setitem(STAGES, "lead", "learning.fitting")
    session = Session.open(SessionConfig(format="json", store=str(store), workers=1), quiet=True)
    keys = {"data": data, "init": None, "teacher": None, "seed": 0, "average": 0}

    def learn(learner, **changes):
        class LeadConfig(FitConfig):
            stage = "lead"

            def settled(self, *_):
                return self

            def learner(self, *_):
                return learner

            def slowed(self, factor):
                return self

        config = LeadConfig(**keys, curve={"games": 4, "points": 1, "trading": False})
        return fit(config, replace(session, **changes), LeadResult)

    trained = learn(LeadLearner(Rules()))
    assert trained.positions > 50 * 2 * 40 and trained.win_rate_vs_hand is not None
    assert learn(LeadLearner(Rules())) == replace(trained, reused=True)

    with pytest.raises(KeyboardInterrupt):
        learn(LeadLearner(Rules(), stop_at=3), reuse=False)
    heir = LeadLearner(Rules())
    resumed = learn(heir, resuming=Store(str(store)).runs()[-1])
    assert heir.visits == [(3, 1), (4, 1)]
    assert (resumed.sha256, resumed.positions) == (trained.sha256, trained.positions)

    leaf = ntuple.load_leaf(trained.leaf_file)
    assert leaf.per_point > 0 and leaf.origin["ancestors"][0]["run"] == data
    keys = {"seeds": "0", "depth": 1, "trading": False, "store": store, "workers": 1}
    assert ntuple.evaluate(leaf=trained.run, control_leaf="v1", **keys).label.startswith("points ")


def test_a_step_that_is_far_too_long_is_said_to_diverge(cli, store):
    data = ntuple.selfplay(games=200, store=store, workers=1).run
    assert "diverged" in cli.refused("train", f"data={data}", "steps=[1.0]", f"store={store}")
