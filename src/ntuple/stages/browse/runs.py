"""List the runs in the store."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, Reference, Whole
from ntuple.report.terminal import table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.store.record import Run, Status

if TYPE_CHECKING:
    import pandas as pd


class RunsConfig(Config):
    run: Reference | None
    stage: str | None
    status: Status | None
    limit: Annotated[Whole, Field(ge=1)] | None


@dataclass(frozen=True)
class RunRow:
    run: str
    stage: str
    status: str
    name: str
    started: str  # ISO 8601
    parent: str | None
    inputs: dict[str, str]  # the role of each run that this one was made from, by UUID


@dataclass(frozen=True)
class RunsResult:
    runs: list[RunRow]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([asdict(row) for row in self.runs])


def list_runs(config: RunsConfig, session: Session) -> RunsResult:
    """Oldest first."""
    runs = session.store.runs()
    if config.run:
        family = {session.store.find(config.run).id}
        for run in runs:
            if run.parent in family:
                family.add(run.id)
        runs = [run for run in runs if run.id in family]
    runs = [run for run in runs if config.stage in (None, run.stage)]
    runs = [run for run in runs if config.status in (None, run.status)]
    return RunsResult([run_row(run) for run in (runs[-config.limit :] if config.limit else runs)])


def run_row(run: Run) -> RunRow:
    moment = datetime.fromtimestamp(run.started_ms // 1000).astimezone()
    started = moment.isoformat() if run.started_ms else ""
    return RunRow(run.id, run.stage, run.status.value, run.name, started, run.parent, run.inputs)


def _show(result: RunsResult, console: Console) -> None:
    if not result.runs:
        console.print("No runs.")
        return
    listed = {row.run for row in result.runs}
    rows = [
        (row.run, row.stage, row.status, row.started, "  " * (row.parent in listed) + row.name)
        for row in result.runs
    ]
    console.print(table(("run", "stage", "status", "started", "name"), rows))


COMMAND = Command(RunsConfig, list_runs, _show)
