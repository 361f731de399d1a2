"""Measure an arm against its control in swapped pairs."""

import time
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from ntuple.arena.lineups import Lineup
from ntuple.arena.pairs import BASELINE, HALVES, NO_WINNER, Pairing, estimate, per_seed, play_cohort
from ntuple.arena.seeds import evaluation_seeds, format_seeds, parse_seeds, split
from ntuple.arena.statistics import Interval
from ntuple.game.rules import Rules
from ntuple.leaves.tables import TablesLeaf
from ntuple.players.spec import Search
from ntuple.stages.arms import Arms, arm_name, armed_search, search_settings
from ntuple.stages.config import Config, Depth, Reference, Seeds, parse
from ntuple.stages.games_table import read_games_table, write_games_table
from ntuple.stages.leaf_source import find_leaf
from ntuple.stages.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.session import Session
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run
from ntuple.store.store import Store

GAMES_FILE = "games.parquet"
BASELINE_FILE = "baseline_games.parquet"
COHORT_SEEDS = 32  # stored together, so a stop loses no more than these
_COHORT_FOLDER = "cohorts"
_BATCH_SEEDS = {1: 4, 2: 1}  # by search depth


class EvaluateConfig(Config):
    leaf: Reference
    arm: Arms
    lineup: Lineup
    seeds: Seeds
    depth: Depth
    control_leaf: Reference | None
    control_depth: Depth | None
    rules: Rules
    search: dict[str, Any]


@dataclass(frozen=True)
class EvaluateResult(StageResult):
    arm: str
    lineup: str
    label: str  # the arm, and whatever else sets it apart from the control
    seeds: str
    games: int  # of the two halves
    capped: int  # of those, the games that reached the turn cap
    decisive_seeds: int  # seeds whose effect is not 0; the interval is rough if they are few
    effect: Interval
    own_gain: Interval
    seating: Interval
    games_file: Path

    def games_frame(self) -> pd.DataFrame:
        """One row for each game of the two halves."""
        return read_games_table(self.games_file)


def evaluate(config: EvaluateConfig, session: Session) -> EvaluateResult:
    numbers = parse_seeds(config.seeds)
    source = find_leaf(session.store, config.leaf)
    rival = find_leaf(session.store, config.control_leaf) if config.control_leaf else source
    control_depth = config.control_depth or config.depth
    for each in (source, rival):
        each.leaf.check_rules(config.rules)
    arm = armed_search(config.arm, source.leaf, search_settings(config.search, config.depth))
    control = Search(rival.leaf, search_settings(config.search, control_depth))
    others = config.lineup.fill(control, config.rules.players)
    pairing = Pairing(config.rules, arm, control, others)

    contrasts = [] if list(config.arm) == ["baseline"] else [arm_name(config.arm)]
    if rival.reference != source.reference:
        # Against the hand leaf, which has no UUID, the kind of leaf says more than a prefix does.
        by_kind = rival.reference == "hand" and isinstance(source.leaf, TablesLeaf)
        contrasts.append(f"{'tables' if by_kind else source.label} vs {rival.label}")
    if control_depth != config.depth:
        contrasts.append(f"depth {config.depth} vs {control_depth}")
    label = ", ".join(contrasts) or "baseline"
    pinned = {
        "leaf": source.reference,
        "control_leaf": rival.reference,
        "control_depth": control_depth,
        "seeds": format_seeds(numbers),
    }
    plan = Plan(
        "evaluate",
        f"evaluate {label}",
        config.model_copy(update=pinned),
        {**rival.as_input("control_leaf"), **source.as_input("leaf")},
        {"leaf": source.leaf.sha256, "control_leaf": rival.leaf.sha256},
    )

    def work(active: ActiveRun) -> dict[str, Any]:
        started = time.monotonic()
        batch_seeds = _BATCH_SEEDS[max(config.depth, control_depth)]
        games = _play(pairing, evaluation_seeds(numbers), batch_seeds, active, session, plan.name)
        figures = _record(games, active)
        active.artifacts.remove(active.artifacts.names(_COHORT_FOLDER))
        active.log_metrics({"seconds": time.monotonic() - started})
        names = {"arm": arm_name(config.arm), "lineup": config.lineup.name}
        return {**names, "label": label, "seeds": format_seeds(numbers), **figures}

    return load_evaluation(session.store, *run_stage(session, plan, work))


def load_evaluation(store: Store, run: Run, reused: bool) -> EvaluateResult:
    games_file = store.artifacts(run).path(GAMES_FILE)
    located = {"run": run.id, "stage": run.stage, "reused": reused, "games_file": games_file}
    return parse(EvaluateResult, {**store.result(run), **located})


def _play(
    pairing: Pairing, seeds: range, size: int, active: ActiveRun, session: Session, label: str
) -> pd.DataFrame:
    """Play and store the cohorts that the run lacks, `size` seeds in a batch. Returns them all."""
    artifacts = active.artifacts
    cohorts = {
        f"{_COHORT_FOLDER}/{index:05d}.parquet": cohort
        for index, cohort in enumerate(split(seeds, COHORT_SEEDS))
    }
    missing = {name: cohort for name, cohort in cohorts.items() if not artifacts.intact(name)}
    batches = (batch for cohort in missing.values() for batch in split(cohort, size))
    done = len(seeds) - sum(map(len, missing.values()))
    with (
        closing(session.executor.map(play_cohort, pairing, batches)) as played,
        session.progress.task(label, len(seeds), "seeds", done) as advance,
    ):
        for name, cohort in missing.items():
            parts = []
            for part in islice(played, len(split(cohort, size))):
                parts.append(part)
                advance(part["seed"].nunique())
            write_games_table(artifacts, name, pd.concat(parts))
    tables = [read_games_table(artifacts.path(name)) for name in cohorts]
    return pd.concat(tables, ignore_index=True)


def _record(games: pd.DataFrame, active: ActiveRun) -> dict[str, Any]:
    """Store the games and log the estimates. Returns the figures of the result."""
    halves = games[games["half"].isin(HALVES)]
    write_games_table(active.artifacts, GAMES_FILE, halves)
    write_games_table(active.artifacts, BASELINE_FILE, games[games["half"] == BASELINE])
    estimates = asdict(estimate(games))
    counts = {
        "games": len(halves),
        "capped": int((halves["winner_slot"] == NO_WINNER).sum()),
        "decisive_seeds": int((per_seed(games)["effect"] != 0).sum()),
    }
    active.log_metrics(counts)
    for key, interval in estimates.items():
        ends = {f"{key}_{end}": interval[end] for end in ("low", "high")}
        active.log_metrics({key: interval["mean"], **ends})
    return {**counts, **estimates}
