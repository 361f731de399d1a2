from dataclasses import asdict

from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.comparisons import show_comparisons, show_diagnostics
from ntuple.stages.evaluation.comparison import EvaluateConfig
from ntuple.stages.evaluation.evaluate import EvaluateResult, evaluate


def _show(result: EvaluateResult, console: Console) -> None:
    show_comparisons([asdict(result)], console)
    console.print()
    show_diagnostics(asdict(result), console)
    console.print(f"Games: {result.games_file}")


COMMAND = Command(EvaluateConfig, evaluate, _show)
