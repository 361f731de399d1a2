"""The commands as Python functions. A keyword is a config key, with the same default."""

import inspect
from collections.abc import Callable
from functools import cache
from inspect import Parameter
from pathlib import Path
from typing import Any, get_type_hints

from ntuple.configs.commands import COMMANDS, load_command
from ntuple.configs.composition import compose
from ntuple.configs.help import describe
from ntuple.configs.outline import outline
from ntuple.configs.overrides import from_keywords

_USAGE = """Nested keys are given as dictionaries: `rules={"trading": False}`. `config_dir` is a
folder of your own configs, and `quiet` hides progress."""


@cache
def as_function(name: str) -> Callable[..., Any]:
    header, command = COMMANDS[name], load_command(name)
    defaults = outline(name).keys
    signature = inspect.Signature(
        [
            *(
                Parameter(key, Parameter.POSITIONAL_OR_KEYWORD, default=_default(defaults, key))
                for key in header.positional
            ),
            Parameter("config_dir", Parameter.KEYWORD_ONLY, default=None),
            Parameter("quiet", Parameter.KEYWORD_ONLY, default=False),
            Parameter("keys", Parameter.VAR_KEYWORD),
        ],
        return_annotation=get_type_hints(command.execute)["return"],
    )

    def function(*args: Any, config_dir: Any = None, quiet: bool = False, **keys: Any) -> Any:
        given = signature.bind(*args, **keys).arguments
        overrides = list(from_keywords(given.pop("keys", {}) | given))
        folder = None if config_dir is None else Path(config_dir)
        return command.run(compose(name, overrides, folder), quiet)

    function.__name__ = function.__qualname__ = header.function or name
    function.__module__, function.__doc__ = "ntuple", f"{describe(name)}\n\n{_USAGE}"
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def _default(defaults: dict[str, Any], key: str) -> object:
    default = defaults.get(key, "???")
    return Parameter.empty if default == "???" else default
