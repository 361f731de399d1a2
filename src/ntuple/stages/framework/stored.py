"""A stored config, in the words that mean today what it meant when it was stored."""

from typing import Any

from ntuple.defaults import shipped_config
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.store.record import Run
from ntuple.store.store import Store

# Only the first release stored a shipped leaf by its bare name. Later runs add its checksum.
_FIRST_LEAVES = {"default": "v1", "neural": "v1_neural"}
_LEAF_KEYS = ("leaf", "control_leaf", "luck_leaf", "init")


def stored_config(store: Store, run: Run) -> dict[str, Any]:
    return in_todays_words(store, run.stage, store.config(run))


def in_todays_words(store: Store, stage: str, config: dict[str, Any]) -> dict[str, Any]:
    """It changes `config`."""
    for key in config.keys() & _LEAF_KEYS:
        config[key] = _leaves(store, config[key])
    if isinstance(config.get("player"), str):
        config["player"] = _first_player(config["player"])
    elif stage in ("selfplay", "evaluate") and "player" not in config:
        config["player"] = _first_player("search") if config.get("leaf") else None
    # A setting that a run lacks did not exist yet, and v1 plays as if it still did not.
    for holder in (config, config.get("control_player") or {}):
        if holder.get("search"):
            holder["search"] = shipped_config("search", "v1") | holder["search"]
    return config


def _leaves(store: Store, value: Any) -> Any:
    if isinstance(value, list):
        return [_leaves(store, each) for each in value]
    first = isinstance(value, str) and _FIRST_LEAVES.get(value)
    return find_leaf(store, first).reference if first else value


def _first_player(name: str) -> dict[str, Any]:
    return {"kind": name} if name == "search" else shipped_config("player", name)
