"""From `MODULE:FUNCTION` in an arm to the text of that module.

The text becomes part of the config. So it counts in a run's fingerprint, is stored with the run,
and is what `resume` plays.
"""

import importlib.util
import tokenize
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from ntuple.configs.schema import Config


class StoredScore(Config):
    module: str
    function: str
    source: str


def _read(reference: object) -> object:
    if not isinstance(reference, str):
        return reference
    module, _, function = reference.rpartition(":")
    if not (module and function.isidentifier()):
        raise ValueError("write MODULE:FUNCTION, or FILE.py:FUNCTION")
    file = Path(module).expanduser() if module.endswith(".py") else _find(module)
    try:
        with tokenize.open(file) as text:  # as Python reads it: any line ends, any encoding
            return StoredScore(module=file.stem, function=function, source=text.read())
    except (OSError, SyntaxError, UnicodeError) as error:
        raise ValueError(f"cannot read {file.resolve()} ({error})") from error


def _find(module: str) -> Path:
    """The working folder comes first, as it does for a script but not for an installed command."""
    nearby = Path(f"{module.replace('.', '/')}.py")
    if nearby.is_file():
        return nearby
    try:
        found = importlib.util.find_spec(module)
    except (ImportError, ValueError):
        found = None
    if found is None or not (found.origin or "").endswith(".py"):
        raise ValueError(f"there is no {nearby} in {Path.cwd()}, nor on Python's path")
    return Path(str(found.origin))


Score = Annotated[StoredScore, BeforeValidator(_read)]
