"""What each arm of a report does, from the configs that its evaluations stored."""

import json
from collections.abc import Iterator, Sequence
from itertools import takewhile

import yaml

from ntuple.defaults import CONFIG_FOLDER
from ntuple.report.result_tables import ARM
from ntuple.report.table import Column, Row, Table


def arm_table(evaluations: Sequence[Row]) -> Table:
    """Each has its `label`, its config's `arm`, and `sides`: what else sets the two apart."""
    rows, shipped = {}, list(_shipped_arms())
    for each in evaluations:
        changes = [_settings(arm) for arm in each["arm"].values()]
        known = [purpose for settings, purpose in shipped if settings and settings in changes]
        does = " ".join([*known, *each["sides"]]) or ("" if any(changes) else "Nothing.")
        row = {"arm": each["label"], "does": does, "settings": "; ".join(filter(None, changes))}
        rows[tuple(row.values())] = row
    columns = [ARM, Column("does", "What it does"), Column("settings", "Settings")]
    return Table("arms", "The arms", columns, list(rows.values()))


def _shipped_arms() -> Iterator[tuple[str, str]]:
    """Each one's settings, and the comment that opens its file."""
    for file in sorted(CONFIG_FOLDER.glob("arm/*.yaml")):
        text = file.read_text("utf-8")
        comment = takewhile(lambda line: line.startswith("#"), text.splitlines())
        (arm,) = yaml.safe_load(text).values()
        yield _settings(arm), " ".join(line.lstrip("# ") for line in comment)


def _settings(arm: Row) -> str:
    return ", ".join(sorted(_keys(arm, "")))


def _keys(node: Row, prefix: str) -> Iterator[str]:
    """As they are typed. A score's source is too long for a table, and its name stands for it."""
    for key, value in node.items():
        if isinstance(value, dict):
            yield from _keys(value, f"{prefix}{key}.")
        elif value not in (None, []) and key != "source":
            yield f"{prefix}{key}=" + json.dumps(value, ensure_ascii=False).replace('"', "")
