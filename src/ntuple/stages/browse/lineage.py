"""What a run was made from, and what was made from it."""

from collections import defaultdict
from dataclasses import asdict, dataclass

from rich.console import Console

from ntuple.configs.schema import Config, Reference
from ntuple.report.ledger import ledger_columns, row_label
from ntuple.report.lineage_tree import tree_lines
from ntuple.report.provenance import cost_facts
from ntuple.report.terminal import show_lines, show_long_table, show_notes
from ntuple.sources.provenance import Provenance, provenance
from ntuple.stages.browse.runs import Rows
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.session import Session
from ntuple.store.ledger import Ledger, RunRow
from ntuple.store.lineage import Lineage


class LineageConfig(Config):
    run: Reference


@dataclass(frozen=True)
class LineageResult(Provenance, Rows):
    run: str
    descendants: list[RunRow]


def lineage(config: LineageConfig, session: Session) -> LineageResult:
    run, ledger = session.store.find(config.run), Ledger(session.store)
    descendants = ledger.rows(Lineage(ledger.runs).descendants(run))
    return LineageResult(**vars(provenance(ledger, run)), run=run.id, descendants=descendants)


def _show(result: LineageResult, console: Console) -> None:
    rows = [*result.runs, *result.descendants]
    labels = {row.run: row_label(row) for row in rows}
    sources = {row.run: [*row.inputs.items()] for row in result.runs}
    for number, leaf in enumerate(result.leaves):
        made = f"made by {leaf.run}" if leaf.run else "whose making is unknown"
        for run, role in leaf.used_by.items():
            labels[node := f"{run} {number}"] = f"the leaf {leaf.leaf}, {made}"
            sources[run].append((node, role))
    for edges in sources.values():
        # Training's `init` goes last, so that a chain of generations grows down one side.
        edges.sort(key=lambda edge: edge[1])
    users = defaultdict(list)
    for row in result.descendants:
        for source, role in row.inputs.items():
            users[source].append((row.run, f"{role} of"))

    def show_tree(title: str, edges: dict[str, list[tuple[str, str]]]) -> None:
        lines = list(tree_lines(result.run, edges, labels))
        none = [f"{title}: no run"] if edges is users else lines
        show_lines([*([f"{title}:", *lines] if lines[1:] else none), ""], console)

    show_tree("Made from", sources)
    if result.carried:
        columns = ledger_columns(result.carried)
        headings = ("run", "stage", "cpu", "result", "name")
        console.print("Behind its leaves, as their files tell:")
        show_long_table(headings, [*zip(*map(columns.__getitem__, headings), strict=True)], console)
        console.print()
    show_tree("Used by", users)
    facts = cost_facts(asdict(result.cost), result.arms, result.arms_tried)
    show_notes((f"{key}: {text}." for key, text in facts.items()), console)


COMMAND = Command(LineageConfig, lineage, _show)
