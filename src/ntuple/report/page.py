"""A report as files: one HTML page that needs nothing else, its tables and its figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from ntuple.report.forest import Forest
from ntuple.report.game_figure import GameFigure
from ntuple.report.html import encode, render
from ntuple.report.ladder_figure import ladder_figure, ladder_picture
from ntuple.report.markdown import escape_markdown
from ntuple.report.outcomes import Outcome
from ntuple.report.page_figure import pdf
from ntuple.report.result_tables import rule_in_words
from ntuple.report.table import Row, Table
from ntuple.report.training_figure import Curve
from ntuple.report.viewer.viewer import Viewer

PAGE_FILE = "report.html"
MARKDOWN_FILE = "report.md"
TABLE_FOLDER = "tables"
FIGURE_FOLDER = "figures"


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
            texts[f"{TABLE_FOLDER}/{table.name}.tex"] = table.latex()
        return {name: encode(text) for name, text in texts.items()}

    def figures(self) -> dict[str, bytes]:
        """As PDFs, by name. They show nothing that `files` do not."""
        return {name: pdf(draw()) for name, draw in self.drawings().items()}

    def drawings(self) -> dict[str, Callable[[], Figure]]:
        """What draws each of the `figures`."""
        drawings: dict[str, Callable[[], Figure]] = {}
        rule = self.protocol.rule if self.protocol else ""
        # The arms' forest is the last.
        for name, forest in zip(("results", "against_hand"), self.forests[::-1], strict=False):
            drawings[name] = partial(forest.figure, rule)
        if self.game:
            drawings["timeline"] = self.game.figure.whole
        for number, leaf in enumerate(self.leaves, 1):
            for curve in leaf.curves:
                drawings[f"leaf_{number}_{curve.name}"] = partial(curve.figure, leaf.leaf)
        if self.outcome and self.outcome.ladder:
            drawings["ladder"] = partial(ladder_figure, self.outcome.ladder)
        return {f"{FIGURE_FOLDER}/{name}.pdf": draw for name, draw in drawings.items()}

    def _html(self) -> str:
        tables = {table.name: table for table in self.tables}
        return render("page.html", page=self, tables=tables, ladder_picture=ladder_picture)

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
