"""Times Catanatron's random play."""

import time
from importlib.metadata import version

from ntuple.engines.catanatron import engine
from ntuple.errors import UserError

VERSION = "3.2.1"


def check_version() -> None:
    if version("catanatron") != VERSION or not engine.LEGACY:
        raise UserError(f"The benchmark needs release {VERSION}: pip install catanatron=={VERSION}")


def random_play(seconds: float) -> tuple[float, float]:
    """Actions and games per CPU-second, in its own loop and without accumulators."""
    players = list(map(engine.bot_class("random"), engine.COLOURS))
    started, actions, games = time.process_time(), 0, 0
    while time.process_time() - started < seconds:
        game = engine.new_game(players, games)
        game.play()
        actions += len(game.state.actions)
        games += 1
    spent = time.process_time() - started
    return actions / spent, games / spent
