"""What `inspect` prints."""

from rich.console import Console

from ntuple.report.terminal import show_notes, table
from ntuple.training.contributions import Contribution
from ntuple.training.inspection import HeatMap, Inspection, ranked

_WITHOUT_NOTE = (
    "Without a tuple, feature or input, a seat's win chance moves by `shift` on average, and the "
    "cross-entropy against the games' results rises by `loss`."
)


def show_inspection(result: Inspection, console: Console) -> None:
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
    if uses:
        console.print(table(headings, uses, numeric=headings[:-1]), "")
    show_notes([_WITHOUT_NOTE, ""], console)
    tuples = {", ".join(use.features): Contribution(use.shift, use.loss) for use in result.tables}
    _show_contributions("tuple", ranked(tuples), console)
    _show_contributions("feature", result.features, console)
    _show_contributions("input", result.inputs, console)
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


def _show_contributions(kind: str, named: dict[str, Contribution], console: Console) -> None:
    headings = ("shift", "loss", "95% margin", kind)
    rows = [
        (f"{it.shift:.2%}", f"{it.loss.mean:+z.4f}", f"{it.loss.high - it.loss.mean:.4f}", name)
        for name, it in named.items()
    ]
    if rows:
        console.print(table(headings, rows, numeric=headings[:-1]), "")


def _show_heat_map(heat: HeatMap, console: Console) -> None:
    console.print(f"\n[{', '.join(heat.features)}] in hundredths of log-odds")
    headings = (" \\ ".join(heat.features[:2]), *heat.columns)
    rows = [
        (label, *("." if value is None else round(100 * value) for value in values))
        for label, values in zip(heat.rows, heat.values, strict=True)
    ]
    console.print(table(headings, rows, numeric=headings))
