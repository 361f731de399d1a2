"""The leaf file: safetensors, with a JSON header that says what the weights mean."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ntuple.errors import UserError
from ntuple.game.rules import RULES_VERSION, Rules
from ntuple.leaves.features import FEATURES
from ntuple.leaves.layout import Layout
from ntuple.leaves.tables import TablesLeaf

LEAF_FORMAT = 1
_HEADER_KEY = "ntuple.leaf"
_SHIPPED = Path(__file__).parent / "shipped"


def save_leaf(leaf: TablesLeaf, path: Path, origin: dict[str, Any]) -> None:
    header = {
        "format": LEAF_FORMAT,
        "kind": "tables",
        "rules_version": RULES_VERSION,
        "rules": asdict(leaf.rules),
        "layout": {"tuples": leaf.layout.tuples, "hex_windows": leaf.layout.hex_windows},
        "features": {feature.name: feature.version for feature in leaf.layout.features},
        "sha256": leaf.sha256,
        "origin": origin,
    }
    metadata = {_HEADER_KEY: json.dumps(header, sort_keys=True)}
    Path(path).write_bytes(save({"tables": leaf.weights}, metadata))


def load_leaf(path: Path) -> TablesLeaf:
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads(file.metadata()[_HEADER_KEY])
            _check_versions(header, path)
            weights = file.get_tensor("tables")
        leaf = TablesLeaf(
            Layout(**header["layout"]), Rules(**header["rules"]), weights, header["origin"]
        )
        if leaf.sha256 != header["sha256"]:
            raise ValueError("its weights do not match their checksum")
    except FileNotFoundError as error:
        raise UserError(f"The leaf file {path} does not exist.") from error
    except (SafetensorError, OSError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is damaged or is not a leaf file: {error}") from error
    return leaf


@cache
def default_leaf() -> TablesLeaf:
    """The tables that come with the package."""
    return load_leaf(_SHIPPED / "default.safetensors")


def _check_versions(header: dict[str, Any], path: Path) -> None:
    newer = f"{path} was written by a newer version of ntuple"
    if header["format"] > LEAF_FORMAT or header["rules_version"] > RULES_VERSION:
        raise UserError(f"{newer}. Upgrade to read it.")
    for name, version in header["features"].items():
        if name not in FEATURES or FEATURES[name].version != version:
            raise UserError(f"{newer}, or is damaged: it reads the unknown feature {name!r}.")
