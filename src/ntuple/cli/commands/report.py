from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.browse.report import ReportConfig, ReportResult, report


def _show(result: ReportResult, console: Console) -> None:
    console.print(f"report  {result.path}\ntables  {result.tables[0].parent}\nrun     {result.run}")


COMMAND = Command(ReportConfig, report, _show)
