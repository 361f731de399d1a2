"""Measure an arm against its control in swapped pairs."""

import json
import time
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ntuple.arena.cost import Cost
from ntuple.arena.findings import Findings, find, is_decided
from ntuple.arena.pairs import HALVES, UNCHANGED, costs
from ntuple.arena.play import play_games
from ntuple.arena.seeds import format_seeds
from ntuple.stages.cohorts import COHORT_FOLDER, Cohorts, Lender
from ntuple.stages.config import parse
from ntuple.stages.contest import BASELINE_SETUP, Contest, EvaluateConfig
from ntuple.stages.games_table import read_games_table, write_games_table
from ntuple.stages.lifecycle import StageResult, engine_version, run_stage
from ntuple.stages.session import Session
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

GAMES_FILE = "games.parquet"
EXAMPLE_FILE = "example.parquet"  # the moves of one game, for the report's timeline
COST_SEEDS = 8


@dataclass(frozen=True)
class EvaluateResult(Findings, StageResult):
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

    def games_frame(self) -> pd.DataFrame:
        """One row for each game of the two halves."""
        return read_games_table(self.games_file)


def evaluate(config: EvaluateConfig, session: Session) -> EvaluateResult:
    contest, lender = Contest(config, session.store), None
    if config.baseline:
        lender = Lender(session.store, config.baseline, contest, engine_version(session))

    def work(active: ActiveRun) -> dict[str, Any]:
        started = time.monotonic()
        cohorts = Cohorts(contest, lender, active.artifacts)
        games = _play(cohorts, contest, session)
        write_games_table(active.artifacts, GAMES_FILE, games)
        findings = find(games, contest.identical, config.until_decided is not None)
        result = {
            "arm": contest.name,
            "lineup": config.lineup.name,
            "label": contest.label,
            "seeds": format_seeds(contest.seeds[: games["seed"].nunique()]),
            "until_decided": config.until_decided,
            **asdict(findings),
            "cost_ratio": _measure_cost(cohorts, contest, active, session),
            "example": _store_example(games, contest, active),
            "setup": contest.setup,
        }
        active.artifacts.remove(active.artifacts.names(COHORT_FOLDER))
        active.log_metrics({**_metrics(result), "seconds": time.monotonic() - started})
        return result

    plan = contest.plan(lender.run.id if lender else None)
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
        self._lenders: dict[tuple[object, ...], str] = {}

    def evaluate(self, config: EvaluateConfig) -> EvaluateResult:
        """Of those that start at the same seed, put the one with the most seeds first."""
        contest = Contest(config, self._session.store)
        key = (contest.seeds.start, *(contest.setup[part] for part in BASELINE_SETUP))
        borrowing = config.model_copy(update={"baseline": self._lenders.get(key)})
        result = evaluate(borrowing, self._session)
        self._lenders.setdefault(key, result.run)
        return result


def _play(cohorts: Cohorts, contest: Contest, session: Session) -> pd.DataFrame:
    threshold, played = contest.config.until_decided, []
    with closing(cohorts.tables(session)) as tables:
        for table in tables:
            played.append(table)
            if threshold is not None:
                so_far = find(pd.concat(played, ignore_index=True), contest.identical, True)
                if is_decided(so_far.effect, threshold):
                    break
    return pd.concat(played, ignore_index=True)


def _measure_cost(cohorts: Cohorts, contest: Contest, active: ActiveRun, session: Session) -> float:
    """Record the timings, and return the ratio of leaf evaluations."""
    cost_ratio = time_ratio = 1.0
    if not contest.identical:
        parts = session.executor.map(costs, contest.pairing, cohorts.first_baselines(COST_SEEDS))
        arm, control = map(Cost.total, zip(*parts, strict=True))
        cost_ratio = arm.evaluations / max(control.evaluations, 1)
        time_ratio = arm.seconds / max(control.seconds, 1e-9)
    per_seed = cohorts.cpu_seconds / cohorts.played_seeds if cohorts.played_seeds else None
    timing = {"time_ratio": time_ratio, "cpu_seconds_per_seed": per_seed}
    active.set_tag(Tag.TIMING, json.dumps(timing))
    active.log_metrics({key: value for key, value in timing.items() if value is not None})
    return cost_ratio


def _store_example(games: pd.DataFrame, contest: Contest, active: ActiveRun) -> dict[str, Any]:
    """The first game in which the arm changed a move, or else the first of all."""
    changed = games[games["changed_turn"] != UNCHANGED]
    (row,) = (changed if len(changed) else games).head(1).to_dict("records")
    seated = contest.pairing.seated(HALVES.index(row["half"]), row["rotation"])
    with active.artifacts.writing(EXAMPLE_FILE) as draft:
        play_games(contest.pairing.rules, seated, [row["seed"]]).write(draft)
    return {key: row[key] for key in ("seed", "half", "rotation", "changed_turn")}


def _metrics(result: dict[str, Any]) -> dict[str, float]:
    counts = ("games", "capped", "changed_games", "decisive_seeds", "cost_ratio")
    metrics = {key: result[key] for key in counts}
    for key in ("effect", "raw_effect", "own_gain", "raw_own_gain", "seating", "luck"):
        metrics[key] = result[key]["mean"]
        metrics |= {f"{key}_{end}": result[key][end] for end in ("low", "high")}
    return metrics
