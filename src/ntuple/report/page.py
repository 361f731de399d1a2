"""A report as files: one HTML page that needs nothing else, and its tables."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ntuple.report.forest import Forest
from ntuple.report.game_figure import GameFigure
from ntuple.report.markdown import escape_markdown
from ntuple.report.page_figure import inline_svg
from ntuple.report.result_tables import COLUMNS
from ntuple.report.table import Row, Table
from ntuple.report.training_figure import Curve

PAGE_FILE = "report.html"
MARKDOWN_FILE = "report.md"
TABLE_FOLDER = "tables"


@dataclass(frozen=True)
class ExampleGame:
    figure: GameFigure
    evaluation: Row  # with its `example`, and a `leaf` for people
    learned: bool  # the win chances come from a leaf that was fitted to wins


@dataclass(frozen=True)
class LeafTraining:
    leaf: str
    sha256: str
    curves: list[Curve]
    note: str  # why there are no curves


@dataclass(frozen=True)
class StoredProtocol:
    sha256: str
    text: str
    rules: dict[str, Any]  # the same, parsed


@dataclass(frozen=True)
class Page:
    title: str
    run: str
    facts: dict[str, str]
    leaves: list[LeafTraining]
    tables: list[Table]
    rows: Sequence[Row] = ()  # the comparisons
    forests: Sequence[Forest] = ()
    warnings: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    protocol: StoredProtocol | None = None
    game: ExampleGame | None = None

    def files(self) -> dict[str, bytes]:
        """By name. The same page always gives the same bytes."""
        texts = {PAGE_FILE: self._html(), MARKDOWN_FILE: self._markdown()}
        for table in self.tables:
            texts[f"{TABLE_FOLDER}/{table.name}.csv"] = table.csv()
            texts[f"{TABLE_FOLDER}/{table.name}.md"] = table.markdown()
        return {name: _encode(text) for name, text in texts.items()}

    def _html(self) -> str:
        templates = Environment(
            loader=PackageLoader("ntuple.report"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["base64"] = lambda text: b64encode(_encode(text)).decode()
        templates.filters["svg"] = inline_svg
        templates.globals["columns"] = COLUMNS
        tables = {table.name: table for table in self.tables}
        return templates.get_template("page.html").render(page=self, tables=tables)

    def _markdown(self) -> str:
        facts = {"Run": self.run, **self.facts}
        if self.protocol:
            facts["Protocol SHA-256"] = self.protocol.sha256
        notes = [
            *(f"{key}: {value}" for key, value in facts.items()),
            *(f"Warning: {warning}" for warning in self.warnings),
            *(f"Caveat: {caveat}" for caveat in self.caveats),
        ]
        head = [f"# {escape_markdown(self.title)}", "", *(f"- {escape_markdown(n)}" for n in notes)]
        return "\n".join([*head, "", *(table.markdown() for table in self.tables)])


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")  # a file's name need not be valid Unicode
