"""The `run` stage: generations of self-play and training, then the comparisons."""

import time
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.arena.seeds import parse_seeds
from ntuple.report.comparisons import show_comparisons
from ntuple.report.progress import duration
from ntuple.stages.evaluation.comparison import Comparison
from ntuple.stages.evaluation.evaluate import EvaluateResult, Series, load_evaluation
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.leaf_source import LeafSource, find_leaf
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.stages.learning.neural import neural, require_torch
from ntuple.stages.learning.recipe import PipelineConfig, Recipe
from ntuple.stages.learning.selfplay import run_selfplay
from ntuple.stages.learning.strength import strength_metrics
from ntuple.stages.learning.train import TrainResult, train
from ntuple.store.active import ActiveRun, flatten


@dataclass(frozen=True)
class PipelineResult(StageResult):
    leaf: str  # the UUID of the last training
    sha256: str  # of its weights
    against_hand: EvaluateResult | None
    comparisons: list[EvaluateResult]  # each arm under the tables, then under the net
    net: str | None  # the UUID of the neural run
    net_against_tables: EvaluateResult | None

    def frame(self) -> pd.DataFrame:
        """One row for each comparison."""
        return pd.DataFrame([flatten(asdict(row)) for row in self.comparisons])


def pipeline(config: PipelineConfig, session: Session) -> PipelineResult:
    recipe = Recipe(config)
    store = session.store
    config.layout.own_features(store)  # so that a faulty one is refused before any game
    # The order of the arms is the order of the rows, and a fingerprint sorts mappings.
    contents = {"arms": ",".join(config.arms)}
    versions: tuple[Version, ...] = (Version.PLAY, Version.MEASUREMENT, Version.LEARNING)
    if config.neural:
        contents["device"] = require_torch(config.device)
        versions += (Version.NET_LEARNING,)

    def work(active: ActiveRun) -> dict[str, Any]:
        started = time.monotonic()
        nested = session.nested_in(active.id)
        series = Series(nested)

        def compare(comparison: Comparison, seeds: str = config.seeds) -> str:
            run = series.evaluate(comparison, parse_seeds(seeds)).run
            active.add_input(run, "comparison")
            return run

        def compare_arms(leaf: LeafSource) -> list[str]:
            arms = config.arms.items()
            return [compare(recipe.against(store, leaf, leaf, {name: arm})) for name, arm in arms]

        trained, data = _generations(recipe, active, nested)
        tables, hand = find_leaf(store, trained.run), find_leaf(store, "hand")
        result = {"leaf": trained.run, "sha256": trained.sha256, "against_hand": None}
        if config.hand_seeds is not None:
            result["against_hand"] = compare(recipe.against(store, tables, hand), config.hand_seeds)
        compared = compare_arms(tables)
        if config.neural:
            result["net"] = made = neural(recipe.neural(data, trained.run), nested).run
            active.add_input(made, "net")
            net = find_leaf(store, made)
            result["net_against_tables"] = compare(recipe.against(store, net, tables))
            compared += compare_arms(net)
        active.log_metrics({"seconds": time.monotonic() - started})
        return {**result, "comparisons": compared}

    plan = Plan("run", f"run {config.name}", config, contents=contents, versions=versions)
    run, reused = run_stage(session, plan, work)
    result = store.result(run)

    def load(comparison: str) -> EvaluateResult:
        found = store.finished(comparison)
        return load_evaluation(store, found, reused or found.parent != run.id)

    against_hand = load(result["against_hand"]) if result["against_hand"] else None
    comparisons = [load(comparison) for comparison in result["comparisons"]]
    leaf = store.finished(result["leaf"]).id
    net = result.get("net")
    against_tables = load(result["net_against_tables"]) if net else None
    return PipelineResult(
        run.id,
        run.stage,
        reused,
        leaf,
        result["sha256"],
        against_hand,
        comparisons,
        net,
        against_tables,
    )


def _generations(
    recipe: Recipe, active: ActiveRun, session: Session
) -> tuple[TrainResult, list[str]]:
    """Play and train each generation in turn. Returns the last training, and the selfplay runs."""
    data: list[str] = []
    leaf = None
    last = len(recipe.generations) - 1
    for number, generation in enumerate(recipe.generations):
        started = time.monotonic()
        suffix = str(number) if number else "builders"
        source = find_leaf(session.store, leaf) if leaf else None
        played = run_selfplay(*recipe.selfplay(number, source), session, f"selfplay {suffix}")
        data.append(played.run)
        trained = train(recipe.train(number, data, leaf), session, f"train {suffix}")
        leaf = trained.run

        active.log_metrics({"loss": trained.cross_entropy, "mean_turns": played.mean_turns}, number)
        news = [f"Generation {number} of {last}: loss {trained.cross_entropy:.4f}"]
        if strength := trained.win_rate_vs_hand:
            active.log_metrics(strength_metrics(strength), number)
            news.append(f"wins {strength.mean:.0%} against the hand leaf")
        if 0 < number < last and not played.reused:
            games_left = sum(later.games for later in recipe.generations[number + 1 :])
            seconds = (time.monotonic() - started) * games_left / generation.games
            news.append(f"about {duration(seconds)} of training left at this pace")
        active.flush()
        session.progress.say(", ".join(news))
    active.add_input(trained.run, "leaf")
    return trained, data


def _show(result: PipelineResult, console: Console) -> None:
    compared = (result.against_hand, result.net_against_tables, *result.comparisons)
    if rows := [asdict(row) for row in compared if row]:
        show_comparisons(rows, console)
    if result.net:
        console.print(f"net   {result.net}")
    console.print(f"leaf  {result.leaf}\nrun   {result.run}")


COMMAND = Command(PipelineConfig, pipeline, _show)
