from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.learning.export import ExportConfig, ExportResult, export


def _show(result: ExportResult, console: Console) -> None:
    console.print(f"leaf  {result.path}\ncard  {result.card}")


COMMAND = Command(ExportConfig, export, _show)
