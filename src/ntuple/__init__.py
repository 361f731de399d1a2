"""Train Catan leaf evaluators by self-play, and measure whether a change to a bot wins more games.

The names here and in `ntuple.scores` are the public API; every other module is internal.
"""

import importlib
from typing import TYPE_CHECKING

from ntuple.errors import UserError

if TYPE_CHECKING:
    from ntuple.api import (
        Action,
        Game,
        catanatron_player,
        compare,
        evaluate,
        export,
        lineage,
        load_game,
        load_leaf,
        neural,
        new_game,
        power,
        promote,
        resume,
        run,
        runs,
        selfplay,
        study,
        train,
        write_report,
    )

__all__ = [
    "Action",
    "Game",
    "UserError",
    "catanatron_player",
    "compare",
    "evaluate",
    "export",
    "lineage",
    "load_game",
    "load_leaf",
    "neural",
    "new_game",
    "power",
    "promote",
    "resume",
    "run",
    "runs",
    "selfplay",
    "study",
    "train",
    "write_report",
]


def __getattr__(name: str) -> object:
    # Loaded on first use: the API imports Numba and pandas, and `ntuple --help` must not.
    if name in __all__:
        return getattr(importlib.import_module("ntuple.api"), name)
    raise AttributeError(f"module 'ntuple' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
