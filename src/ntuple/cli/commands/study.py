from dataclasses import asdict

from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.comparisons import show_verdicts
from ntuple.report.terminal import table
from ntuple.stages.study.study import StudyConfig, StudyResult, study


def _show(result: StudyResult, console: Console) -> None:
    leaves = list(dict.fromkeys(row.leaf for row in result.rows))
    for leaf in leaves:
        console.print(f"Protocol {result.protocol}, under leaf {leaf}")
        show_verdicts([asdict(row) for row in result.rows if row.leaf == leaf], console)
        console.print()
    if result.agreement:
        cells = [
            (
                each.arm,
                each.lineup,
                *(each.verdicts.get(leaf, "-") for leaf in leaves),
                "yes" if each.holds else "no",
            )
            for each in result.agreement
        ]
        console.print(table(("arm", "lineup", *leaves, "holds under each"), cells))
    for warning in result.warnings:
        console.print(warning)
    console.print(f"protocol  sha256 {result.protocol_sha256}\nrun       {result.run}")


COMMAND = Command(StudyConfig, study, _show)
