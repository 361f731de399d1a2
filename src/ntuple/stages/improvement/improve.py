"""The `improve` stage: rounds that keep only what wins, then a figure from unused seeds."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.arena.seeds import parse_seeds
from ntuple.configs.schema import parse
from ntuple.report.terminal import show_notes, table
from ntuple.stages.evaluation.evaluate import EvaluateResult, load_evaluation
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.stages.improvement.budget import Budget, parse_budget
from ntuple.stages.improvement.recipe import ImproveConfig, Recipe
from ntuple.stages.improvement.rounds import Round, Rounds
from ntuple.stages.improvement.seed_blocks import SeedBlock
from ntuple.stages.learning.neural import require_torch
from ntuple.statistics.intervals import Interval
from ntuple.store.active import ActiveRun, flatten
from ntuple.store.aliases import run_of_alias


@dataclass(frozen=True)
class ImproveResult(StageResult):
    leaf: str  # the UUID of the last candidate that was accepted, or else `init`
    sha256: str  # of its weights
    improved: bool  # a candidate was accepted
    rounds: list[Round]
    against_init: EvaluateResult  # on seeds that chose nothing

    def frame(self) -> pd.DataFrame:
        """One row for each round."""
        return pd.DataFrame([flatten(asdict(each)) for each in self.rounds])


def improve(config: ImproveConfig, session: Session) -> ImproveResult:
    budget = Budget(parse_budget(config.budget), config.final_seeds)
    store, recipe = session.store, Recipe(config, session)
    config, seeds = recipe.config, SeedBlock.claim(store, recipe.digest())

    def work(active: ActiveRun) -> dict[str, Any]:
        rounds = Rounds(recipe, seeds, budget, active, session)
        for each in rounds:
            gain = f", own gain {_gain(each.own_gain)}" if each.own_gain else ""
            session.progress.say(f"Round {each.number}: {_outcome(each)}{gain}")
            if config.alias and each.accepted:
                store.set_alias(config.alias, store.finished(rounds.leaves()[-1]))
        final, best = rounds.against_init(), rounds.best()
        active.add_input(final.run, "against_init")
        active.log_metrics({"own_gain_over_init": final.own_gain.mean, "seconds": budget.spent()})
        return {
            "leaf": best.reference,
            "sha256": best.leaf.sha256,
            "improved": any(each.accepted for each in rounds.done),
            "rounds": [asdict(each) for each in rounds.done if each.candidate],
            "against_init": final.run,
        }

    contents = {role: each.leaf.sha256 for role, each in recipe.leaves.items()}
    if config.neural:
        contents["device"] = require_torch(config.device)
    inputs = {each.run: role for role, each in recipe.leaves.items() if each.run}
    inputs |= dict.fromkeys(recipe.given, "data")
    learning = Version.NET_LEARNING if config.neural else Version.LEARNING
    plan = Plan(
        "improve",
        f"improve {recipe.init.label}",
        config,
        inputs,
        contents,
        seeds.tags,
        (Version.PLAY, Version.MEASUREMENT, learning),
    )
    run, reused = run_stage(session, plan, work)
    stored = store.result(run)
    final = store.finished(stored["against_init"])
    stored["against_init"] = load_evaluation(store, final, reused or final.parent != run.id)
    stored["rounds"] = parse(list[Round], stored["rounds"])
    result = ImproveResult(run.id, run.stage, reused, **stored)
    # Only a winner takes an alias from another run, whose leaf may be better than `init`.
    if config.alias and (result.improved or not run_of_alias(store.backend, config.alias)):
        store.set_alias(config.alias, store.finished(find_leaf(store, run.id).run or run.id))
    if not result.improved:
        session.progress.say("Nothing was gained.")
    return result


def _gain(gain: Interval) -> str:
    return f"{gain.mean:+.3f} ({gain.low:+.3f}, {gain.high:+.3f})"


def _outcome(each: Round) -> str:
    return "accepted" if each.accepted else f"rejected ({each.verdict})"


def _conclusion(result: ImproveResult) -> str:
    if not result.rounds:
        return "Nothing was gained: the budget ran out before a candidate was trained. Give more."
    if not result.improved:
        return (
            "Nothing was gained: no candidate passed the gate, so the leaf is still that of init. "
            "Try more games or time, a smaller gate.gain, other teaching or another seed."
        )
    final = result.against_init
    found = (
        f"Own gain over init: {_gain(final.own_gain)} wins a game, with a 95% interval, "
        f"on {len(parse_seeds(final.seeds))} seeds that chose nothing."
    )
    doubt = " That interval does not lie above zero, so the gain is not confirmed."
    return found + doubt * (final.own_gain.low <= 0)


def _show(result: ImproveResult, console: Console) -> None:
    rows = [
        (
            each.number,
            f"{each.games:,}",
            str(each.candidate)[:8],
            each.seeds or "",
            _gain(each.own_gain) if each.own_gain else "",
            _outcome(each),
        )
        for each in result.rounds
    ]
    if rows:
        headings = (
            "Round",
            "Games",
            "Candidate",
            "Gate seeds",
            "Own gain",
            "Verdict",
        )
        console.print(table(headings, rows, {"Round", "Games", "Gate seeds"}), "")
    show_notes([_conclusion(result)], console)
    console.print(f"leaf  {result.leaf}\nrun   {result.run}")


COMMAND = Command(ImproveConfig, improve, _show)
