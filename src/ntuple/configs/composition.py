"""Where Hydra finds the configs, and how its failures become messages."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.errors import HydraException, OverrideParseException
from omegaconf import DictConfig, OmegaConf, open_dict
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from ntuple.configs import user_files
from ntuple.configs.file_source import checking_files
from ntuple.configs.interpolations import check_interpolations
from ntuple.configs.layouts import extend_layout
from ntuple.configs.outline import Outline, options, unknown_option
from ntuple.configs.overrides import prepare, quote
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError

_ONE_AT_A_TIME = threading.RLock()  # Hydra keeps its state in globals
_BUILT_INTO_LINEUPS = ("baseline", "retaliator", "eta", "fast", "random")


def compose(command: str, overrides: Sequence[str], folder: Path | None = None) -> dict[str, Any]:
    """The config that `ntuple COMMAND OVERRIDES --config-dir FOLDER` would run with."""
    if folder and not folder.is_dir():
        raise UserError(f"config_dir={folder} is not a folder.")
    return compose_prepared(
        command, prepare(command, overrides, folder), [folder] if folder else []
    )


def compose_prepared(
    command: str, overrides: Sequence[str], folders: Sequence[Path]
) -> dict[str, Any]:
    with composing(command):
        config = hydra.compose(
            command, [*search_path(folders), *overrides], return_hydra_config=True
        )
        with open_dict(config):
            node = config.hydra
            del config["hydra"]
        return resolve(config, node)


def search_path(folders: Sequence[Path]) -> list[str]:
    """The override, if any, that adds the user's own folders of configs."""
    paths = ",".join(quote(f"file://{folder.resolve()}") for folder in folders)
    return [f"hydra.searchpath=[{paths}]"] if folders else []


def resolve(config: DictConfig, hydra_node: Any) -> dict[str, Any]:
    """A job's plain values, with what Hydra's own composition cannot express."""
    values: Any = OmegaConf.to_container(config)
    check_interpolations(values)
    values = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    sources = hydra_node.runtime.config_sources
    folders = [Path(each.path) for each in sources if each.schema == "file"]
    folders = [folder for folder in folders if folder != CONFIG_FOLDER]
    if isinstance(values.get("layout"), dict):
        # `propose` writes a layout that extends this one, so this one may not lead back to it.
        written = [Path(str(values["out"])).stem] if values.get("out") else []
        values["layout"] = extend_layout(values["layout"], folders, written)
    if isinstance(values.get("entrants"), list | str):
        values["entrants"] = _player_files(values["entrants"], folders)
    protocol = values.get("protocol")
    lineups = protocol.get("lineups") if isinstance(protocol, dict) else None
    for lineup in (values.get("lineup"), *(lineups.values() if isinstance(lineups, dict) else ())):
        if isinstance(lineup, dict) and isinstance(others := lineup.get("others"), list):
            own = [name for name in options("player", folders) if name in others]
            if own := [name for name in own if name not in _BUILT_INTO_LINEUPS]:
                lineup["players"] = _player_files(own, folders)
    return values


def _player_files(names: list[Any] | str, folders: Sequence[Path]) -> dict[str, Any]:
    """Each by its name. Hydra would merge a list of a group's options into one."""
    files = {}
    for name in [names] if isinstance(names, str) else map(str, names):
        if name in files:
            raise UserError(f"entrants= names {name} twice.")
        files[name] = compose_prepared("_player", [f"player={quote(name)}"], folders)["player"]
    return files


@contextmanager
def composing(command: str) -> Iterator[None]:
    with (
        _ONE_AT_A_TIME,
        own_hydra(),
        config_errors(command),
        hydra.initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"),
    ):
        yield


@contextmanager
def own_hydra() -> Iterator[None]:
    """Set the caller's Hydra aside, since it may be a Hydra application itself."""
    callers_hydra = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with _maximising(), checking_files():
            yield
    finally:
        GlobalHydra.instance().hydra = callers_hydra


@contextmanager
def _maximising() -> Iterator[None]:
    """Optuna's sweeper minimises unless it is told otherwise, and an objective is a gain."""
    Plugins.instance()  # registers the sweeper's config, if it is installed
    optuna = ConfigStore.instance().repo["hydra"]["sweeper"].get("optuna.yaml")
    if optuna is None:
        yield
        return
    usual, optuna.node.direction = optuna.node.direction, "maximize"
    try:
        yield
    finally:
        optuna.node.direction = usual


@contextmanager
def config_errors(command: str) -> Iterator[None]:
    """Turn what Hydra, OmegaConf and YAML raise into a `UserError` of a line or two."""
    see_help = Outline(command).see_help()
    try:
        yield
    except MissingMandatoryValue as error:
        key = error.full_key
        raise UserError(f"`ntuple {command}` needs {key}=VALUE. {see_help}") from error
    except OverrideParseException as error:
        raise UserError(f"Cannot read '{error.override}'. Write key=value. {see_help}") from error
    except RecursionError as error:
        file = user_files.read.last or "A config"
        raise UserError(f"{file} includes itself, by `defaults` or an interpolation.") from error
    except yaml.YAMLError as error:
        raise UserError(f"A config is not valid YAML: {' '.join(str(error).split())}") from error
    except (HydraException, OmegaConfBaseException) as error:
        if group := re.match(r"Could not override '([^']*)'. No match in the defaults", str(error)):
            raise UserError(
                f"Unknown key '{group[1]}': it names a folder of configs that this command does "
                f"not read. Is there a folder {group[1]} in your --config-dir?\n{see_help}"
            ) from error
        if unknown := re.match(r"Could not override '([^']*)'", str(error)):
            raise UserError(f"Unknown key '{unknown[1]}'. {see_help}") from error
        if "'hydra/sweeper/optuna'" in str(error):
            raise UserError(
                "hydra/sweeper=optuna needs the extra `optuna`. Install it: "
                "pip install 'ntuple[optuna]', or in a checkout, scripts/setup optuna"
            ) from error
        if missing := re.search(r"Could not (?:find|load) '(\w+)/(.*)'", str(error)):
            # Hydra lists the options, the user's own among them, unless the name came from a list.
            known = getattr(error, "options", None) or options(missing[1])
            raise unknown_option(missing[1], missing[2], known) from error
        if ambiguous := re.match(r"Ambiguous value for argument '(.*)'", str(error)):
            raise UserError(f"'{ambiguous[1]}' has several values. Add -m to sweep.") from error
        causes = (str(cause).partition("\n")[0] for cause in (error, error.__cause__) if cause)
        raise UserError(f"{': '.join(causes)}\n{see_help}") from error
