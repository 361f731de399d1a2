"""The commands. Each is a file `conf/NAME.yaml` that begins like this one:

    # Give a run an alias.
    # @stage browse.promote
    # @python promote(run, alias)

That is its summary, the module under `stages` that holds its `COMMAND`, and, if it has one, its
function in `ntuple` with the keys that may be given by position.
"""

import importlib
import re
from dataclasses import dataclass
from typing import Any

from ntuple.defaults import CONFIG_FOLDER

HEADER = re.compile(r"\A# (.+)\.\n# @stage (\S+)\n(?:# @python (\w+)\((.*)\)\n)?")


@dataclass(frozen=True)
class Header:
    summary: str
    stage: str
    function: str | None
    positional: tuple[str, ...]


def _find_commands() -> dict[str, Header]:
    commands = {}
    for path in sorted(CONFIG_FOLDER.glob("*.yaml")):
        if header := HEADER.match(path.read_text(encoding="utf-8")):
            summary, stage, function, positional = header.groups()
            keys = tuple(re.findall(r"\w+", positional or ""))
            commands[path.stem] = Header(summary, stage, function, keys)
    return commands


COMMANDS = _find_commands()
STAGES = {name: header.stage for name, header in COMMANDS.items()} | {"sweep": "tuning.sweep"}
"""The module of each stage that can have made a run. A sweep is started by another's -m."""


def load_command(name: str) -> Any:
    """A stage's `Command`. Stages are slow to import, so help and typos do without them."""
    return importlib.import_module(f"ntuple.stages.{STAGES[name]}").COMMAND
