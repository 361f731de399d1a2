"""The engine's signature and speed. Makes no run."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.arena.bench import games_per_s, random_actions_per_s
from ntuple.arena.signature import signature
from ntuple.executors.threads import interruptibly
from ntuple.game.rules import Rules
from ntuple.report.terminal import table
from ntuple.sources.players import PlayerKeys
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.session import Session


class BenchConfig(PlayerKeys):
    seconds: Annotated[float, Field(gt=0, le=3600)]


@dataclass(frozen=True)
class BenchResult:
    """Rates are per CPU-second."""

    signature: str
    random_actions_per_s: float
    selfplay_games_per_s: float  # player trades off
    trading_selfplay_games_per_s: float


def bench(config: BenchConfig, session: Session) -> BenchResult:
    player = config.find_player(session.store, Rules()).player
    with announcing_compiles(session):
        return BenchResult(
            interruptibly(signature),
            interruptibly(lambda: random_actions_per_s(config.seconds)),
            interruptibly(lambda: games_per_s(player, False, config.seconds)),
            interruptibly(lambda: games_per_s(player, True, config.seconds)),
        )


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
