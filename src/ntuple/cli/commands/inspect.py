from rich.console import Console

from ntuple.cli.command import Command
from ntuple.report.leaf_figure import HeatMap
from ntuple.report.terminal import table
from ntuple.stages.learning.inspection import InspectConfig, Inspection, inspect_leaf


def _show(result: Inspection, console: Console) -> None:
    console.print(f"Leaf {result.sha256[:12]}, in {result.games:,} games against itself\n")
    headings = ("weights", "trained", "visited", "blank reads", "spread", "tuple")
    uses = [
        (
            f"{use.weights:,}",
            f"{use.trained:.0%}",
            f"{use.visited:.0%}",
            f"{use.blank_reads:.1%}",
            f"{use.spread:.3f}",
            ", ".join(use.features),
        )
        for use in result.tables
    ]
    console.print(table(headings, uses, numeric=headings[:-1]), "")
    columns = ("predicted", "won", "95% margin", "positions")
    bins = [
        (f"{each.predicted:.1%}", f"{each.won:.1%}", f"{each.margin:.1%}", f"{each.positions:,}")
        for each in result.calibration
    ]
    console.print(table(columns, bins, numeric=columns))
    if result.path:
        console.print(f"\nThe heat maps and the calibration plot are in {result.path}")
    else:
        for heat in result.heat_maps:
            _show_heat_map(heat, console)


def _show_heat_map(heat: HeatMap, console: Console) -> None:
    console.print(f"\n[{', '.join(heat.features)}] in hundredths of log-odds")
    headings = (" \\ ".join(heat.features[:2]), *heat.columns)
    rows = [
        (label, *("." if value is None else round(100 * value) for value in values))
        for label, values in zip(heat.rows, heat.values, strict=True)
    ]
    console.print(table(headings, rows, numeric=headings))


COMMAND = Command(InspectConfig, inspect_leaf, _show)
