from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.browse.catalogue import PromoteConfig, PromoteResult, promote


def _show(result: PromoteResult, console: Console) -> None:
    console.print(f"{result.alias} now names run {result.run}.")


COMMAND = Command(PromoteConfig, promote, _show)
