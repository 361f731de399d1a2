"""What each arm of a report does, from the configs that its evaluations stored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

import yaml

from ntuple.defaults import CONFIG_FOLDER
from ntuple.report.result_tables import ARM
from ntuple.report.table import Column, Row, Table

Settings = dict[str, set[str]]  # by dotted key: a value, or the members of a list


def arm_table(evaluations: Sequence[Row]) -> Table:
    """Each has its `label`, its config's `arm`, and `sides`: what else sets the two apart."""
    rows, shipped = {}, list(_shipped_arms())
    for each in evaluations:
        own = _settings(each["arm"].values())
        purposes = [purpose for settings, purpose in shipped if _includes(own, settings)]
        row = {
            "arm": each["label"],
            "does": " ".join([*purposes, *each["sides"]]),
            "settings": "; ".join(f"{key}: {', '.join(sorted(own[key]))}" for key in sorted(own)),
        }
        rows[tuple(row.values())] = row
    columns = [ARM, Column("does", "What it does"), Column("settings", "Settings")]
    return Table("arms", "The arms", columns, list(rows.values()))


def _shipped_arms() -> Iterator[tuple[Settings, str]]:
    """Each one's settings, and the comment that opens its file."""
    for file in sorted(CONFIG_FOLDER.glob("arm/*.yaml")):
        text = file.read_text("utf-8")
        comment = takewhile(lambda line: line.startswith("#"), text.splitlines())
        yield _settings(yaml.safe_load(text).values()), " ".join(line[2:] for line in comment)


def _includes(own: Settings, other: Settings) -> bool:
    return bool(other) and all(other[key] <= own.get(key, set()) for key in other)


def _settings(arms: Iterable[Row]) -> Settings:
    settings = defaultdict(set)
    for arm in arms:
        for key, value in _values(arm, ""):
            settings[key].add(value)
    return dict(settings)


def _values(node: Row, prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in node.items():
        if isinstance(value, dict):
            yield from _values(value, f"{prefix}{key}.")
        elif key != "source":  # of a user's score, for which its name stands
            for member in value if isinstance(value, list) else [value]:
                yield prefix + key, str(member)
