"""The outside engines, and which of them has an opponent."""

from collections.abc import Mapping
from typing import Any

from ntuple.engines.catanatron.host import Catanatron
from ntuple.engines.interface import Engine
from ntuple.errors import UserError
from ntuple.game.rules import Rules

ENGINES: list[type[Engine]] = [Catanatron]


def find_engine(opponent: str, rules: Rules, options: Mapping[str, Any]) -> Engine:
    for kind in ENGINES:
        if opponent in kind.opponents:
            engine = kind(opponent, rules, options)
            engine.check_rules()
            return engine
    known = ", ".join(name for kind in ENGINES for name in kind.opponents)
    raise UserError(f"Unknown opponent '{opponent}'. Choose from: {known}.")
