from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.terminal import table
from ntuple.stages.evaluation.bench import BenchConfig, BenchResult, bench


def _show(result: BenchResult, console: Console) -> None:
    rates = {
        "random actions": result.random_actions_per_s,
        "self-play games, trades off": result.selfplay_games_per_s,
        "self-play games, trades on": result.trading_selfplay_games_per_s,
    }
    console.print(f"Signature {result.signature}")
    rows = [(name, f"{rate:,.0f}") for name, rate in rates.items()]
    console.print(table(("", "per CPU-second"), rows, numeric={"per CPU-second"}))


COMMAND = Command(BenchConfig, bench, _show)
