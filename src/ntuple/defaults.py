"""Where the configs are. Every default stands there, also for code that composes no config."""

from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the configs inside the package; a checkout keeps them at its root.
CONFIG_FOLDER = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"


def shipped_config(group: str, option: str = "default") -> dict[str, Any]:
    """The keys of one file of a config group."""
    return yaml.safe_load((CONFIG_FOLDER / group / f"{option}.yaml").read_bytes())
