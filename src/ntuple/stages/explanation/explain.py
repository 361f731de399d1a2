"""Find where an evaluation's arm first moved otherwise in each game, and show it."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field
from rich.console import Console

from ntuple.arena.departures import PlaysOtherwise
from ntuple.compiler.sources import outline, reachable_sources
from ntuple.configs.schema import Config, Reference, parse
from ntuple.errors import UserError
from ntuple.report.explanation import Explanation, show_splits
from ntuple.report.html import TEMPLATES
from ntuple.report.viewer.viewer import Viewer
from ntuple.source_state import checksum, files_in
from ntuple.stages.browse.report_page import arms_of, evaluation_row
from ntuple.stages.evaluation import blocks
from ntuple.stages.evaluation.games_table import read_games_table
from ntuple.stages.explanation.departures_table import read_departures, splits_of, write_departures
from ntuple.stages.explanation.finding import Inquiry
from ntuple.stages.explanation.inquiry import find_evaluation, inquiry_of
from ntuple.stages.explanation.parts import PART_FOLDER, found_in_parts
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.outputs import page_path, write_file
from ntuple.stages.framework.session import Session
from ntuple.statistics.pair_table import UNCHANGED
from ntuple.statistics.splits import Split
from ntuple.store.active import ActiveRun

DEPARTURES_FILE = "departures.parquet"
PAGE_FILE = "explain.html"


class ExplainConfig(Config):
    run: Reference
    shown: Annotated[int, Field(ge=0)]
    from_seed: Annotated[int, Field(ge=0)]
    out: Reference | None = None
    overwrite: bool = False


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
        return read_departures(self.path)


def explain(config: ExplainConfig, session: Session) -> ExplainResult:
    store = session.store
    evaluated = find_evaluation(store, config.run)
    stem = f"explain-{evaluated.id[:8]}"
    out = page_path(config.out, config.overwrite, stem) if config.out else None
    evaluation = evaluation_row(store, evaluated.id)
    games = read_games_table(evaluation["games_file"])
    if config.from_seed > games["seed"].max():
        raise UserError(f"from_seed is {config.from_seed}; the seeds are {evaluation['seeds']}.")
    inquiry = inquiry_of(store, evaluation)
    changed = _changed_games(games, inquiry, config)
    distinct = int(changed["distinct"].sum())

    def work(active: ActiveRun) -> dict[str, Any]:
        artifacts, rows, entries = active.artifacts, [], []
        parts = found_in_parts(inquiry, changed, store.artifacts(evaluated), artifacts, session)
        for own_rows, own_entries in parts:
            rows += own_rows
            entries += own_entries
        with artifacts.writing(DEPARTURES_FILE) as draft:
            write_departures(rows, draft)
        splits = splits_of(read_departures(artifacts.path(DEPARTURES_FILE)), games)
        viewer = Viewer(entries, "departure", inquiry.leaves[0][0])
        seeds = changed["seed"][changed["shown"]].tolist()
        same = evaluation["setup"]["arm"] == evaluation["setup"]["control"]
        page = Explanation(evaluation, arms_of([evaluation]), splits, viewer, seeds, distinct, same)
        with artifacts.writing(PAGE_FILE) as draft:
            draft.write_bytes(page.html())
        counts = {"games": len(games), "departures": len(rows)}
        counts |= {"distinct": distinct, "shown": len(entries)}
        active.log_metrics(counts)
        about = {"evaluation": evaluated.id, "label": evaluation["label"], "exploratory": True}
        return {**about, **counts, "splits": splits}

    stored = config.model_copy(update={"run": evaluated.id, "out": None, "overwrite": False})
    name, inputs = f"explain {evaluation['label']}", {evaluated.id: "evaluation"}
    contents = {"method": _method()}
    plan = Plan("explain", name, stored, inputs, contents, versions=(), scratch=(PART_FOLDER,))
    try:
        run, reused = run_stage(session, plan, work)
    except PlaysOtherwise as error:
        raise UserError(
            f"The games of run {evaluated.id} cannot be played again: in seed {error}, today's "
            "players move otherwise. Use the version of ntuple that made it, or evaluate anew."
        ) from error
    artifacts = store.artifacts(run)
    if out:
        write_file(out, artifacts.path(PAGE_FILE).read_bytes())
    located = {"path": artifacts.path(DEPARTURES_FILE), "page": out or artifacts.path(PAGE_FILE)}
    head = {"run": run.id, "stage": run.stage, "reused": reused}
    return parse(ExplainResult, {**store.result(run), **head, **located})


def _changed_games(games: pd.DataFrame, inquiry: Inquiry, config: ExplainConfig) -> pd.DataFrame:
    seatings = inquiry.seatings()
    changed = games.assign(
        block=(games["seed"] - games["seed"].min()) // blocks.BLOCK_SEEDS,
        seating=[seatings[key] for key in zip(games["half"], games["rotation"], strict=True)],
    )[games["changed_turn"] != UNCHANGED]
    distinct = ~changed.duplicated(["seed", "seating"])
    wanted = distinct & (changed["seed"] >= config.from_seed)
    return changed.assign(distinct=distinct, shown=wanted & (wanted.cumsum() <= config.shown))


def _method() -> str:
    """Changes with the code and the templates that make a page, though not with a comment."""
    code = sorted(outline(file).digest for file in reachable_sources(Path(__file__)))
    page = checksum(files_in(TEMPLATES, ".html", ".css", ".js"))
    return hashlib.sha256(repr((code, page)).encode()).hexdigest()


def _show(result: ExplainResult, console: Console) -> None:
    show_splits(asdict(result), console)
    console.print(f"page        {result.page}\ndepartures  {result.path}\nrun         {result.run}")


COMMAND = Command(ExplainConfig, explain, _show)
