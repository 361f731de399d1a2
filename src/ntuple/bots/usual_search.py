"""The search that plays in a bot's sampled worlds. A run records it, since our defaults move."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ntuple.defaults import shipped_config
from ntuple.game.rules import Rules
from ntuple.leaves.file import BEST
from ntuple.sources.leaves import usual_leaf

_SEARCH = shipped_config("search")
_BEFORE_THEY_EXISTED = shipped_config("search", "v1")  # for the settings that a record lacks
_DEPTH = shipped_config(".", "_player")["default_depth"]


def todays_search() -> dict[str, Any]:
    return {"leaves": dict(BEST), "depth": _DEPTH, "search": dict(_SEARCH)}


def world_keys(usual: Mapping[str, Any], rules: Rules, given: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of `new_game` that mean today what those `given` meant when `usual` was recorded."""
    keys = {"default_depth": usual["depth"], **given}
    if keys.get("player", "search") == "search":
        if keys.get("leaf") is None:
            keys["leaf"] = _fitting_leaf(rules, usual["leaves"]["default"])
        if isinstance(own := keys.get("search", {}), Mapping):
            recorded = _BEFORE_THEY_EXISTED | usual["search"]
            if moved := {key: each for key, each in recorded.items() if each != _SEARCH.get(key)}:
                keys["search"] = {**moved, **own}
    if isinstance(leaf := keys.get("leaf"), str):
        keys["leaf"] = usual["leaves"].get(leaf, leaf)
    return keys


@lru_cache(16)
def _fitting_leaf(rules: Rules, name: str) -> str:
    return usual_leaf(rules, name).name
