from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.terminal import table
from ntuple.stages.browse.catalogue import RunsConfig, RunsResult, list_runs


def _show(result: RunsResult, console: Console) -> None:
    if not result.runs:
        console.print("No runs.")
        return
    listed = {row.run for row in result.runs}
    rows = [
        (row.run, row.stage, row.status, row.started, "  " * (row.parent in listed) + row.name)
        for row in result.runs
    ]
    console.print(table(("run", "stage", "status", "started", "name"), rows))


COMMAND = Command(RunsConfig, list_runs, _show)
