from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.learning.train import TrainConfig, TrainResult, train


def _show(result: TrainResult, console: Console) -> None:
    console.print(f"{result.weights:,} weights; loss {result.cross_entropy:.4f} in the last pass.")
    if rate := result.win_rate_vs_hand:
        console.print(f"Wins {rate.mean:.1%} ({rate.low:.1%}, {rate.high:.1%}) among hand leaves.")
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")


COMMAND = Command(TrainConfig, train, _show)
