"""Give a run an alias."""

from dataclasses import dataclass

from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session


class PromoteConfig(Config):
    run: Reference
    alias: Reference


@dataclass(frozen=True)
class PromoteResult:
    run: str
    alias: str


def promote(config: PromoteConfig, session: Session) -> PromoteResult:
    run = session.store.finished(config.run)
    session.store.set_alias(config.alias, run)
    return PromoteResult(run.id, config.alias)


def _show(result: PromoteResult, console: Console) -> None:
    console.print(f"{result.alias} now names run {result.run}.")


COMMAND = Command(PromoteConfig, promote, _show)
