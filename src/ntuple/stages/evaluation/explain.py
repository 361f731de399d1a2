"""Find where an evaluation's arm first moved otherwise in each game, and show it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, cast

import pandas as pd
from pydantic import Field
from rich.console import Console

from ntuple.analysis.departures.finding import ChangedGames, Inquiry, Row, find_departures
from ntuple.analysis.departures.table import splits_of, write_departures
from ntuple.arena.departures import PlaysOtherwise
from ntuple.configs.schema import Reference
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.leaves.interface import Leaf
from ntuple.report.arm_table import arm_table
from ntuple.report.explanation import Explanation, show_splits
from ntuple.report.viewer.viewer import Viewer
from ntuple.sources.leaves import leaf_label, usual_leaf
from ntuple.stages.browse.report_page import evaluation_row
from ntuple.stages.evaluation import stored
from ntuple.stages.evaluation.comparison import Comparison
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Block, Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.outputs import PAGES, OutKeys
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.statistics.pair_table import UNCHANGED
from ntuple.statistics.splits import Split
from ntuple.store.artifacts import Artifacts
from ntuple.store.record import Run, Status
from ntuple.store.store import Store
from ntuple.store.tables import DEPARTURES, GAMES_TABLE

_PART_FOLDER = "parts"
_LISTED = 20
DEPARTURES_FILE = "departures.parquet"
PAGE_FILE = "explain.html"


class ExplainConfig(OutKeys):
    run: Reference
    shown: Annotated[int, Field(ge=0)]
    from_seed: Annotated[int, Field(ge=0)]


@dataclass(frozen=True)
class SplitRow(Split):
    by: str  # kind, stage or standing
    group: str


@dataclass(frozen=True)
class ExplainResult(StageResult):
    evaluation: str  # its UUID
    label: str  # of its arm
    games: int
    departures: int
    distinct: int  # if those in the very same game count once, as in the two halves of a mirror
    shown: int  # of those, how many the page holds
    splits: list[SplitRow]
    exploratory: bool  # always true: the splits were not fixed beforehand, nor corrected
    path: Path  # the departures, as Parquet
    page: Path  # `out`, or else the page in the store

    def frame(self) -> pd.DataFrame:
        """One row for each departure."""
        return DEPARTURES.read(self.path)


def explain(config: ExplainConfig, session: Session) -> ExplainResult:
    store = session.store
    evaluated = _find_evaluation(store, config.run)
    out = config.out_path(PAGES, f"explain-{evaluated.id[:8]}")
    evaluation = evaluation_row(store, evaluated.id)
    games = GAMES_TABLE.read(evaluation["games_file"])
    if config.from_seed > games["seed"].max():
        raise UserError(f"from_seed is {config.from_seed}; the seeds are {evaluation['seeds']}.")
    inquiry = _inquiry(stored.stored_comparison(store, evaluated, luck=False))
    changed = _changed_games(games, inquiry, config)
    distinct = int(changed["distinct"].sum())

    def work(job: Job) -> dict[str, Any]:
        artifacts, rows, entries = job.artifacts, [], []
        baselines = store.artifacts(evaluated)
        blocks = [_block(*each, baselines, artifacts) for each in changed.groupby("block")]
        for block in job.in_blocks(blocks, find_departures, inquiry, "departures"):
            own_rows, own_entries = json.loads(artifacts.read_text(*block.files))
            rows += own_rows
            entries += own_entries
        with artifacts.writing(DEPARTURES_FILE) as draft:
            write_departures(rows, draft)
        splits = splits_of(DEPARTURES.read(artifacts.path(DEPARTURES_FILE)), games)
        viewer = Viewer(entries, "departure", inquiry.leaves[0][0])
        seeds = changed["seed"][changed["shown"]].tolist()
        same = evaluation["setup"]["arm"] == evaluation["setup"]["control"]
        arms = arm_table([evaluation], leaf_label)
        page = Explanation(evaluation, arms, splits, viewer, seeds, distinct, same)
        artifacts.write_bytes(PAGE_FILE, page.html())
        counts = {"games": len(games), "departures": len(rows)}
        counts |= {"distinct": distinct, "shown": len(entries)}
        job.run.log_metrics(counts)
        about = {"evaluation": evaluated.id, "label": evaluation["label"], "exploratory": True}
        return {**about, **counts, "splits": splits}

    plan = Plan(
        "explain",
        f"explain {evaluation['label']}",
        config.model_copy(update={"run": evaluated.id}),
        roles={"run": "evaluation"},
        scratch=(_PART_FOLDER,),
        copies={out: PAGE_FILE} if out else {},
    )
    try:
        done = run_stage(session, plan, work)
    except PlaysOtherwise as error:
        raise UserError(
            f"The games of run {evaluated.id} cannot be played again: in seed {error}, today's "
            "players move otherwise. Use the version of ntuple that made it, or evaluate anew."
        ) from error
    return done.result(ExplainResult, path=done.path(DEPARTURES_FILE), page=done.path(PAGE_FILE))


def _find_evaluation(store: Store, reference: str) -> Run:
    run = store.finished(reference)
    if run.stage == "evaluate":
        return run
    refusal = f"Run {run.id} is a `{run.stage}` run, and explain takes an `evaluate` run."
    if run.stage in ("selfplay", "match"):
        raise UserError(f"{refusal} To look at its games: ntuple view data={run.id}")
    own = [
        f"\n  {each.id}  {each.name}"
        for each in store.of_stage("evaluate")
        if each.status is Status.FINISHED and (each.parent == run.id or each.id in run.inputs)
    ]
    if not own:
        raise UserError(f"{refusal} `ntuple runs stage=evaluate` lists them.")
    more = f"\n  and {len(own) - _LISTED} more" if len(own) > _LISTED else ""
    raise UserError(f"{refusal} Name one of its own:{''.join(own[:_LISTED])}{more}")


def _inquiry(comparison: Comparison) -> Inquiry:
    """The players, and the leaves that judge their moves."""
    pairing = comparison.pairing
    if not pairing.pure:
        raise UserError(
            "explain takes up games in their middle, which needs pure: true of each bot in them. "
            "`ntuple view` shows the baseline games."
        )
    sides = (
        ("control", comparison.control, pairing.control),
        ("arm", comparison.player, pairing.arm),
    )
    # An arm may change the hand leaf, so the player's leaf is not always that of its source.
    leaves: dict[str, tuple[str, str, Leaf]] = {}
    for side, source, player in sides:
        if source.leaf and (leaf := getattr(player, "leaf", None)):
            leaves.setdefault(leaf.sha256, (side, source.leaf.label, leaf))
    named = tuple(
        (f"{label}, the {side}'s" if len(leaves) > 1 else label, leaf)
        for side, label, leaf in leaves.values()
    )
    usual = usual_leaf(pairing.rules)
    return Inquiry(pairing, comparison.config.lineup.others, named or ((usual.label, usual.leaf),))


def _block(number: Any, games: pd.DataFrame, baselines: Artifacts, own: Artifacts) -> Block:
    def batches() -> list[ChangedGames]:
        baseline = Games.read(baselines.path(stored.baseline_file(number)))
        return [ChangedGames(cast(list[Row], games.to_dict("records")), baseline)]

    name = f"{_PART_FOLDER}/{number:05d}.json"
    return Block(
        (name,),
        [range(len(games))],
        lambda found: own.write_text(name, json.dumps(*found)),
        batches,
    )


def _changed_games(games: pd.DataFrame, inquiry: Inquiry, config: ExplainConfig) -> pd.DataFrame:
    seatings = inquiry.seatings()
    changed = games.assign(
        block=(games["seed"] - games["seed"].min()) // stored.BLOCK_SEEDS,
        seating=[seatings[key] for key in zip(games["half"], games["rotation"], strict=True)],
    )[games["changed_turn"] != UNCHANGED]
    distinct = ~changed.duplicated(["seed", "seating"])
    wanted = distinct & (changed["seed"] >= config.from_seed)
    return changed.assign(distinct=distinct, shown=wanted & (wanted.cumsum() <= config.shown))


def _show(result: ExplainResult, console: Console) -> None:
    show_splits(asdict(result), console)
    console.print(f"page        {result.page}\ndepartures  {result.path}\nrun         {result.run}")


COMMAND = Command(ExplainConfig, explain, _show)
