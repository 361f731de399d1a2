from dataclasses import asdict

from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.comparisons import show_comparisons
from ntuple.stages.learning.pipeline import PipelineResult, pipeline
from ntuple.stages.learning.recipe import PipelineConfig


def _show(result: PipelineResult, console: Console) -> None:
    compared = (result.against_hand, result.net_against_tables, *result.comparisons)
    if rows := [asdict(row) for row in compared if row]:
        show_comparisons(rows, console)
    if result.net:
        console.print(f"net   {result.net}")
    console.print(f"leaf  {result.leaf}\nrun   {result.run}")


COMMAND = Command(PipelineConfig, pipeline, _show)
