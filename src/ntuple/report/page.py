"""A report as files: one HTML page that needs nothing else, and its tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ntuple.report.forest import Forest
from ntuple.report.game_figure import GameFigure
from ntuple.report.html import encode, render
from ntuple.report.markdown import escape_markdown
from ntuple.report.outcomes import Outcome
from ntuple.report.result_tables import rule_in_words
from ntuple.report.table import Row, Table
from ntuple.report.training_figure import Curve
from ntuple.report.viewer.viewer import Viewer

PAGE_FILE = "report.html"
MARKDOWN_FILE = "report.md"
TABLE_FOLDER = "tables"


@dataclass(frozen=True)
class ExampleGame:
    figure: GameFigure
    viewer: Viewer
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

    @property
    def rule(self) -> str:
        return rule_in_words(self.rules["adoption"]["corrected"])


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
    outcome: Outcome | None = None

    def files(self) -> dict[str, bytes]:
        """By name. The same page always gives the same bytes."""
        texts = {PAGE_FILE: self._html(), MARKDOWN_FILE: self._markdown()}
        for table in self.tables:
            texts[f"{TABLE_FOLDER}/{table.name}.csv"] = table.csv()
            texts[f"{TABLE_FOLDER}/{table.name}.md"] = table.markdown()
        return {name: encode(text) for name, text in texts.items()}

    def _html(self) -> str:
        tables = {table.name: table for table in self.tables}
        return render("page.html", page=self, tables=tables)

    def _markdown(self) -> str:
        facts = {"Run": self.run, **self.facts}
        if self.protocol:
            facts["Protocol SHA-256"] = self.protocol.sha256
        notes = [
            *(f"{key}: {value}" for key, value in facts.items()),
            *(self.outcome.sentences if self.outcome else []),
            *(f"Warning: {warning}" for warning in self.warnings),
            *(f"Caveat: {caveat}" for caveat in self.caveats),
        ]
        head = [f"# {escape_markdown(self.title)}", "", *(f"- {escape_markdown(n)}" for n in notes)]
        return "\n".join([*head, "", *(table.markdown() for table in self.tables)])
