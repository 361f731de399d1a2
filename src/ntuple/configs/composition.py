"""Where Hydra finds the configs, and how its failures become messages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, OverrideParseException
from hydra.plugins.config_source import ConfigSource
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from ntuple.configs.layouts import extend_layout
from ntuple.configs.outline import Outline, options, unknown_option
from ntuple.configs.overrides import prepare, quote
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError

_read_header = ConfigSource._get_header_dict


def set_up_hydra() -> None:
    # Hydra overlooks a `# @package` line that follows a byte-order mark, and has no hook for it.
    ConfigSource._get_header_dict = staticmethod(  # type: ignore[method-assign]
        lambda config_text: _read_header(config_text.removeprefix("\ufeff"))
    )


def compose(command: str, overrides: Sequence[str], folder: Path | None = None) -> dict[str, Any]:
    """The config that `ntuple COMMAND OVERRIDES --config-dir FOLDER` would run with."""
    set_up_hydra()
    overrides = prepare(command, overrides, folder)
    if folder is not None:
        overrides.append(f"hydra.searchpath=[{quote(f'file://{folder.resolve()}')}]")
    # The caller may be a Hydra application itself.
    callers_hydra = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with (
            config_errors(command),
            hydra.initialize_config_dir(str(CONFIG_FOLDER), version_base="1.3"),
        ):
            return resolve(hydra.compose(command, overrides), [folder] if folder else [])
    finally:
        GlobalHydra.instance().hydra = callers_hydra


def resolve(config: DictConfig, folders: Sequence[Path]) -> dict[str, Any]:
    """`folders` hold the user's own configs."""
    values: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    if isinstance(values.get("layout"), dict):
        values["layout"] = extend_layout(values["layout"], folders)
    return values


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
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        raise UserError(f"A config is not valid YAML: {' '.join(str(error).split())}") from error
    except (HydraException, OmegaConfBaseException) as error:
        if group := re.match(r"Could not override '([^']*)'. No match in the defaults", str(error)):
            raise UserError(
                f"Unknown key '{group[1]}': it names a folder of configs that this command does "
                f"not read. Is there a folder {group[1]} in your --config-dir?\n{see_help}"
            ) from error
        if unknown := re.match(r"Could not override '([^']*)'", str(error)):
            raise UserError(f"Unknown key '{unknown[1]}'. {see_help}") from error
        if missing := re.search(r"Could not (?:find|load) '(\w+)/(.*)'", str(error)):
            # Hydra lists the options, the user's own among them, unless the name came from a list.
            known = getattr(error, "options", None) or options(missing[1])
            raise unknown_option(missing[1], missing[2], known) from error
        if ambiguous := re.match(r"Ambiguous value for argument '(.*)'", str(error)):
            raise UserError(f"'{ambiguous[1]}' has several values. Add -m to sweep.") from error
        causes = (str(cause).partition("\n")[0] for cause in (error, error.__cause__) if cause)
        raise UserError(f"{': '.join(causes)}\n{see_help}") from error
