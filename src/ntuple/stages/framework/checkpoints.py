"""Checkpoints of a training or a tuning: named arrays, numbered by how far it had come."""

import time
from collections.abc import Callable
from pathlib import PurePosixPath

from safetensors.numpy import load_file, save_file

from ntuple.leaves.interface import Arrays
from ntuple.store.active import ActiveRun
from ntuple.store.record import STORE_FORMAT

CHECKPOINT_FOLDER = "checkpoints"
CHECKPOINT_SECONDS = 20.0


class Checkpoints:
    def __init__(self, run: ActiveRun) -> None:
        self._run, self._artifacts, self._saved_at = run, run.artifacts, time.monotonic()

    def latest(self) -> tuple[int, Arrays] | None:
        for name in reversed(self._artifacts.names(CHECKPOINT_FOLDER)):
            if self._artifacts.intact(name):
                return int(PurePosixPath(name).stem), load_file(self._artifacts.path(name))
        return None

    def save_if_due(self, done: int, state: Callable[[], Arrays]) -> None:
        if time.monotonic() - self._saved_at < CHECKPOINT_SECONDS:
            return
        self._run.flush()
        # Under a new name, so that a crash at any point leaves one that the manifest lists.
        artifacts, name = self._artifacts, f"{CHECKPOINT_FOLDER}/{done:09d}.safetensors"
        with artifacts.writing(name) as draft:
            save_file(state(), draft, metadata={"format": str(STORE_FORMAT)})
        artifacts.remove([older for older in artifacts.names(CHECKPOINT_FOLDER) if older != name])
        self._saved_at = time.monotonic()
