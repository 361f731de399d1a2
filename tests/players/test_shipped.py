"""The games of everything that we ship.

Those of v1, v2 and the leaves are for good. A commit that changes another gives its match result.
"""

import hashlib
from dataclasses import fields

import pytest
from shipped import LEAVES, PLAYERS, player_of, table_of

import ntuple
from ntuple.arena.play import play_games
from ntuple.configs.outline import options
from ntuple.defaults import shipped_config
from ntuple.game.rules import Rules
from ntuple.players.settings import SearchSettings

# What the second release prints for `selfplay player=champion`: players, points, depth, games.
SECOND_RELEASE = {
    (4, 10, 1, 4): "fdb26ce3cf6835aba1966e6ddb8b29e13ad5346ac17280d4f86a22624396f961",
    (4, 10, 2, 2): "0aba620aee8d0f1635504816723a00022b9cf56d848b62927f7281a1ef3556fa",
    (3, 10, 1, 4): "25b6b3ecfbaaeff69ddc205c0b9f7edcc92a75c9ee763b8a2eee678bb444f22d",
    (3, 10, 2, 2): "9af07c4ffa1724f1ae18f36ef4c0b350bf0a33614e04a8a6e979c4b3fd3a8109",
    (2, 10, 1, 4): "c632f3679ac102925a8ce316c27677acb15368faa40581ad51572a25209a065c",
    (2, 10, 2, 2): "93ff767eae10d493e880347ee2473d5433c6418851939fcaa33858fdd831b4aa",
    (2, 15, 1, 4): "983c62f54f6201988b3cb683c1cb8e62cca93c7bd973d8466bc0a60dcd993af7",
    (2, 15, 2, 2): "79697f455762038cad8f4e66f4b9176630f75913166b0d4b31100364853c7481",
}
GAMES_OF_PLAYERS = {
    "champion": "94acf6c086fa1025",
    "eta": "abc1aa24b37b78f8",
    "fast": "b709575bfd8f7e4a",
    "random": "3fbd95ddc879102c",
    "search": "bb825997f48c399e",
    "v1": "7e1e2ba9ea85e8ec",
    "v2": "b1c8236880c94482",
}
GAMES_OF_LEAVES = {
    "hand": "881372dea585365d",
    "v1": "b416201da9f18571",
    "v1_neural": "6d6e7e4c46c8611d",
    "v2": "4c04bb3e488b7ac8",
    "v2.2p": "b149852622832485",
    "v2.2p15": "4c2074a129bea60b",
    "v2.3p": "dbf8b7aa767eb827",
    "v2_neural": "3b7bb314fcf9fd2f",
    "v2_neural.2p": "9f54d3de68926be9",
    "v2_neural.2p15": "bd46a66561a383c0",
    "v2_neural.3p": "0b048360110ec5a4",
    "v3": "99f2028d24c1d589",
    "v3.2p": "ec2f7df228b5dce2",
    "v3.2p15": "fcd52bb8d654d628",
    "v3.3p": "75df64157ccb40ee",
    "v3_neural": "9ff08ef17f4bf05e",
    "v3_neural.2p": "e00f7bc6938fa74f",
    "v3_neural.2p15": "403c0e8cbbca2dd2",
    "v3_neural.3p": "1a517263b1c549bb",
}


def checksum(rules, games, **keys):
    digest = hashlib.sha256()
    players = [player_of(rules, **keys)] * rules.players
    play_games(rules, players, range(games)).update_digest(digest)
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("players", "points", "depth", "games"), SECOND_RELEASE)
def test_v2_plays_the_games_of_the_second_releases_champion(players, points, depth, games, store):
    rules = {"players": players, "points_to_win": points}
    keys = {"player": "v2", "depth": depth, "games": games, "rules": rules}
    played = ntuple.selfplay(**keys, workers=1, store=store, quiet=True)
    assert played.sha256 == SECOND_RELEASE[players, points, depth, games]


@pytest.mark.parametrize("name", PLAYERS)
def test_a_shipped_player_plays_its_pinned_games(name):
    assert checksum(Rules(), 2, player=name) == GAMES_OF_PLAYERS.get(name)


@pytest.mark.parametrize("name", LEAVES)
def test_a_shipped_leaf_plays_its_pinned_games(name):
    assert checksum(table_of(name), 4, leaf=name, search="v2", depth=1) == GAMES_OF_LEAVES.get(name)


@pytest.mark.parametrize("name", options("search"))
def test_a_shipped_search_states_every_setting(name):
    settings = {field.name for field in fields(SearchSettings)} - {"depth"}
    assert set(shipped_config("search", name)) == settings


@pytest.mark.parametrize("name", ["v1", "v2"])
def test_a_yardstick_leaves_nothing_to_a_default(name):
    file = shipped_config("player", name)
    assert {"/search": name} in file["defaults"]
    assert file["leaf"] in LEAVES
    assert file["depth"] == 2
