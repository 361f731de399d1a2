"""The `crosscheck` stage: compare our rules with Catanatron's, on its own games."""

from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.arena.seeds import parse_seeds
from ntuple.configs.schema import Config, Seeds
from ntuple.engines.catanatron.crosscheck import CrosscheckResult, check_games
from ntuple.game.rules import MAX_SEATS
from ntuple.report.terminal import table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session

_SHOWN = 20


class CrosscheckConfig(Config):
    bot: str
    players: Annotated[int, Field(ge=2, le=MAX_SEATS)]
    seeds: Seeds


def crosscheck(config: CrosscheckConfig, session: Session) -> CrosscheckResult:
    """Makes no run."""
    seeds = parse_seeds(config.seeds)
    with session.progress.task("crosscheck", len(seeds), "games") as advance:
        return check_games(config.bot, config.players, seeds, session.executor.workers, advance)


def _show(result: CrosscheckResult, console: Console) -> None:
    console.print(
        f"{result.games:,} games, {result.steps:,} steps; Catanatron source {result.catanatron}"
    )
    rows = [(row.departure, f"{row.steps:,}", f"{row.games:,}") for row in result.departures]
    console.print(table(("In Catanatron", "steps", "games"), rows, numeric={"steps", "games"}))
    for title, lines in (("Crashed", result.crashes), ("Unexplained", result.unexplained)):
        console.print("\n  ".join([f"{title}: {len(lines):,}", *lines[:_SHOWN]]))


COMMAND = Command(CrosscheckConfig, crosscheck, _show)
