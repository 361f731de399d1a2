from collections import defaultdict

from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.lineage_tree import tree_lines
from ntuple.stages.browse.catalogue import LineageConfig, LineageResult, lineage


def _show(result: LineageResult, console: Console) -> None:
    rows = [*result.runs, *result.descendants]
    labels = {row.run: f"{row.run} {row.name} ({row.status})" for row in rows}
    # Training's `init` goes last, so that a chain of generations grows down one side.
    sources = {row.run: sorted(row.inputs.items(), key=lambda edge: edge[1]) for row in rows}
    users = defaultdict(list)
    for row in result.descendants:
        for source, role in row.inputs.items():
            users[source].append((row.run, f"{role} of"))
    for title, edges in (("Made from", sources), ("Used by", users)):
        lines = list(tree_lines(result.run, edges, labels))
        console.print("\n".join([f"{title}:", *lines] if lines[1:] else [f"{title}: no run"]))


COMMAND = Command(LineageConfig, lineage, _show)
