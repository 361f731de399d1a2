"""What `reproduce` found, in a terminal."""

from rich.console import Console

from ntuple.report.table import Row
from ntuple.report.terminal import show_long_table, show_notes


def show_reproduction(result: Row, console: Console) -> None:
    rows = [
        (
            row["recorded"][:8],
            row["run"][:8],
            row["found"][:12],
            "same" if row["found"] == row["expected"] else f"was {row['expected'][:12]}",
            row["name"],
        )
        for row in result["stages"]
    ]
    if rows:
        show_long_table(("recorded", "new", "checksum", "", "name"), rows, console)
        console.print()
    notes = ["Identical: every stage has its recorded checksum."]
    if not rows:
        notes = ["Its files have their recorded checksums, and no game was played."]
        notes += ["retrain=true makes its leaves again."] if result["unpacked"] else []
    if first := result["difference"]:
        stage = f"`{first['name']}` ({first['stage']}, run {first['run']})"
        notes = [f"Not identical. The first stage that differs is {stage}.", first["message"]]
    show_notes(notes, console)
    if result["unpacked"]:
        console.print(f"files  {result['unpacked']}")
    console.print(f"store  {result['into']}\nrun    {result['run']}")
