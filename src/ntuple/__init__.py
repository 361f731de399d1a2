"""Train Catan leaf evaluators by self-play, and measure whether a change to a bot wins more games.

The names here and in `ntuple.features`, `.rl` and `.scores`, are public; all else is internal.
"""

import importlib

import ntuple.source_state  # noqa: F401  (notes when the sources were read)
from ntuple.configs.commands import COMMANDS
from ntuple.errors import UserError as UserError

_OBJECTS = [
    "Action",
    "Game",
    "Observation",
    "catanatron_player",
    "game_from",
    "load_game",
    "load_leaf",
    "new_game",
]
_FUNCTIONS = {header.function: name for name, header in COMMANDS.items() if header.function}
__all__ = sorted(["UserError", *_OBJECTS, *_FUNCTIONS])


def __getattr__(name: str) -> object:
    # Loaded on first use: these import Numba and pandas, and `ntuple --help` must not.
    if name in _OBJECTS:
        return getattr(importlib.import_module("ntuple.api"), name)
    if name == "rl":
        return importlib.import_module("ntuple.rl")
    if name in _FUNCTIONS:
        return importlib.import_module("ntuple.configs.functions").as_function(_FUNCTIONS[name])
    raise AttributeError(f"module 'ntuple' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
