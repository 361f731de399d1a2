"""Measure an arm against its control in swapped pairs."""

import json
import time
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.arena.cost import Cost
from ntuple.arena.pairs import costs
from ntuple.arena.play import play_games
from ntuple.arena.seeds import format_seeds, parse_seeds
from ntuple.configs.schema import parse
from ntuple.report.comparisons import show_comparisons, show_diagnostics
from ntuple.stages.evaluation.blocks import BLOCK_FOLDER, Blocks, BorrowedGames
from ntuple.stages.evaluation.comparison import BASELINE_SETUP, Comparison, EvaluateConfig
from ntuple.stages.evaluation.games_table import read_games_table, write_games_table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.lifecycle import StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.statistics.estimates import Estimates, estimate, is_decided, own_gain
from ntuple.statistics.pair_table import HALVES, UNCHANGED
from ntuple.statistics.sequential import Sprt, sprt
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

GAMES_FILE = "games.parquet"
EXAMPLE_FILE = "example.parquet"  # the moves of one game, for the report's timeline
COST_SEEDS = 8
_SAME_PLAYER = (
    "Both sides are the same player, so the effect is 0: player, leaf, depth and search.* apply "
    "to both. To change one side, give an arm, control_player, control_leaf or control_depth, "
    "as in `search.worlds=8 control_player=search`."
)


@dataclass(frozen=True)
class EvaluateResult(Estimates, StageResult):
    arm: str
    lineup: str
    label: str  # the arm, and whatever else sets it apart from the control
    seeds: str  # those that were played
    until_decided: float | None  # if set, the intervals hold under stopping at will
    cost_ratio: float  # the arm's leaf evaluations against the control's, on the same positions
    time_ratio: float  # the same in CPU time, which does not repeat exactly
    cpu_seconds_per_seed: float | None
    example: dict[str, Any]  # the seed, half, rotation and changed_turn of the stored example
    setup: dict[str, str]  # checksums of all that must be equal for runs to be pooled
    games_file: Path
    sprt: Sprt | None = None  # of the own gain; with it too, the intervals hold under stopping

    def games_frame(self) -> pd.DataFrame:
        """One row for each game of the two halves."""
        return read_games_table(self.games_file)


def evaluate(config: EvaluateConfig, session: Session) -> EvaluateResult:
    seeds, comparison = parse_seeds(config.seeds), config.comparison(session.store)
    if comparison.identical:
        session.progress.say(_SAME_PLAYER)
    return run_evaluation(comparison, seeds, session, config.baseline)


def run_evaluation(
    comparison: Comparison, seeds: range, session: Session, borrow_from: str | None = None
) -> EvaluateResult:
    """`borrow_from` is an earlier evaluation with the same baseline games."""
    with announcing_compiles(session):
        borrowed = BorrowedGames(session.store, borrow_from, comparison) if borrow_from else None

    def work(active: ActiveRun) -> dict[str, Any]:
        started = time.monotonic()
        blocks = Blocks(comparison, seeds, borrowed, active.artifacts)
        games = _play(blocks, comparison, session)
        write_games_table(active.artifacts, GAMES_FILE, games)
        estimates = estimate(games, comparison.identical, comparison.method.open_ended)
        test = _sprt(games, comparison)
        result = {
            "arm": comparison.name,
            "lineup": comparison.lineup.name,
            "label": comparison.label,
            "seeds": format_seeds(seeds[: games["seed"].nunique()]),
            "until_decided": comparison.method.until_decided,
            "sprt": test and asdict(test),
            **asdict(estimates),
            "cost_ratio": _measure_cost(blocks, comparison, active, session),
            "example": _store_example(games, comparison, active),
            "setup": comparison.setup,
        }
        active.log_metrics({**_metrics(result), "seconds": time.monotonic() - started})
        return result

    plan = comparison.plan(seeds, borrowed.run.id if borrowed else None)
    plan = replace(plan, scratch=(BLOCK_FOLDER,))
    return load_evaluation(session.store, *run_stage(session, plan, work))


def load_evaluation(store: Store, run: Run, reused: bool = False) -> EvaluateResult:
    games_file = store.artifacts(run).path(GAMES_FILE)
    located = {"run": run.id, "stage": run.stage, "reused": reused, "games_file": games_file}
    return parse(
        EvaluateResult, {**store.result(run), **json.loads(run.tags[Tag.TIMING]), **located}
    )


class Series:
    """Evaluations in turn, each of which borrows the baseline games of an earlier one if it can."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._first_runs: dict[tuple[object, ...], str] = {}

    def evaluate(self, comparison: Comparison, seeds: range) -> EvaluateResult:
        """Of those that start at the same seed, put the one with the most seeds first."""
        key = (seeds.start, *(comparison.setup[part] for part in BASELINE_SETUP))
        result = run_evaluation(comparison, seeds, self._session, self._first_runs.get(key))
        self._first_runs.setdefault(key, result.run)
        return result


def _play(blocks: Blocks, comparison: Comparison, session: Session) -> pd.DataFrame:
    played = []
    with closing(blocks.tables(session)) as tables:
        for table in tables:
            played.append(table)
            if comparison.method.open_ended:
                played = [pd.concat(played, ignore_index=True)]
                if _is_decided(played[0], comparison):
                    break
    return pd.concat(played, ignore_index=True)


def _is_decided(games: pd.DataFrame, comparison: Comparison) -> bool:
    if threshold := comparison.method.until_decided:
        return is_decided(estimate(games, comparison.identical, True).effect, threshold)
    test = _sprt(games, comparison)
    return test is not None and test.verdict != "undecided"


def _sprt(games: pd.DataFrame, comparison: Comparison) -> Sprt | None:
    bounds = comparison.method.sprt
    return sprt(own_gain(games, comparison.identical), *bounds) if bounds else None


def _measure_cost(
    blocks: Blocks, comparison: Comparison, active: ActiveRun, session: Session
) -> float:
    """Record the timings, and return the ratio of leaf evaluations."""
    cost_ratio = time_ratio = 1.0
    if not comparison.identical:
        parts = session.executor.map(costs, comparison.pairing, blocks.first_baselines(COST_SEEDS))
        arm, control = map(Cost.total, zip(*parts, strict=True))
        cost_ratio = max(arm.evaluations, 1) / max(control.evaluations, 1)
        time_ratio = arm.seconds / max(control.seconds, 1e-9)
    per_seed = blocks.cpu_seconds / blocks.played_seeds if blocks.played_seeds else None
    timing = {"time_ratio": time_ratio, "cpu_seconds_per_seed": per_seed}
    active.set_tag(Tag.TIMING, json.dumps(timing))
    active.log_metrics({key: value for key, value in timing.items() if value is not None})
    return cost_ratio


def _store_example(
    games: pd.DataFrame, comparison: Comparison, active: ActiveRun
) -> dict[str, Any]:
    """The first game in which the arm changed a move, or else the first of all."""
    changed = games[games["changed_turn"] != UNCHANGED]
    (row,) = (changed if len(changed) else games).head(1).to_dict("records")
    seated = comparison.pairing.seated(HALVES.index(row["half"]), row["rotation"])
    with active.artifacts.writing(EXAMPLE_FILE) as draft:
        play_games(comparison.pairing.rules, seated, [row["seed"]]).write(draft)
    return {key: row[key] for key in ("seed", "half", "rotation", "changed_turn")}


def _metrics(result: dict[str, Any]) -> dict[str, float]:
    counts = ("games", "capped", "changed_games", "decisive_seeds", "cost_ratio")
    metrics = {key: result[key] for key in counts}
    for key in ("effect", "raw_effect", "own_gain", "raw_own_gain", "seating", "luck"):
        metrics[key] = result[key]["mean"]
        metrics |= {f"{key}_{end}": result[key][end] for end in ("low", "high")}
    return metrics


def _show(result: EvaluateResult, console: Console) -> None:
    show_comparisons([asdict(result)], console)
    console.print()
    show_diagnostics(asdict(result), console)
    console.print(f"Games: {result.games_file}")


COMMAND = Command(EvaluateConfig, evaluate, _show)
