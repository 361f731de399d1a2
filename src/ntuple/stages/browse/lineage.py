"""What a run was made from, and what was made from it."""

from collections import defaultdict
from dataclasses import dataclass

from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.report.lineage_tree import tree_lines
from ntuple.report.terminal import show_lines
from ntuple.stages.browse.runs import RunRow, RunsResult, run_row, status_of
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.store.lineage import Lineage


class LineageConfig(Config):
    run: Reference


@dataclass(frozen=True)
class LineageResult(RunsResult):
    """`runs` holds the run, then all its ancestors."""

    run: str
    descendants: list[RunRow]


def lineage(config: LineageConfig, session: Session) -> LineageResult:
    run = session.store.find(config.run)
    graph = Lineage(session.store.runs())
    ancestry = [run_row(each) for each in (run, *graph.ancestors(run))]
    return LineageResult(ancestry, run.id, [run_row(each) for each in graph.descendants(run)])


def _show(result: LineageResult, console: Console) -> None:
    rows = [*result.runs, *result.descendants]
    labels = {row.run: f"{row.run} {row.name} ({status_of(row)})" for row in rows}
    # Training's `init` goes last, so that a chain of generations grows down one side.
    sources = {row.run: sorted(row.inputs.items(), key=lambda edge: edge[1]) for row in rows}
    users = defaultdict(list)
    for row in result.descendants:
        for source, role in row.inputs.items():
            users[source].append((row.run, f"{role} of"))
    for title, edges in (("Made from", sources), ("Used by", users)):
        lines = list(tree_lines(result.run, edges, labels))
        show_lines([f"{title}:", *lines] if lines[1:] else [f"{title}: no run"], console)


COMMAND = Command(LineageConfig, lineage, _show)
