"""List, and if told remove, what nothing in a store needs."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from rich.console import Console
from rich.filesize import decimal

from ntuple.configs.schema import Config
from ntuple.report.terminal import show_long_table, show_notes
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.store.garbage import Garbage, Reason, collect
from ntuple.store.old_caches import OldCache, old_caches

_WHAT = {
    Reason.DEAD: "{status} run",
    Reason.DELETED: "files of a deleted run",
    Reason.REJECTED: "weights of a rejected candidate",
}


class GcConfig(Config):
    delete: bool
    cache_days: Annotated[float, Field(ge=0)]


@dataclass(frozen=True)
class GcRow:
    run: str
    stage: str
    status: str
    name: str
    reason: str  # dead, deleted or rejected
    bytes: int


@dataclass(frozen=True)
class GcResult:
    runs: list[GcRow]
    caches: list[OldCache]
    bytes: int  # of both
    deleted: bool  # false: they were only listed


def gc(config: GcConfig, session: Session) -> GcResult:
    caches = old_caches(config.cache_days, config.delete)  # first, since that needs no free room
    runs = [_row(each) for each in collect(session.store, config.delete)]
    total = sum(row.bytes for row in runs) + sum(each.bytes for each in caches)
    return GcResult(runs, caches, total, config.delete)


def _row(garbage: Garbage) -> GcRow:
    run, size = garbage.run, sum(garbage.files.values())
    return GcRow(run.id, run.stage, run.status.value, run.name, garbage.reason.value, size)


def _show(result: GcResult, console: Console) -> None:
    rows = [
        (row.run, decimal(row.bytes), _WHAT[Reason(row.reason)].format(status=row.status), row.name)
        for row in result.runs
    ]
    if caches := result.caches:
        size = decimal(sum(each.bytes for each in caches))
        rows.append(("", size, "old compile caches", f"{len(caches):,} of them"))
    if not rows:
        console.print("Nothing can go.")
        return
    show_long_table(("run", "size", "what", "name"), rows, console)
    notes = [f"Removed {decimal(result.bytes)}."]
    if not result.deleted:
        notes = [f"{decimal(result.bytes)} can go. Nothing was removed: add delete=true for that."]
        if any(row.reason == Reason.DEAD for row in result.runs):
            notes.append("A stopped run can be resumed until then.")
    console.print()
    show_notes(notes, console)


COMMAND = Command(GcConfig, gc, _show)
