"""What each arm of a report does, from the configs that its evaluations stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile

import yaml

from ntuple.defaults import CONFIG_FOLDER
from ntuple.report.result_tables import ARM
from ntuple.report.table import Column, Row, Table

Settings = dict[str, set[str]]  # by dotted key: a value, or the members of a list


def arm_table(evaluations: Sequence[Row], leaf_label: Callable[[str], str]) -> Table:
    """Each has its `label` and its `config`."""
    rows, shipped = {}, list(_shipped_arms())
    for each in evaluations:
        own = _settings(each["config"]["arm"].values())
        purposes = [purpose for settings, purpose in shipped if _includes(own, settings)]
        row = {
            "arm": each["label"],
            "does": " ".join([*purposes, *_sides(each["config"], leaf_label)]),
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


def _sides(config: Row, leaf_label: Callable[[str], str]) -> list[str]:
    """What sets an evaluation's player apart from its control, besides the arm."""

    def settings(player: Row, leaf: str | None, depth: int | None) -> Row:
        own = {key: player[key] for key in player if key not in ("kind", "name", "search")}
        name = player.get("name", player["kind"])
        return {"player": name, "leaf": leaf, "depth": depth, **own, **player.get("search", {})}

    player = {**config["player"], "search": config["search"]}
    ours = settings(player, config["leaf"], config["depth"])
    control = config.get("control_player") or player
    theirs = settings(control, config["control_leaf"], config["control_depth"])
    sentences = []
    for key in ours:
        values = ours[key], theirs.get(key)
        if None not in values and values[0] != values[1]:
            own, other = (leaf_label(str(each)) if key == "leaf" else each for each in values)
            sentences.append(f"Its {key} is {own}, and the control's is {other}.")
    return sentences
