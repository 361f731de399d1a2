"""The `run` stage: generations of self-play and training, then the comparisons."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.arena.seeds import parse_seeds
from ntuple.errors import UserError
from ntuple.report.comparisons import show_comparisons
from ntuple.sources.leaves import HAND, LeafSource, find_leaf
from ntuple.sources.players import find_lineup, search_player
from ntuple.stages.evaluation.comparison import Comparison, EvaluateConfig, between
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series, load_evaluation
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.generations import Generations, PipelineConfig
from ntuple.stages.learning.rounds import plays_alike
from ntuple.store.active import flatten


@dataclass(frozen=True)
class PipelineResult(StageResult):
    leaf: str  # the UUID of the last training of tables
    sha256: str  # of its weights
    against_hand: EvaluateResult | None
    comparisons: list[EvaluateResult]  # each arm under the tables, then under the net
    net: str | None = None  # the UUID of the neural run
    net_against_tables: EvaluateResult | None = None

    def frame(self) -> pd.DataFrame:
        """One row for each comparison."""
        return pd.DataFrame([flatten(asdict(row)) for row in self.comparisons])


def pipeline(config: PipelineConfig, session: Session) -> PipelineResult:
    store, hand = session.store, find_leaf(session.store, HAND)
    _check(config, hand, session)

    def work(job: Job) -> dict[str, Any]:
        rounds, series = Generations(job, config), Series(job)
        rounds.work()

        def compare(leaf: LeafSource, control: LeafSource, **keys: Any) -> str:
            return series.evaluate(_against(config, leaf, control, **keys), "comparison").run

        def compare_arms(leaf: LeafSource) -> list[str]:
            return [compare(leaf, leaf, arm={name: arm}) for name, arm in config.arms.items()]

        leaves = rounds.leaves()
        net = find_leaf(store, leaves.pop()) if config.neural else None
        tables = find_leaf(store, leaves[-1])
        job.run.add_input(tables.reference, "leaf")
        result = {"leaf": tables.run, "sha256": tables.leaf.sha256, "against_hand": None}
        if config.hand_seeds is not None:
            result["against_hand"] = compare(tables, hand, seeds=config.hand_seeds)
        compared = compare_arms(tables)
        if net:
            job.run.add_input(net.reference, "net")
            result |= {"net": net.run, "net_against_tables": compare(net, tables)}
            compared += compare_arms(net)
        return {**result, "comparisons": compared}

    pinned = config.model_copy(
        update={"lineup": find_lineup(config.lineup, store, config.rules)[0]}
    )
    plan = Plan("run", f"run {config.name}", pinned, plays_alike=plays_alike)
    done = run_stage(session, plan, work)
    stored = done.stored
    between_leaves = {
        key: load_evaluation(done.nested(stored[key]))
        for key in ("against_hand", "net_against_tables")
        if stored.get(key)
    }
    comparisons = [load_evaluation(done.nested(run)) for run in stored["comparisons"]]
    return done.result(PipelineResult, **between_leaves, comparisons=comparisons)


def _against(
    config: PipelineConfig, leaf: LeafSource, control: LeafSource, **keys: Any
) -> EvaluateConfig:
    player = search_player(leaf, config.depth, config.search)
    usual: dict[str, Any] = {"seeds": config.seeds, "lineup": config.lineup}
    return between(player, player.changed(control), config.rules, **usual | keys)


def _check(config: PipelineConfig, hand: LeafSource, session: Session) -> None:
    """The whole config, so that no mistake surfaces an hour into the run."""
    for generation in config.distinct_generations():
        search_player(hand, generation.depth, generation.search)
        config.tables_learner(generation, 0).settled(None, config.rules, session)
    if config.neural:
        config.net_learner(0).settled(None, config.rules, session)
    for seeds in filter(None, (config.seeds, config.hand_seeds)):
        parse_seeds(seeds)
    if Comparison(_against(config, hand, hand), session.store).player.search["explore"]:
        raise UserError(
            "search.explore would make the compared players explore. "
            "For self-play, set generation.explore."
        )
    for name, arm in config.arms.items():
        if arm.hand:
            raise UserError(
                f"Arm {name} changes the hand leaf, and `run` compares arms under the tables. "
                "Use `ntuple evaluate leaf=hand`."
            )
        Comparison(_against(config, hand, hand, arm={name: arm}), session.store)


def _show(result: PipelineResult, console: Console) -> None:
    compared = (result.against_hand, result.net_against_tables, *result.comparisons)
    if rows := [asdict(row) for row in compared if row]:
        show_comparisons(rows, console)
    if result.net:
        console.print(f"net   {result.net}")
    console.print(f"leaf  {result.leaf}\nrun   {result.run}")


COMMAND = Command(PipelineConfig, pipeline, _show)
