"""List runs, trace their lineage and name them."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from ntuple.configs.schema import Config, Reference, Whole
from ntuple.stages.framework.session import Session
from ntuple.store.lineage import Lineage
from ntuple.store.record import Run, Status

if TYPE_CHECKING:
    import pandas as pd


class RunsConfig(Config):
    run: Reference | None
    stage: str | None
    status: Status | None
    limit: Annotated[Whole, Field(ge=1)] | None


class LineageConfig(Config):
    run: Reference


class PromoteConfig(Config):
    run: Reference
    alias: Reference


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


@dataclass(frozen=True)
class LineageResult(RunsResult):
    """`runs` holds the run, then all its ancestors."""

    run: str
    descendants: list[RunRow]


@dataclass(frozen=True)
class PromoteResult:
    run: str
    alias: str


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
    return RunsResult([_row(run) for run in (runs[-config.limit :] if config.limit else runs)])


def lineage(config: LineageConfig, session: Session) -> LineageResult:
    run = session.store.find(config.run)
    graph = Lineage(session.store.runs())
    ancestry = [_row(each) for each in (run, *graph.ancestors(run))]
    return LineageResult(ancestry, run.id, [_row(each) for each in graph.descendants(run)])


def promote(config: PromoteConfig, session: Session) -> PromoteResult:
    run = session.store.finished(config.run)
    session.store.set_alias(config.alias, run)
    return PromoteResult(run.id, config.alias)


def _row(run: Run) -> RunRow:
    moment = datetime.fromtimestamp(run.started_ms // 1000).astimezone()
    started = moment.isoformat() if run.started_ms else ""
    return RunRow(run.id, run.stage, run.status.value, run.name, started, run.parent, run.inputs)
