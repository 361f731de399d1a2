"""List the runs in the store."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import Field
from rich.console import Console

from ntuple.configs.outline import did_you_mean
from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.report.ledger import counted, ledger_columns
from ntuple.report.table import INTERVAL
from ntuple.report.terminal import show_lines, show_long_table
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.labels import Tags
from ntuple.stages.framework.session import Session
from ntuple.store.active import flatten
from ntuple.store.backend import EXPERIMENT
from ntuple.store.headlines import FIGURES
from ntuple.store.ledger import Ledger, RunRow
from ntuple.store.record import Run, Status

if TYPE_CHECKING:
    import pandas as pd

_OF_A_ROW = ("cpu_seconds", "started", "name", "stage")


class RunsConfig(Config):
    run: Reference | None
    stage: str | None
    status: Status | None
    name: Reference | None
    tags: Tags
    experiment: Reference | None
    sort: Reference | None
    limit: Annotated[int, Field(ge=1)] | None
    nested: bool


@dataclass(frozen=True)
class Rows:
    runs: list[RunRow]

    def frame(self) -> "pd.DataFrame":
        """Each figure has a column too, such as `result.effect.mean`."""
        import pandas as pd

        return pd.DataFrame([vars(row) | flatten(row.result or {}, "result.") for row in self.runs])


@dataclass(frozen=True)
class RunsResult(Rows):
    sort: str | None


class _Order(NamedTuple):
    key: str
    end: str  # of an interval
    largest_first: bool

    @staticmethod
    def parse(text: str) -> "_Order":
        key, _, end = text.removeprefix("-").removeprefix("result.").partition(".")
        known = sorted({"result", *_OF_A_ROW}.union(*FIGURES.values()))
        if key not in known or end not in ("", *INTERVAL):
            raise UserError(
                f"Cannot sort by '{text}'.{did_you_mean(key, known)} Choose from: "
                f"{', '.join(known)}. An interval may end in .low or .high."
            )
        return _Order(key, end or "mean", not text.startswith("-"))

    def of(self, row: RunRow) -> tuple[str, Any] | None:
        """`result` stands for a run's first figure, and only like figures are compared."""
        figures = vars(row) if self.key in _OF_A_ROW else row.result or {}
        key = next(iter(figures), "") if self.key == "result" else self.key
        value = figures.get(key)
        value = value[self.end] if isinstance(value, dict) else value
        return None if value is None else (key, value)

    def sorted(self, rows: list[RunRow]) -> list[RunRow]:
        """Those without the figure come last."""
        keys = {row.run: self.of(row) for row in rows}
        ranked = [row for row in rows if keys[row.run]]
        ranked.sort(key=lambda row: keys[row.run] or (), reverse=self.largest_first)
        return ranked + [row for row in rows if not keys[row.run]]


def list_runs(config: RunsConfig, session: Session) -> RunsResult:
    """Oldest first, unless they are sorted."""
    order = _Order.parse(config.sort) if config.sort else None
    ledger, opened = Ledger(session.store), None
    runs = ledger.runs
    if config.run:
        opened = session.store.find(config.run)
        family = {run.id for run in ledger.family(opened)}
        runs = [run for run in runs if run.id in family]
    runs = [run for run in runs if _matches(run, config)]
    if order:
        rows = order.sorted(ledger.rows(runs))[: config.limit]
    else:
        rows = ledger.rows(runs[-config.limit :] if config.limit else runs)
    if not config.nested:
        _fold(rows, opened, order)
    return RunsResult(rows, config.sort)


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


def _fold(rows: list[RunRow], opened: Run | None, order: _Order | None) -> None:
    """A run stays in sight if it has an alias, or the sorted figure that its parent lacks."""
    parents = {row.run: row for row in rows if not (opened and row.run == opened.id)}
    for row in rows:
        if (parent := parents.get(row.parent or "")) and not row.aliases:
            row.folded = not (order and order.of(row) and not order.of(parent))


def _show(result: RunsResult, console: Console) -> None:
    rows = [row for row in result.runs if not row.folded]
    if not rows:
        console.print("No runs.")
        return
    columns = ledger_columns(rows, _Order.parse(result.sort).key if result.sort else "")
    in_order = set() if result.sort else {row.run for row in rows}
    columns["name"] = [
        "  " * (row.parent in in_order) + row.name + f" (+{row.nested:,})" * bool(row.nested)
        for row in rows
    ]
    for heading, usual in (("experiment", EXPERIMENT), ("aliases", ""), ("tags", "")):
        if set(columns[heading]) == {usual}:
            del columns[heading]
    show_long_table([*columns], [*zip(*columns.values(), strict=True)], console)
    if folded := len(result.runs) - len(rows):
        hint = "run=RUN lists those of one run, and nested=true all"
        show_lines(["", f"{counted(folded, 'nested run')} folded away: {hint}."], console)


COMMAND = Command(RunsConfig, list_runs, _show)
