from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.learning.selfplay import SelfplayConfig, SelfplayResult, selfplay


def _show(result: SelfplayResult, console: Console) -> None:
    console.print(
        f"{result.games:,} games of {result.mean_turns:.1f} turns on average; "
        f"{result.capped:,} reached the turn cap."
    )
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")


COMMAND = Command(SelfplayConfig, selfplay, _show)
