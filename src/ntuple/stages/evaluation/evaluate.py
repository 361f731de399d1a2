"""Measure an arm against its control in swapped pairs."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd
from rich.console import Console

from ntuple.arena.cost import Cost
from ntuple.arena.pairs import Batch, Played, changed_turn, costs, play_batch
from ntuple.arena.play import play_games
from ntuple.arena.seating import shared_moves
from ntuple.arena.seeds import evaluation_seeds, format_seeds, split
from ntuple.game.records import Games
from ntuple.report.comparisons import show_comparisons, show_diagnostics
from ntuple.stages.evaluation import stored
from ntuple.stages.evaluation.comparison import BASELINE_SETUP, Comparison, EvaluateConfig
from ntuple.stages.evaluation.stored import GAMES_FILE, BorrowedGames, of_seeds
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Block, Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Finished, Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.statistics.estimates import Estimates, estimate, is_decided, own_gain
from ntuple.statistics.pair_table import HALVES, UNCHANGED
from ntuple.statistics.sequential import Sprt, sprt
from ntuple.store.record import Run, Status, Tag
from ntuple.store.tables import GAMES_TABLE

EXAMPLE_FILE = "example.parquet"  # the moves of one game, for the report's timeline
COST_SEEDS = 8
_BATCHES_A_WORKER = 8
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
    # The arm's leaf evaluations against the control's, on the same positions. None for a bot.
    cost_ratio: float | None
    time_ratio: float | None  # the same in CPU time, which does not repeat exactly
    cpu_seconds_per_seed: float | None
    example: dict[str, Any]  # the seed, half, rotation and changed_turn of the stored example
    setup: dict[str, str]  # checksums of all that must be equal for runs to be pooled
    games_file: Path
    sprt: Sprt | None = None  # of the own gain; with it too, the intervals hold under stopping

    def games_frame(self) -> pd.DataFrame:
        """One row for each game of the two halves."""
        return GAMES_TABLE.read(self.games_file)


def evaluate(config: EvaluateConfig, session: Session) -> EvaluateResult:
    comparison = Comparison(config, session.store)
    if comparison.identical and not session.parent:
        session.progress.say(_SAME_PLAYER)
    borrowed = BorrowedGames(session, config.baseline, comparison) if config.baseline else None
    plan = Plan(
        "evaluate",
        f"evaluate {comparison.label}",
        comparison.config,
        tags={Tag.ARM: comparison.label, Tag.SEEDS: comparison.config.seeds},
        scratch=(stored.BLOCK_FOLDER,),
        plays_alike=_plays_alike,
    )
    return load_evaluation(run_stage(session, plan, partial(_work, comparison, borrowed)))


def load_evaluation(done: Finished) -> EvaluateResult:
    timing = json.loads(done.run.tags[Tag.TIMING])
    return done.result(EvaluateResult, **timing, games_file=done.path(GAMES_FILE))


class Series:
    """Nested evaluations, each of which borrows the baseline games of an earlier one if it can."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._first_runs: dict[tuple[object, ...], str] = {}

    def evaluate(self, config: EvaluateConfig, role: str) -> EvaluateResult:
        """Of those that start at the same seed, put the one with the most seeds first."""
        comparison = Comparison(config, self._job.store)
        key = (comparison.seeds.start, *(comparison.setup[part] for part in BASELINE_SETUP))
        if comparison.pairing.pure:
            config = config.model_copy(update={"baseline": self._first_runs.get(key)})
        result = evaluate(config, self._job.session)
        self._first_runs.setdefault(key, result.run)
        self._job.run.add_input(result.run, role)
        return result


def _work(comparison: Comparison, borrowed: BorrowedGames | None, job: Job) -> dict[str, Any]:
    if borrowed:
        job.run.add_input(borrowed.run.id, "baseline")
    games, seconds_per_seed = _play(comparison, borrowed, job)
    with job.artifacts.writing(GAMES_FILE) as draft:
        GAMES_TABLE.write(games, draft)
    cost_ratio, time_ratio = _cost_ratios(comparison, job)
    timing = {"time_ratio": time_ratio, "cpu_seconds_per_seed": seconds_per_seed}
    job.run.set_tag(Tag.TIMING, json.dumps(timing))
    result = {
        "arm": comparison.name,
        "lineup": comparison.config.lineup.name,
        "label": comparison.label,
        "seeds": format_seeds(comparison.seeds[: games["seed"].nunique()]),
        "until_decided": comparison.config.until_decided,
        **_figures(games, comparison),
        "cost_ratio": cost_ratio,
        "example": _store_example(games, comparison, job),
        "setup": comparison.setup,
    }
    job.run.log_metrics(_metrics(result | timing))
    return result


def _play(
    comparison: Comparison, borrowed: BorrowedGames | None, job: Job
) -> tuple[pd.DataFrame, float | None]:
    """The table of games, and the CPU time of a seed among those that this process played."""
    seeds, seconds = evaluation_seeds(comparison.seeds), list[float]()
    # Each batch seats its players anew, so it is long unless that would leave workers idle.
    enough = _BATCHES_A_WORKER * job.session.executor.workers
    size = next((size for size in (8, 4) if len(seeds) >= size * enough), 2)

    def batches(block: range) -> list[Batch]:
        lent = borrowed.games(block) if borrowed else None
        return [Batch(part, lent and of_seeds(lent, part)) for part in split(block, size)]

    def store(files: tuple[str, str], block: range, played: list[Played]) -> None:
        with job.artifacts.writing(files[1]) as draft:
            Games.concat([each.baseline for each in played]).write(draft)
        with job.artifacts.writing(files[0]) as draft:
            GAMES_TABLE.write(pd.concat([each.games for each in played]), draft)
        seconds.extend([sum(each.cpu_seconds for each in played) / len(block)] * len(block))

    blocks = []
    for index, own in enumerate(split(seeds, stored.BLOCK_SEEDS)):
        files = stored.table_file(index), stored.baseline_file(index)
        blocks.append(
            Block(files, split(own, size), partial(store, files, own), partial(batches, own))
        )
    tables = []
    with closing(job.in_blocks(blocks, play_batch, comparison.pairing, "seeds")) as played:
        for block in played:
            tables.append(GAMES_TABLE.read(job.artifacts.path(block.files[0])))
            if comparison.config.open_ended:
                tables = [pd.concat(tables, ignore_index=True)]
                if _is_decided(tables[0], comparison):
                    break
    return pd.concat(tables, ignore_index=True), fmean(seconds) if seconds else None


def _is_decided(games: pd.DataFrame, comparison: Comparison) -> bool:
    if threshold := comparison.config.until_decided:
        return is_decided(estimate(games, comparison.identical, True).effect, threshold)
    test = _sprt(games, comparison)
    return test is not None and test.verdict != "undecided"


def _sprt(games: pd.DataFrame, comparison: Comparison) -> Sprt | None:
    bounds = comparison.config.sprt
    return sprt(own_gain(games, comparison.identical), *bounds) if bounds else None


def _figures(games: pd.DataFrame, comparison: Comparison) -> dict[str, Any]:
    test = _sprt(games, comparison)
    estimates = estimate(games, comparison.identical, comparison.config.open_ended)
    return {"sprt": test and asdict(test), **asdict(estimates)}


def _plays_alike(session: Session, run: Run) -> bool:
    """A finished run's figures must follow from its games as they would today, too."""
    store = session.store
    if run.status is Status.FINISHED:
        games = GAMES_TABLE.read(store.artifacts(run).path(GAMES_FILE))
        today = json.loads(json.dumps(_figures(games, stored.stored_comparison(store, run))))
        if store.result(run) | today != store.result(run):
            return False
    return stored.games_alike(session, run)


def _cost_ratios(comparison: Comparison, job: Job) -> tuple[float | None, float | None]:
    """In leaf evaluations and in CPU time, on the baseline games of the first few seeds."""
    if comparison.identical:
        return 1.0, 1.0
    if not (comparison.pairing.arm.compiled and comparison.pairing.control.compiled):
        return None, None
    games = Games.read(job.artifacts.path(stored.baseline_file(0)))
    seeds = evaluation_seeds(comparison.seeds)[: min(COST_SEEDS, stored.BLOCK_SEEDS)]
    batches = [of_seeds(games, seed) for seed in split(seeds, 1)]
    parts = job.session.executor.map(costs, comparison.pairing, batches)
    arm, control = map(Cost.total, zip(*parts, strict=True))
    evaluations = max(arm.evaluations, 1) / max(control.evaluations, 1)
    return evaluations, arm.seconds / max(control.seconds, 1e-9)


def _store_example(games: pd.DataFrame, comparison: Comparison, job: Job) -> dict[str, Any]:
    """The first game in which the arm changed a move, or else the first of all."""
    changed = games[games["changed_turn"] != UNCHANGED]
    (row,) = (changed if len(changed) else games).head(1).to_dict("records")
    seated = comparison.pairing.seated(HALVES.index(row["half"]), row["rotation"])
    game = play_games(comparison.pairing.rules, seated, [row["seed"]])
    with job.artifacts.writing(EXAMPLE_FILE) as draft:
        game.write(draft)
    if not comparison.pairing.pure:  # then it may have gone otherwise this time
        block = evaluation_seeds(comparison.seeds).index(row["seed"]) // stored.BLOCK_SEEDS
        baseline = Games.read(job.artifacts.path(stored.baseline_file(block)))
        known = baseline.moves_of(baseline.seed.tolist().index(row["seed"]) + row["rotation"])
        row["changed_turn"] = changed_turn(known, shared_moves(known, game.moves))
    return {key: row[key] for key in ("seed", "half", "rotation", "changed_turn")}


def _metrics(result: dict[str, Any]) -> dict[str, float]:
    counts = ("games", "capped", "changed_games", "decisive_seeds")
    prices = ("cost_ratio", "time_ratio", "cpu_seconds_per_seed")
    metrics = {key: result[key] for key in (*counts, *prices) if result[key] is not None}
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
