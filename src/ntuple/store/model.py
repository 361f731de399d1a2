"""The files with which MLflow loads the leaf behind an alias as a model."""

import platform
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ntuple.store.atomic import replacing

LEAF_FILE = "leaf.safetensors"  # the artifact of every run that makes a leaf
MODEL_FILE = "MLmodel"


def holder_of_leaf(run: str, result: Mapping[str, Any]) -> str:
    """A pipeline or an improvement names the training that it ended with."""
    named = str(result.get("leaf"))
    return named if re.fullmatch("[0-9a-f]{32}", named) else run


def write_model(folder: Path, leaf: Path) -> list[str]:
    """Make the folder a model. Returns the names that it gained, which no manifest lists."""
    written = []
    if leaf != folder / LEAF_FILE:
        with replacing(folder / LEAF_FILE) as draft:
            shutil.copyfile(leaf, draft)
        written.append(LEAF_FILE)
    flavor = {
        "loader_module": "ntuple.pyfunc",
        "data": LEAF_FILE,
        "python_version": platform.python_version(),
    }
    with replacing(folder / MODEL_FILE) as draft:
        draft.write_text(yaml.safe_dump({"flavors": {"python_function": flavor}}), encoding="utf-8")
    return [*written, MODEL_FILE]
