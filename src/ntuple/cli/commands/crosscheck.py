from rich.console import Console

from ntuple.cli.command import Command
from ntuple.engines.catanatron.crosscheck import CrosscheckResult
from ntuple.report.terminal import table
from ntuple.stages.evaluation.crosscheck import CrosscheckConfig, crosscheck

_SHOWN = 20


def _show(result: CrosscheckResult, console: Console) -> None:
    console.print(
        f"{result.games:,} games, {result.steps:,} steps; Catanatron source {result.catanatron}"
    )
    rows = [(row.departure, f"{row.steps:,}", f"{row.games:,}") for row in result.departures]
    console.print(table(("In Catanatron", "steps", "games"), rows, numeric={"steps", "games"}))
    for title, lines in (("Crashed", result.crashes), ("Unexplained", result.unexplained)):
        console.print("\n  ".join([f"{title}: {len(lines):,}", *lines[:_SHOWN]]))


COMMAND = Command(CrosscheckConfig, crosscheck, _show)
