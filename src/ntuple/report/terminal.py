"""Tables and text for a terminal. Text is never obeyed as markup or escape codes, nor cut short."""

import re
import shutil
import textwrap
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ntuple.report.table import Column, Row

WIDTH = 100
_WIDE = 10_000  # the terminal wraps a long line; rich would break a UUID or path inside its cell
_GAP = "  "
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but the tab and the newline


def inert(text: str) -> str:
    """The text with its control characters spelt out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


class _PlainConsole(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        """Rich passes every string through here, a table's cells too."""
        return super().render_str(inert(text), **options)


def plain_console(width: int | None = _WIDE, **options: Any) -> Console:
    return _PlainConsole(markup=False, emoji=False, highlight=False, width=width, **options)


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


def show_lines(lines: Iterable[str], console: Console) -> None:
    """For thousands of lines, which rich would take seconds to lay out."""
    console.file.write(inert("".join(f"{line}\n" for line in lines)))


def show_long_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], console: Console
) -> None:
    """In a terminal, the columns that do not fit go on in an indented line."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    room = shutil.get_terminal_size().columns if console.is_terminal else _WIDE
    shapes = [f"{{0:{widths[0]}}}"]  # of a row's lines
    lengths = [widths[0]]
    for column, width in enumerate(widths[1:], 1):
        if lengths[-1] + len(_GAP) + width > room:
            shapes.append(_GAP)
            lengths.append(len(_GAP))
        shapes[-1] += f"{_GAP}{{{column}:{width or ''}}}"
        lengths[-1] += len(_GAP) + width

    def lines(*rows: Sequence[str]) -> list[str]:
        return [line for row in rows for shape in shapes if (line := shape.format(*row).rstrip())]

    show_lines([*lines(headings), "─" * min(max(lengths), room), *lines(*rows)], console)


def show_columns(
    names: Sequence[Column], columns: Sequence[Column], rows: Sequence[Row], console: Console
) -> None:
    """As many tables as it takes to stay within WIDTH, each of which starts with `names`."""

    def drawn(part: list[Column]) -> Table:
        shown = [*names, *part]
        cells = [[column.line(row) for column in shown] for row in rows]
        headings = [column.heading for column in shown]
        return table(headings, cells, {column.heading for column in part if column.shape})

    part: list[Column] = []
    for column in columns:
        if part and console.measure(drawn([*part, column])).maximum > WIDTH:
            console.print(drawn(part), "")
            part = []
        part.append(column)
    console.print(drawn(part))


def show_notes(notes: Iterable[str], console: Console) -> None:
    for note in notes:
        console.print(textwrap.fill(note, WIDTH, break_long_words=False, break_on_hyphens=False))
