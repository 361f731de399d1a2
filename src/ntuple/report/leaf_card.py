"""A Markdown card that tells how a leaf was made."""

import json
from collections.abc import Sequence
from pathlib import PurePath

import yaml

from ntuple.leaves.features.feature import FunctionFeature
from ntuple.report.markdown import escape_markdown
from ntuple.report.result_tables import ARM, COLUMNS, LINEUP
from ntuple.report.table import Column, Row, Table

CARD_FORMAT = 1


def leaf_card(
    file_name: str,
    facts: Row,
    origin: Row,
    layout: Row | None = None,
    evaluations: Sequence[Row] = (),
    features: Sequence[FunctionFeature] = (),
) -> str:
    """`facts` describe the leaf itself; `origin` is what its file says of its making.

    `evaluations` are the results of those in which it played, each with its `run`.
    `features` are its maker's own.
    """
    steps = [*origin.get("ancestors", []), origin]
    training = {key: value for key, value in origin.get("config", {}).items() if key != "layout"}
    facts = {
        **facts,
        "run": origin.get("run"),
        "engine": origin.get("engine"),
        "code": origin.get("code"),
        "games in its ancestry": sum(step.get("games", 0) for step in steps),
    }
    return "\n".join(
        [
            f"<!-- ntuple leaf card, format {CARD_FORMAT} -->",
            f"# {_text(file_name)}",
            "",
            "A leaf evaluator for Catan. Give its path to any `ntuple` command as `leaf=`.",
            "",
            "| Fact | Value |",
            "| --- | --- |",
            *(f"| {key} | {_text(value)} |" for key, value in facts.items()),
            "",
            *([_feature_table(features).markdown()] if features else []),
            *([_evaluation_table(evaluations).markdown()] if evaluations else []),
            *(_yaml_section("Its layout", layout) if layout else []),
            *_yaml_section("Its last training", training),
            "## Ancestry, oldest first",
            "",
            "| Run | Stage | Games | Step sizes | Engine |",
            "| --- | --- | --- | --- | --- |",
            *map(_ancestry_row, steps),
            "",
        ]
    )


def _feature_table(features: Sequence[FunctionFeature]) -> Table:
    rows = [
        {
            "feature": each.name,
            # A card is sent to others, so it names no folder.
            "function": PurePath(str(each.function)).name,
            "edges": ", ".join(map(str, each.edges)),
            "checksum": each.function.digest[:12],
        }
        for each in features
    ]
    note = "The leaf's file holds their code. It runs only from your own modules, or with trust."
    columns = [Column(key, key.title()) for key in rows[0]]
    return Table("features", "Its maker's own features", columns, rows, note)


def _evaluation_table(evaluations: Sequence[Row]) -> Table:
    columns = [ARM, LINEUP, *(COLUMNS[key] for key in ("seeds", "games", "effect", "run"))]
    rows = [{**each, "arm": each["label"]} for each in evaluations]
    note = "Wins per game over the control, with 95% intervals."
    return Table("evaluations", "Evaluations in which it played", columns, rows, note)


def _yaml_section(title: str, values: Row) -> list[str]:
    text = yaml.safe_dump(values, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return [f"## {title}", "", *(f"    {line}" for line in text.splitlines()), ""]


def _ancestry_row(step: Row) -> str:
    step_sizes = step.get("config", {}).get("steps")
    cells = (step.get("run"), step.get("stage"), step.get("games"), step_sizes, step.get("engine"))
    return "| " + " | ".join("" if cell is None else _text(cell) for cell in cells) + " |"


def _text(value: object) -> str:
    """A value that Markdown shows as it is."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return escape_markdown(text)
