"""What a leaf file says about how it was made: enough to make it again with no store.

The origin is the step of the run that made the leaf. Its `ancestors` are the steps of its own line,
oldest first: each earlier training and its games. Its `others` are the steps behind any other leaf
that took part, as a teacher or as a player of those games. A long value of their configs, such as a
layout, stands once in `shared`, and a step's own `shared` gives its place there by key.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from ntuple.leaves.interface import Header, Leaf

Steps = dict[str, Header]  # by the UUID of their runs
_SHARED_FROM = 60  # characters


def origin_of(own: Header, line: Steps, others: Steps) -> Header:
    shared: dict[str, int] = {}
    ancestors = [_packed(step, shared) for step in line.values()]
    rest = [_packed(step, shared) for step in others.values()]
    return {**own, "ancestors": ancestors, "others": rest, "shared": [*map(json.loads, shared)]}


def steps_of(leaf: Leaf) -> tuple[Steps, Steps]:
    """Those of its own line, which ends with the leaf's own step, and the others."""
    own = {**getattr(leaf, "origin", {}), "sha256": leaf.sha256}
    ancestors, others = own.pop("ancestors", []), own.pop("others", [])
    shared = own.pop("shared", [])
    return _unpacked([*ancestors, own], shared), _unpacked(others, shared)


def streams_learned(leaf: Leaf) -> set[int]:
    """The `seed` of each selfplay run that any training behind the leaf has read."""
    line, others = steps_of(leaf)
    configs = {run: step.get("config", {}) for run, step in (line | others).items()}
    read = {run for config in configs.values() for run in config.get("data") or ()}
    return {config["seed"] for run, config in configs.items() if run in read and "seed" in config}


def config_checksum(config: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()[:16]


def _packed(step: Header, shared: dict[str, int]) -> Header:
    """It adds to `shared`, which has the place of each value by its JSON."""
    config, places = dict(step.get("config", {})), {}
    for key in [*config]:
        text = json.dumps(config[key], sort_keys=True)
        if isinstance(config[key], dict) and len(text) >= _SHARED_FROM:
            places[key] = shared.setdefault(text, len(shared))
            del config[key]
    return step | {"config": config, "shared": places} if places else step


def _unpacked(steps: Sequence[Header], shared: Sequence[Any]) -> Steps:
    found = {}
    for step in map(dict, steps):
        if places := step.pop("shared", None):
            step["config"] = step["config"] | {key: shared[at] for key, at in places.items()}
        if "run" in step:
            found[step["run"]] = step
    return found
