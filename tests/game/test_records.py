import dataclasses
import hashlib
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from positions import act, fields_of, random_game

from ntuple.errors import UserError
from ntuple.game.actions import Kind, with_outcome
from ntuple.game.records import TILE_BYTES, Games
from ntuple.game.replay import board_of, replay, store_tiles
from ntuple.game.rules import Rules

RULES = {"players": 3, "points_to_win": 6, "discard_limit": 9, "tokens": "random"}


def recorded(seeds):
    batches = []
    for seed in seeds:
        board, moves, states = random_game(seed, **RULES)
        tiles = np.zeros((1, TILE_BYTES), np.int8)
        store_tiles(board, tiles[0])
        seed, winner, turns, length = np.array(
            [[seed], [states[-1].winner], [states[-1].turn], [len(moves)]], np.int64
        )
        batches.append(Games(Rules(**RULES), seed, winner, turns, tiles, length, moves))
    return Games.concat(batches)


def digest(*batches):
    sha256 = hashlib.sha256()
    for batch in batches:
        batch.update_digest(sha256)
    return sha256.hexdigest()


@pytest.fixture
def file(tmp_path):
    recorded(range(5)).write(tmp_path / "games.parquet")
    return tmp_path / "games.parquet"


def test_a_stored_game_replays_through_the_same_states(file):
    games = Games.read(file)
    assert (games.rules, games.seed.tolist()) == (Rules(**RULES), list(range(5)))
    for seed in range(5):
        board, moves, states = random_game(seed, **RULES)
        steps = list(replay(games, seed))
        assert fields_of(board_of(games, seed)) == fields_of(board)
        assert [move for _, move, _ in steps] == moves.tolist()
        assert [fields_of(before) for before, _, _ in steps] == list(map(fields_of, states[:-1]))
        end = steps[-1][2]
        assert fields_of(end) == fields_of(states[-1])
        assert (end.winner, end.turn) == (games.winner[seed], games.turns[seed])


def test_the_digest_follows_the_games_and_not_their_batching(file):
    assert digest(Games.read(file)) == digest(recorded([0, 1]), recorded([2, 3, 4]))
    assert digest(recorded([0, 1])) != digest(recorded([1, 0]))


def test_games_under_different_rules_share_no_batch():
    with pytest.raises(ValueError, match="same rules"):
        Games.concat([recorded([0]), dataclasses.replace(recorded([1]), rules=Rules())])


@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "flipped", "foreign"])
def test_a_damaged_file_is_refused(file, damage):
    data = bytearray(file.read_bytes())
    if damage == "missing":
        file.unlink()
    elif damage == "foreign":
        pq.write_table(pa.table({"seed": [1]}), file)
    elif damage == "flipped":
        moves = pq.read_metadata(file).row_group(0).column(4)
        data[moves.data_page_offset + 200] ^= 1
        file.write_bytes(data)
    else:
        file.write_bytes(data[: -20 if damage == "cut short" else 0])
    with pytest.raises(UserError, match=r"games\.parquet is not a readable file of games"):
        Games.read(file)


@pytest.mark.parametrize("version", ["format", "rules_version"])
def test_a_newer_file_is_refused(file, version):
    table = pq.read_table(file)
    header = json.loads(table.schema.metadata[b"ntuple.games"])
    header[version] += 1
    pq.write_table(table.replace_schema_metadata({"ntuple.games": json.dumps(header)}), file)
    with pytest.raises(UserError, match="newer version"):
        Games.read(file)


@pytest.mark.parametrize(
    ("column", "place", "cause"),
    [
        ("tiles", 0, "board"),
        ("tiles", 25, "board"),
        ("tiles", 40, "board"),
        ("winner", 0, "winner"),
    ],
)
def test_numbers_that_would_index_out_of_bounds_are_refused(file, column, place, cause):
    games = recorded([0])
    getattr(games, column).flat[place] = 100
    games.write(file)
    with pytest.raises(UserError, match=cause):
        Games.read(file)


@pytest.mark.parametrize(
    "move",
    [-1, 31, act(Kind.ROAD, 2**20), act(Kind.END_TURN), with_outcome(act(Kind.ROLL), 13)],
)
def test_an_impossible_move_stops_a_replay(move):
    games = recorded([7])
    games.moves[4 * RULES["players"]] = move  # the first roll
    with pytest.raises(
        UserError, match=r"seed 7 holds an impossible move: move \d+, in turn 0, is .*, but \w"
    ):
        list(replay(games, 0))
