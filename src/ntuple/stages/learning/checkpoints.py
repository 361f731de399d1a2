"""Checkpoints of a training: named arrays, numbered by how far it had come."""

from pathlib import PurePosixPath

import numpy as np
from safetensors.numpy import load_file, save_file

from ntuple.store.artifacts import Artifacts
from ntuple.store.record import STORE_FORMAT

CHECKPOINT_FOLDER = "checkpoints"


def save_checkpoint(artifacts: Artifacts, done: int, arrays: dict[str, np.ndarray]) -> None:
    # Under a new name, so that a crash at any point leaves a checkpoint that the manifest lists.
    name = f"{CHECKPOINT_FOLDER}/{done:09d}.safetensors"
    with artifacts.writing(name) as draft:
        save_file(arrays, draft, metadata={"format": str(STORE_FORMAT)})
    artifacts.remove([older for older in artifacts.names(CHECKPOINT_FOLDER) if older != name])


def load_checkpoint(artifacts: Artifacts) -> tuple[int, dict[str, np.ndarray]] | None:
    """The latest that is intact."""
    for name in reversed(artifacts.names(CHECKPOINT_FOLDER)):
        if artifacts.intact(name):
            return int(PurePosixPath(name).stem), load_file(artifacts.path(name))
    return None
