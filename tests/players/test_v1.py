"""The yardstick: these games come from the first release, and no change may alter them."""

import hashlib

import pytest

from ntuple.arena.play import play_games
from ntuple.arena.seeds import training_seeds
from ntuple.defaults import shipped_config
from ntuple.game.rules import Rules
from ntuple.leaves.file import shipped_leaf
from ntuple.players.search.player import Search
from ntuple.players.settings import SearchSettings


@pytest.mark.parametrize(
    ("depth", "games", "sha256"),
    [
        (1, 200, "c0878d6ce5e4f96d6ea01b85e61d3d159504eeff4614c2650c36396e305f02cf"),
        (2, 40, "79ceb9c50ca2186c070733434f2e6e1a0e72ac1b78ac4f0b9ac7e173e832414a"),
    ],
)
def test_v1_plays_the_games_of_the_first_release(depth, games, sha256):
    settings = SearchSettings(**{**shipped_config("search", "v1"), "depth": depth, "explore": 0.05})
    digest = hashlib.sha256()
    players = [Search(shipped_leaf("v1"), settings)] * 4
    play_games(Rules(), players, training_seeds(1, games)).update_digest(digest)
    assert digest.hexdigest() == sha256
