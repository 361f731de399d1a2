"""List the runs in the store."""

from dataclasses import asdict, dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Annotated

from pydantic import Field
from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.report.terminal import show_long_table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.labels import Tags
from ntuple.stages.framework.session import Session
from ntuple.store.backend import EXPERIMENT
from ntuple.store.record import Run, Status

if TYPE_CHECKING:
    import pandas as pd


class RunsConfig(Config):
    run: Reference | None
    stage: str | None
    status: Status | None
    name: Reference | None
    tags: Tags
    experiment: Reference | None
    limit: Annotated[int, Field(ge=1)] | None


@dataclass(frozen=True)
class RunRow:
    run: str
    stage: str
    status: str
    name: str
    started: str  # ISO 8601
    parent: str | None
    inputs: dict[str, str]  # the role of each run that this one was made from, by UUID
    experiment: str
    tags: dict[str, str]  # those that people gave it
    pruned: bool  # gc has removed its weights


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
    runs = [run for run in runs if _matches(run, config)]
    return RunsResult([run_row(run) for run in (runs[-config.limit :] if config.limit else runs)])


def _matches(run: Run, config: RunsConfig) -> bool:
    # The name of a pipeline's run is "run NAME".
    names = (run.name, run.name.removeprefix("run ") if run.stage == "run" else run.name)
    name, tags = config.name, run.tags
    return (
        config.stage in (None, run.stage)
        and config.status in (None, run.status)
        and config.experiment in (None, run.experiment)
        and (name is None or any(each == name or fnmatchcase(each, name) for each in names))
        and all(key in tags and text in ("", tags[key]) for key, text in config.tags.items())
    )


def run_row(run: Run) -> RunRow:
    moment = datetime.fromtimestamp(run.started_ms // 1000).astimezone()
    started = moment.isoformat() if run.started_ms else ""
    head = run.id, run.stage, run.status.value, run.name, started, run.parent, run.inputs
    return RunRow(*head, run.experiment, run.own_tags, bool(run.pruned))


def status_of(row: RunRow) -> str:
    return f"{row.status}, pruned" if row.pruned else row.status


def _show(result: RunsResult, console: Console) -> None:
    rows = result.runs
    if not rows:
        console.print("No runs.")
        return
    listed = {row.run for row in rows}
    columns = {
        "run": [row.run for row in rows],
        "stage": [row.stage for row in rows],
        "status": [status_of(row) for row in rows],
        "started": [row.started for row in rows],
        "experiment": [row.experiment for row in rows],
        "name": ["  " * (row.parent in listed) + row.name for row in rows],
        "tags": [
            " ".join(f"{key}={text}" if text else key for key, text in row.tags.items())
            for row in rows
        ],
    }
    for heading, usual in (("experiment", EXPERIMENT), ("tags", "")):
        if set(columns[heading]) == {usual}:
            del columns[heading]
    show_long_table([*columns], [*zip(*columns.values(), strict=True)], console)


COMMAND = Command(RunsConfig, list_runs, _show)
