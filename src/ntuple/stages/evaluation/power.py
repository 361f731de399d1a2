"""How many seeds, and how long, an interval of a wanted width takes."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.report.progress import duration
from ntuple.stages.evaluation.evaluate import load_evaluation
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.plan import Finished
from ntuple.stages.framework.session import Session
from ntuple.statistics.estimates import seeds_needed

HalfWidth = Annotated[float, Field(ge=1e-4, le=1)]


class PowerConfig(Config):
    run: Reference
    half_width: HalfWidth


@dataclass(frozen=True)
class PowerResult:
    run: str  # the pilot
    label: str
    half_width: float
    seeds: int
    games: int
    workers: int
    seconds: float | None  # on so many workers, at the pilot's pace
    rare: bool  # the pilot had few decisive seeds, so these figures are rough


def power(config: PowerConfig, session: Session) -> PowerResult:
    run = session.store.finished(config.run)
    if run.stage != "evaluate":
        raise UserError(f"Run {run.id} is a `{run.stage}` run. Name an evaluate run as the pilot.")
    pilot = load_evaluation(Finished(session.store, run))
    games = pilot.games_frame()
    pilot_seeds = games["seed"].nunique()
    if pilot_seeds < 2:
        raise UserError(f"Run {run.id} has one seed, which shows no spread. Use a longer pilot.")
    seeds, workers = seeds_needed(games, config.half_width), session.executor.workers
    pace = pilot.cpu_seconds_per_seed
    return PowerResult(
        run=run.id,
        label=pilot.label,
        half_width=config.half_width,
        seeds=seeds,
        games=seeds * len(games) // pilot_seeds,
        workers=workers,
        seconds=pace and pace * seeds / workers,
        rare=pilot.rare,
    )


def _show(result: PowerResult, console: Console) -> None:
    console.print(
        f"{result.label}: an interval of +-{result.half_width:g} takes {result.seeds:,} seeds "
        f"({result.games:,} games)."
    )
    if result.seconds is not None:
        console.print(f"That is about {duration(result.seconds)} with workers={result.workers}.")
    if result.rare:
        console.print("Few of the pilot's seeds had any effect, so this is rough.")
    console.print("Play other seeds than the pilot's.")


COMMAND = Command(PowerConfig, power, _show)
