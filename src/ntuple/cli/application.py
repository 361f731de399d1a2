"""One command as a Hydra application."""

import dataclasses
import json
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ntuple.configs.commands import load_command
from ntuple.configs.composition import config_errors, resolve, set_up_hydra
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError
from ntuple.report.terminal import plain_console


class _PastHydra(BaseException):
    """Carries an error out unseen. Hydra would add lines to it, and go on with a sweep."""


def run_application(name: str, arguments: Sequence[str]) -> None:
    """`arguments` have been through `prepare`."""
    set_up_hydra()
    OmegaConf.register_new_resolver("ntuple.sweep_folder", _sweep_folder, replace=True)

    @hydra.main(config_path=str(CONFIG_FOLDER), config_name=name, version_base="1.3")
    def application(config: DictConfig) -> None:
        try:
            _run_job(name, config)
        except (UserError, OSError, OmegaConfBaseException) as error:
            raise _PastHydra(error) from error

    with _hydra_arguments(name, arguments), config_errors(name):
        try:
            application()
        except _PastHydra as carrier:
            raise carrier.args[0] from None


def _run_job(name: str, composed: DictConfig) -> None:
    sources = HydraConfig.get().runtime.config_sources
    folders = [Path(source.path) for source in sources if source.schema == "file"]
    values, command = resolve(composed, folders), load_command(name)
    result = command.run(values)
    if values["format"] == "json":
        print(json.dumps(dataclasses.asdict(result), default=os.fspath), flush=True)
    else:
        command.show(result, plain_console())


@contextmanager
def _hydra_arguments(name: str, arguments: Sequence[str]) -> Iterator[None]:
    """Hydra reads `sys.argv`, and lets errors through only under HYDRA_FULL_ERROR."""
    # Hydra's parser wants all overrides side by side, wherever the user put the flags.
    overrides = [a for a in arguments if not a.startswith("-") and ("=" in a or a.startswith("~"))]
    flags = [a for a in arguments if a not in overrides]
    original = sys.argv
    sys.argv = [f"ntuple {name}", *overrides, *flags]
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
