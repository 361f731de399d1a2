from dataclasses import asdict

from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.comparisons import show_comparisons
from ntuple.stages.pipeline import PipelineResult, pipeline
from ntuple.stages.recipe import PipelineConfig


def _show(result: PipelineResult, console: Console) -> None:
    if rows := [asdict(row) for row in (result.against_hand, *result.comparisons) if row]:
        show_comparisons(rows, console)
    console.print(f"leaf  {result.leaf}\nrun   {result.run}")


COMMAND = Command(PipelineConfig, pipeline, _show)
