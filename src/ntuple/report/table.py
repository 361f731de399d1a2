"""A table of a report, and its exports as CSV and Markdown."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ntuple.report.markdown import escape_markdown

Row = Mapping[str, Any]
INTERVAL = ("mean", "low", "high")
SIGNED = "{:+z.3f}"  # the shape of a figure in wins
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Column:
    key: str  # in each row; also the heading in CSV
    heading: str
    shape: str = ""  # formats a number; without one, the column is text
    parts: tuple[str, ...] = ()  # if set, a cell maps these to a figure and those that qualify it
    least: float | None = None  # a smaller number is shown as less than this
    words: Callable[[Row], str] | None = None  # for a reader, in place of the value

    def show(self, row: Row) -> tuple[str, str]:
        """The cell for a reader, and what goes in brackets beside it."""
        first, *others = self.values(row)
        known = [self.text(other) for other in others if other is not None]
        return self.words(row) if self.words else self.text(first), ", ".join(known)

    def line(self, row: Row) -> str:
        figure, beside = self.show(row)
        return f"{figure} ({beside})" if beside else figure

    def values(self, row: Row) -> list[Any]:
        cell = row.get(self.key)
        return [(cell or {}).get(part) for part in self.parts] if self.parts else [cell]

    def csv_headings(self) -> list[str]:
        return [self.key, *(f"{self.key}_{part}" for part in self.parts[1:])]

    def text(self, value: Any) -> str:
        if value is None:
            return "n/a" if self.shape else ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if self.least is not None and value < self.least:
            return f"<{self.least}"
        return self.shape.format(value) if self.shape else str(value)


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    note: str = ""

    def csv(self) -> str:
        """Numbers are bare and unrounded. Text is quoted, and never starts a formula."""
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(_inert(name) for column in self.columns for name in column.csv_headings())
        for row in self.rows:
            writer.writerow(_inert(cell) for column in self.columns for cell in column.values(row))
        return text.getvalue()

    def markdown(self) -> str:
        lines = [f"## {escape_markdown(self.title)}", "", *self._markdown_rows()]
        return "\n".join([*lines, *(["", escape_markdown(self.note)] if self.note else []), ""])

    def _markdown_rows(self) -> Iterator[str]:
        yield _line([escape_markdown(column.heading) for column in self.columns])
        yield _line(["---:" if column.shape else "---" for column in self.columns])
        for row in self.rows:
            yield _line([escape_markdown(column.line(row)) for column in self.columns])


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _inert(cell: object) -> object:
    """A spreadsheet skips leading blanks, and may read a full-width sign as the plain one."""
    if not isinstance(cell, str):
        return cell
    start = unicodedata.normalize("NFKC", cell).lstrip()
    risky = start.startswith(_FORMULA_STARTS) or not cell[:1].isprintable()
    return f"'{cell}" if risky else cell
