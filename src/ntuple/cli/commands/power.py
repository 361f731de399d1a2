from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.progress import duration
from ntuple.stages.evaluation.power import PowerConfig, PowerResult, power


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
