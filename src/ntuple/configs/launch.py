"""A command line as a Hydra application."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ntuple.configs.composition import config_errors, own_hydra, resolve
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError

Job = Callable[[dict[str, Any], list[str]], float | None]
"""It is given a composed config and its overrides, and returns the number for a sweeper."""


class _PastHydra(BaseException):
    """Carries an error out unseen. Hydra would add lines to it, and go on with a sweep."""


def launch(
    command: str, overrides: Sequence[str], flags: Sequence[str], folder: Path | None, job: Job
) -> None:
    """`overrides` have been through `prepare`. `folder` holds the user's own configs."""
    OmegaConf.register_new_resolver("ntuple.sweep_folder", _sweep_folder, replace=True)

    @hydra.main(config_path=str(CONFIG_FOLDER), config_name=command, version_base="1.3")
    def application(config: DictConfig) -> float | None:
        node = HydraConfig.get()
        try:
            return job(resolve(config, node), list(node.overrides.task))
        except (UserError, OSError, OmegaConfBaseException) as error:
            raise _PastHydra(error) from error

    arguments = [*overrides, *flags, *([f"--config-dir={folder}"] if folder else [])]
    with own_hydra(), _hydra_arguments(command, arguments), config_errors(command):
        try:
            application()
        except _PastHydra as carrier:
            raise carrier.args[0] from None


@contextmanager
def _hydra_arguments(command: str, arguments: Sequence[str]) -> Iterator[None]:
    """Hydra reads `sys.argv`, and lets errors through only under HYDRA_FULL_ERROR."""
    original = sys.argv
    sys.argv = [f"ntuple {command}", *arguments]
    os.environ["HYDRA_FULL_ERROR"] = "1"
    try:
        yield
    finally:
        sys.argv = original


def _sweep_folder(*, _root_: DictConfig) -> str:
    store = str(_root_.get("store") or "")
    if store and "://" not in store:
        return str(Path(store).expanduser() / "sweeps")
    return tempfile.mkdtemp(prefix="ntuple-sweep-")
