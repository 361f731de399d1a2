"""A table of a report, and its exports as CSV, Markdown and LaTeX."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ntuple.report.latex import escape_latex
from ntuple.report.markdown import escape_markdown

Row = Mapping[str, Any]
INTERVAL = ("mean", "low", "high")
SIGNED = "{:+z.3f}"  # the shape of a figure in wins
_FORMULA_STARTS = ("=", "+", "-", "@")
_LONG_TEXT = 40  # characters, above which LaTeX wraps a column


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

    def latex(self) -> str:
        """A bare `tabular`, since the float and its caption are the paper's own."""
        comments = [self.title, self.note, "It needs the package booktabs."]
        headings = [escape_latex(column.heading) for column in self.columns]
        body = [[_latex_cell(column, row) for column in self.columns] for row in self.rows]
        head, *rows = (" & ".join(cells) + r" \\" for cells in (headings, *body))
        lines = [
            *(f"% {escape_latex(text)}" for text in comments if text),
            rf"\begin{{tabular}}{{{''.join(map(self._latex_alignment, self.columns))}}}",
            *(r"\toprule", head, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
        ]
        return "\n".join([*lines, ""])

    def _latex_alignment(self, column: Column) -> str:
        if column.shape:
            return "r"
        return "p{16em}" if any(len(column.line(row)) > _LONG_TEXT for row in self.rows) else "l"

    def _markdown_rows(self) -> Iterator[str]:
        yield _line([escape_markdown(column.heading) for column in self.columns])
        yield _line(["---:" if column.shape else "---" for column in self.columns])
        for row in self.rows:
            yield _line([escape_markdown(column.line(row)) for column in self.columns])


def _latex_cell(column: Column, row: Row) -> str:
    text = escape_latex(column.line(row))
    return text.replace("-", "$-$") if column.shape else text


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _inert(cell: object) -> object:
    """A spreadsheet skips leading blanks, and may read a full-width sign as the plain one."""
    if not isinstance(cell, str):
        return cell
    start = unicodedata.normalize("NFKC", cell).lstrip()
    risky = start.startswith(_FORMULA_STARTS) or not cell[:1].isprintable()
    return f"'{cell}" if risky else cell
