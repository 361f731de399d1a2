"""Write a run's report, and keep it in the store as a run of its own."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.report.page import MARKDOWN_FILE, PAGE_FILE, TABLE_FOLDER
from ntuple.stages.browse.report_page import gather_page
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.outputs import free_path, write_file
from ntuple.stages.framework.session import Session
from ntuple.store.active import ActiveRun

_BY_SUFFIX = {
    ".html": PAGE_FILE,
    ".htm": PAGE_FILE,
    ".md": MARKDOWN_FILE,
    ".csv": f"{TABLE_FOLDER}/results.csv",
}


class ReportConfig(Config):
    run: Reference
    out: Reference | None
    tables: Reference | None
    overwrite: bool


@dataclass(frozen=True)
class ReportResult(StageResult):
    reported: str  # the UUID of the run that the report is about
    path: Path  # `out`, or else the page in the store
    tables: list[Path]  # in the folder `tables`, or else in the store


def report(config: ReportConfig, session: Session) -> ReportResult:
    store = session.store
    reported = store.finished(config.run)
    out = _out_path(config.out, reported.id)
    with announcing_compiles(session):
        files = interruptibly(lambda: gather_page(store, reported).files())
    copies = _copies(out, config, files)

    def work(active: ActiveRun) -> dict[str, Any]:
        for name, content in files.items():
            with active.artifacts.writing(name) as draft:
                draft.write_bytes(content)
        return {"reported": reported.id}

    for path, name in [] if session.dry_run else copies.items():
        write_file(path, files[name])
    # Where copies go is no part of the run, so one that has these very files is reused.
    plan = Plan(
        "report",
        f"report of {reported.name}",
        ReportConfig(run=reported.id, out=None, tables=None, overwrite=False),
        {reported.id: "reported"},
        {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        versions=(),
    )
    run, reused = run_stage(session, plan, work)
    stored = store.artifacts(run)
    tables = [path for path in copies if path != out]
    tables = tables or [stored.path(name) for name in stored.names(TABLE_FOLDER)]
    path = out or stored.path(PAGE_FILE)
    return ReportResult(run.id, run.stage, reused, reported.id, path, tables)


def _out_path(out: str | None, run: str) -> Path | None:
    if out is None:
        return None
    path = Path(out).expanduser().resolve()
    if path.is_dir() or out.endswith("/"):
        return path / f"{run}.html"
    if path.suffix.lower() not in _BY_SUFFIX:
        raise UserError(f"out={out} must end in .html, .md or .csv, or be a folder.")
    return path


def _copies(out: Path | None, config: ReportConfig, files: dict[str, bytes]) -> dict[Path, str]:
    """Which of the files goes to each path. All are checked before any is written."""
    copies = {}
    if config.tables:
        folder = Path(config.tables).expanduser().resolve()
        if folder.is_file() or folder == out:
            raise UserError(f"tables={config.tables} is a file. Name a folder.")
        copies = {folder / Path(name).name: name for name in files if name.startswith(TABLE_FOLDER)}
    if out:
        if out in copies:
            raise UserError(f"out={config.out} is also one of the tables. Name another file.")
        copies[out] = _BY_SUFFIX[out.suffix.lower()]
        if copies[out] not in files:
            raise UserError("This run made no comparison for out= to hold as CSV. Use tables=DIR.")
    return {free_path(path, config.overwrite): name for path, name in copies.items()}


def _show(result: ReportResult, console: Console) -> None:
    console.print(f"report  {result.path}\ntables  {result.tables[0].parent}\nrun     {result.run}")


COMMAND = Command(ReportConfig, report, _show)
