"""The outside engines, and which of them has an opponent."""

from ntuple.engines.catanatron.host import Catanatron
from ntuple.engines.interface import Engine
from ntuple.engines.jsettlers.host import JSettlers
from ntuple.errors import UserError

ENGINES: list[type[Engine]] = [Catanatron, JSettlers]


def engine_kind(opponent: str) -> type[Engine]:
    for kind in ENGINES:
        if opponent in kind.opponents:
            return kind
    known = ", ".join(name for kind in ENGINES for name in kind.opponents)
    raise UserError(f"Unknown opponent '{opponent}'. Choose from: {known}.")
