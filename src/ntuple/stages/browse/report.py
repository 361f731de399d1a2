"""Write a run's report, and keep it in the store as a run of its own."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console

from ntuple.configs.schema import Reference
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.report.page import FIGURE_FOLDER, MARKDOWN_FILE, PAGE_FILE, TABLE_FOLDER
from ntuple.stages.browse.report_page import gather_page
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.outputs import OutKeys, absolute
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session

_BY_SUFFIX = {
    ".html": PAGE_FILE,
    ".htm": PAGE_FILE,
    ".md": MARKDOWN_FILE,
    ".csv": f"{TABLE_FOLDER}/results.csv",
    ".tex": f"{TABLE_FOLDER}/results.tex",
    ".pdf": f"{FIGURE_FOLDER}/results.pdf",
}


class ReportConfig(OutKeys):
    run: Reference
    tables: Reference | None = None
    figures: Reference | None = None


@dataclass(frozen=True)
class ReportResult(StageResult):
    reported: str  # the UUID of the run that the report is about
    path: Path  # `out`, or else the page in the store
    tables: list[Path]  # in the folder `tables`, or else in the store
    figures: list[Path]  # likewise


def report(config: ReportConfig, session: Session) -> ReportResult:
    store = session.store
    reported = store.finished(config.run)
    out = config.out_path(tuple(_BY_SUFFIX), reported.id)
    with announcing_compiles(session):
        page = interruptibly(lambda: gather_page(store, reported))
        files = interruptibly(page.files)
    copies = _copies(out, config, [*files, *page.drawings()])

    def work(job: Job) -> dict[str, Any]:
        for name, content in (files | page.figures()).items():
            job.artifacts.write_bytes(name, content)
        return {"reported": reported.id}

    plan = Plan(
        "report",
        f"report of {reported.name}",
        config.model_copy(update={"run": reported.id}),
        roles={"run": "reported"},
        # The page also tells of runs that its config does not name.
        contents={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        copies=copies,
    )
    done = run_stage(session, plan, work)
    stored = store.artifacts(done.run)

    def paths(folder: str) -> list[Path]:
        copied = [path for path, name in done.copies.items() if name.startswith(folder)]
        copied = [path for path in copied if path != out]
        return copied or [stored.path(name) for name in stored.names(folder)]

    path = out if out in done.copies else stored.path(PAGE_FILE)
    tables, figures = paths(TABLE_FOLDER), paths(FIGURE_FOLDER)
    return done.result(ReportResult, path=path, tables=tables, figures=figures)


def _copies(out: Path | None, config: ReportConfig, names: list[str]) -> dict[Path, str]:
    """Which of the files goes to each path."""
    copies: dict[Path, str] = {}
    for kind, given in ((TABLE_FOLDER, config.tables), (FIGURE_FOLDER, config.figures)):
        if given:
            folder = Path(absolute(given))
            if folder.is_file() or folder == out:
                raise UserError(f"{kind}={given} is a file. Name a folder.")
            copies |= {folder / Path(name).name: name for name in names if name.startswith(kind)}
    if out:
        if out in copies:
            raise UserError(f"out={config.out} is also a table or a figure. Name another file.")
        copies[out] = _BY_SUFFIX[out.suffix.lower()]
        if copies[out] not in names:
            raise UserError(
                f"This run made no comparison for out={config.out} to hold. "
                "Use tables=DIR or figures=DIR."
            )
    return copies


def _show(result: ReportResult, console: Console) -> None:
    console.print(f"report   {result.path}\ntables   {result.tables[0].parent}")
    if result.figures:
        console.print(f"figures  {result.figures[0].parent}")
    console.print(f"run      {result.run}")


COMMAND = Command(ReportConfig, report, _show)
