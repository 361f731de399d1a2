"""A Markdown card that tells how a leaf was made."""

import json
from collections.abc import Mapping
from typing import Any

import yaml

from ntuple.report.markdown import escape_markdown

CARD_FORMAT = 1


def leaf_card(file_name: str, facts: Mapping[str, Any], origin: Mapping[str, Any]) -> str:
    """`facts` describe the leaf itself; `origin` is what its file says of its making."""
    steps = [*origin.get("ancestors", []), origin]
    facts = {
        **facts,
        "run": origin.get("run"),
        "engine": origin.get("engine"),
        "code": origin.get("code"),
        "games in its ancestry": sum(step.get("games", 0) for step in steps),
    }
    config = yaml.safe_dump(origin.get("config", {}), sort_keys=False, allow_unicode=True)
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
            "## Its last training",
            "",
            *(f"    {line}" for line in config.splitlines()),
            "",
            "## Ancestry, oldest first",
            "",
            "| Run | Stage | Games | Step sizes | Engine |",
            "| --- | --- | --- | --- | --- |",
            *map(_ancestry_row, steps),
            "",
        ]
    )


def _ancestry_row(step: Mapping[str, Any]) -> str:
    step_sizes = step.get("config", {}).get("steps")
    cells = (step.get("run"), step.get("stage"), step.get("games"), step_sizes, step.get("engine"))
    return "| " + " | ".join("" if cell is None else _text(cell) for cell in cells) + " |"


def _text(value: object) -> str:
    """A value that Markdown shows as it is."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return escape_markdown(text)
