from rich.console import Console

from ntuple.cli.command import Command
from ntuple.stages.learning.neural import NeuralConfig, NeuralResult, neural


def _show(result: NeuralResult, console: Console) -> None:
    console.print(
        f"{result.weights:,} weights; held-out loss {result.validation_loss:.4f}, "
        f"from {result.initial_validation_loss:.4f}."
    )
    if rate := result.win_rate_vs_hand:
        console.print(f"Wins {rate.mean:.1%} ({rate.low:.1%}, {rate.high:.1%}) among hand leaves.")
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")


COMMAND = Command(NeuralConfig, neural, _show)
