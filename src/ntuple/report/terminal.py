"""Tables for a terminal. Text is never read as markup, and never cut short."""

from collections.abc import Collection, Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

_WIDE = 10_000  # the terminal wraps a long line; rich would break a UUID or path inside its cell


def plain_console() -> Console:
    return Console(markup=False, emoji=False, highlight=False, width=_WIDE)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], numeric: Collection[str] = ()
) -> Table:
    """Columns named in `numeric` are aligned to the right."""
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        drawn.add_column(heading, justify="right" if heading in numeric else "left")
    for row in rows:
        drawn.add_row(*map(str, row))
    return drawn
