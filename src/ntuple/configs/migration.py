"""The configs of earlier releases, in the words that mean today what they meant then."""

from collections.abc import Iterator, Mapping
from typing import Any

from ntuple.defaults import shipped_config
from ntuple.errors import UserError

_REMOVED = {
    "search": ("trade_pairs", "late_offers"),
    "target": ("branches", "siblings", "rollouts", "horizon", "contrast"),
}
_ONCE_ON = ("search.trade_pairs", "search.late_offers", "target.branches")
_LAST_WITH_THEM = "ntuple 0.2.0 (the commit d1b980e)"
_TWO_LAYERS = {"hidden": 32, "head": 16}  # what `net.layers` replaced, with their defaults
# Only the first release stored a shipped leaf by its bare name.
_FIRST_LEAVES = {"default": "v1@fce48ca4d9d4", "neural": "v1_neural@97815e6ed247"}
_DROPPED = {"sweep": "start", "positions": "without"}  # keys that decide nothing any more
_LEAF_KEYS = ("leaf", "control_leaf", "luck_leaf", "init")


def migrated(value: Any, key: str = "") -> Any:
    """A copy of any config or part of one, a user's file too, without the keys that have gone."""
    if isinstance(value, list):
        return [migrated(each) for each in value]
    if not isinstance(value, Mapping):
        return value
    node = {name: migrated(each, name) for name, each in value.items()}
    if key in _REMOVED:
        return {name: each for name, each in node.items() if name not in _REMOVED[key]}
    if key == "protocol" and node.get("format") == 1 and isinstance(node.get("adoption"), Mapping):
        node["adoption"].setdefault("corrected", False)
    if key == "net" and node.keys() & _TWO_LAYERS:
        widths = [node.pop(name, usual) for name, usual in _TWO_LAYERS.items()]
        node["layers"] = node.get("layers") or widths
    return node


def refuse_removed(config: Mapping[str, Any]) -> None:
    """Call it before a config is run: without such a setting, its result would be another."""
    for key in _removed_in_use(config):
        raise UserError(
            f"{key} is on, and that setting is gone, since it won no games. "
            f"{_LAST_WITH_THEM} can still run it."
        )


def migrated_run(stage: str, config: Mapping[str, Any]) -> dict[str, Any]:
    """A stored config states every key that it had, so one that it lacks did not exist yet."""
    stored = dict(config)
    for key in stored.keys() & _LEAF_KEYS:
        stored[key] = _first_leaves(stored[key])
    if isinstance(name := stored.get("player"), str):
        plain = name in ("search", "random")
        stored["player"] = {"kind": name} if plain else {"kind": "builder", "name": name}
    elif stage in ("selfplay", "evaluate") and "player" not in stored:
        stored["player"] = {"kind": "search"} if stored.get("leaf") else None
    if stage in _DROPPED:
        stored.pop(_DROPPED[stage], None)
    stored = migrated(_later_keys(stage, stored) | stored)
    files = [
        stored.get("player"),
        stored.get("control_player"),
        stored.get("judge"),
        *stored.get("entrants", {}).values(),
        *stored.get("lineup", {}).get("players", {}).values(),
    ]
    for holder in (stored, *files):
        if holder and holder.get("search"):
            holder["search"] = shipped_config("search", "v1") | holder["search"]
    if "validation" in stored:
        stored["validation"].setdefault("data", stored["data"] if stage == "neural" else None)
    return stored


def _later_keys(stage: str, config: Mapping[str, Any]) -> dict[str, Any]:
    """Each with the value that changes nothing."""
    if stage == "run" and "neural" not in config:
        return {
            "neural": False,
            "neural_window": 1,
            "net": shipped_config("net"),
            "target": shipped_config("target", "td"),
            "optimiser": shipped_config("optimiser"),
            **{key: shipped_config(".", "_net")[key] for key in ("passes", "device", "validation")},
        }
    drop = bool(config.get("layout"))
    by_stage: dict[str, dict[str, Any]] = {
        "selfplay": {"pool": [], "pool_share": 0.5},
        "train": {"teacher": None, "average": 0.0, "drop": drop, "init_pace": 1},
        "neural": {"teacher": None, "average": 0.0},
        "improve": {"drop": drop},
        "register": {"fast": "v2"},
        "reproduce": {"bundle": None, "retrain": False},
        "tune": {"fresh_seeds": 256},
        "match": {"rules": shipped_config("rules")},
    }
    return by_stage.get(stage, {})


def _first_leaves(value: Any) -> Any:
    if isinstance(value, list):
        return [_first_leaves(each) for each in value]
    return _FIRST_LEAVES.get(value, value) if isinstance(value, str) else value


def _removed_in_use(value: object, where: str = "") -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for name, each in value.items() if isinstance(value, Mapping) else enumerate(value):
            if each and f"{where}{name}".endswith(_ONCE_ON):
                yield f"{where}{name}"
            yield from _removed_in_use(each, f"{where}{name}.")
