"""The engine's signature and speed. Makes no run."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.arena.bench import random_actions_per_s, selfplay_games_per_s
from ntuple.configs.schema import Config, Reference
from ntuple.executors.threads import interruptibly
from ntuple.game.rules import Rules
from ntuple.report.terminal import table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.framework.lifecycle import engine_version
from ntuple.stages.framework.session import Session


class BenchConfig(Config):
    leaf: Reference
    seconds: Annotated[float, Field(gt=0, le=3600)]


@dataclass(frozen=True)
class BenchResult:
    """Rates are per CPU-second. Self-play is at depth 1."""

    signature: str
    random_actions_per_s: float
    selfplay_games_per_s: float  # player trades off
    trading_selfplay_games_per_s: float


def bench(config: BenchConfig, session: Session) -> BenchResult:
    leaf = find_leaf(session.store, config.leaf).leaf
    leaf.check_rules(Rules())
    return BenchResult(
        engine_version(session),
        interruptibly(lambda: random_actions_per_s(config.seconds)),
        interruptibly(lambda: selfplay_games_per_s(leaf, False, config.seconds)),
        interruptibly(lambda: selfplay_games_per_s(leaf, True, config.seconds)),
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
