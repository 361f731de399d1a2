import pytest

from ntuple.arena.play import play_games
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder
from ntuple.training.net.settings import Target


@pytest.fixture(scope="session")
def games():
    return play_games(Rules(trading=False), [Builder("eta")] * 4, range(200))


@pytest.fixture(scope="session")
def outcome():
    """The target that labels every position with its game's result."""
    return Target(keep=1, keep_setup=1, lam=1, subtract_luck=False)
