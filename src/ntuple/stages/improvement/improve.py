"""The `improve` stage: rounds that keep only what wins, then a figure from unused seeds."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.report.outcomes import show_outcome
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series, load_evaluation
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.improvement.alias import last_holder
from ntuple.stages.improvement.budget import Budget, parse_budget
from ntuple.stages.improvement.candidates import Candidates
from ntuple.stages.improvement.config import ImproveConfig
from ntuple.stages.learning.rounds import Round, plays_alike
from ntuple.store.active import flatten


@dataclass(frozen=True)
class ImproveResult(StageResult):
    leaf: str  # if improved, the UUID of the last candidate that was accepted; or else `init`
    sha256: str  # of its weights
    improved: bool  # a candidate was accepted, and the last figure is not below zero
    rounds: list[Round]
    against_init: EvaluateResult  # of that candidate, on seeds that chose nothing

    def frame(self) -> pd.DataFrame:
        """One row for each round."""
        return pd.DataFrame([flatten(asdict(each)) for each in self.rounds])


def improve(config: ImproveConfig, session: Session) -> ImproveResult:
    budget = Budget(parse_budget(config.budget), config.final_seeds)
    config, init = config.pinned(session)

    def work(job: Job) -> dict[str, Any]:
        rounds = Candidates(job, config, init, budget)
        rounds.work()
        last, accepted = rounds.best() or init, len(rounds.leaves()) > 1
        # A leaf against itself scores exactly 0, which two seeds show as well as any number.
        seeds = job.fresh.final(budget.final_seeds() if accepted else 2)
        final = Series(job).evaluate(config.test(last, init, seeds), "against_init")
        job.run.log_metrics({"own_gain_over_init": final.own_gain.mean})
        improved = accepted and final.own_gain.mean >= 0
        best = last if improved else init
        return {
            "leaf": best.reference,
            "sha256": best.leaf.sha256,
            "improved": improved,
            "rounds": [asdict(each) for each in rounds.done if each.candidate],
            "against_init": final.run,
        }

    plan = Plan(
        "improve",
        f"improve {init.label}",
        config,
        repeats=not budget.limited,
        plays_alike=plays_alike,
        alias_for=partial(last_holder, config, session),
    )
    done = run_stage(session, plan, work)
    final = load_evaluation(done.nested(done.stored["against_init"]))
    result = done.result(ImproveResult, against_init=final)
    if not result.improved:
        session.progress.say("Nothing was gained.")
    return result


def _show(result: ImproveResult, console: Console) -> None:
    show_outcome(asdict(result), asdict(result.against_init), console)
    console.print(f"leaf  {result.leaf}\nrun   {result.run}")


COMMAND = Command(ImproveConfig, improve, _show)
