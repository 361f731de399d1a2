"""The leaf file: safetensors, with a JSON header that says what the weights mean."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ntuple.errors import UserError
from ntuple.game.rules import RULES_VERSION, Rules
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.net.inputs import INPUTS
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.net.weights import ARRAYS, NetWeights
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf

LEAF_FORMAT = 1
SHIPPED = {"default": "v1", "neural": "v1_neural", "v1": "v1", "v1_neural": "v1_neural"}
"""The file of each leaf that comes with the package. `v1` and `v1_neural` never change."""
_HEADER_KEY = "ntuple.leaf"


def save_leaf(leaf: TablesLeaf | NetLeaf, path: Path, origin: dict[str, Any]) -> None:
    tables = leaf.tables if isinstance(leaf, NetLeaf) else leaf
    header = {
        "format": LEAF_FORMAT,
        "kind": "tables",
        "rules_version": RULES_VERSION,
        "rules": asdict(leaf.rules),
        "layout": {"tuples": tables.layout.tuples, "hex_windows": tables.layout.hex_windows},
        "features": {feature.name: feature.version for feature in tables.layout.features},
        "sha256": leaf.sha256,
        "origin": origin,
    }
    arrays = {"tables": tables.weights}
    if isinstance(leaf, NetLeaf):
        header |= {"kind": "net", "inputs": leaf.net.inputs}
        arrays |= leaf.net.arrays()
    metadata = {_HEADER_KEY: json.dumps(header, sort_keys=True)}
    Path(path).write_bytes(save(arrays, metadata))


def load_leaf(path: Path) -> TablesLeaf | NetLeaf:
    try:
        with safe_open(path, framework="numpy") as file:
            header = json.loads(file.metadata()[_HEADER_KEY])
            _check_versions(header, path)
            names = ("tables", *ARRAYS) if header["kind"] == "net" else ("tables",)
            leaf = _assemble(header, {name: file.get_tensor(name) for name in names})
        if leaf.sha256 != header["sha256"]:
            raise ValueError("its weights do not match their checksum")
    except FileNotFoundError as error:
        raise UserError(f"The leaf file {path} does not exist.") from error
    except (SafetensorError, OSError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is damaged or is not a leaf file: {error}") from error
    return leaf


@cache
def shipped_leaf(name: str) -> TablesLeaf | NetLeaf:
    """One of the SHIPPED leaves, which come with the package."""
    return load_leaf(Path(__file__).parent / "shipped" / f"{SHIPPED[name]}.safetensors")


def default_leaf() -> TablesLeaf:
    return cast(TablesLeaf, shipped_leaf("default"))


def _assemble(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> TablesLeaf | NetLeaf:
    layout, rules = Layout(**header["layout"]), Rules(**header["rules"])
    weights = arrays.pop("tables")
    if header["kind"] == "tables":
        return TablesLeaf(layout, rules, weights, header["origin"])
    net = NetWeights(tuple(header["inputs"]), **arrays)
    return NetLeaf(TablesLeaf(layout, rules, weights), net, header["origin"])


def _check_versions(header: dict[str, Any], path: Path) -> None:
    newer = f"{path} was written by a newer version of ntuple"
    if header["format"] > LEAF_FORMAT or header["rules_version"] > RULES_VERSION:
        raise UserError(f"{newer}. Upgrade to read it.")
    for name, version in header["features"].items():
        if name not in FEATURES or FEATURES[name].version != version:
            raise UserError(f"{newer}, or is damaged: it reads the unknown feature {name!r}.")
    if header["kind"] not in ("tables", "net"):
        raise UserError(f"{newer}, or is damaged: its kind is {header['kind']!r}.")
    for name in header.get("inputs", ()):
        if name not in INPUTS:
            raise UserError(f"{newer}, or is damaged: it reads the unknown input {name!r}.")
