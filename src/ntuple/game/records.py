"""Stored games: each one's board and moves, from which everything else is replayed."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ntuple.errors import UserError
from ntuple.game.board import DESERT, HARBOURS, TERRAIN, TOKENS
from ntuple.game.geometry import HEXES
from ntuple.game.rules import RULES_VERSION, Rules

GAMES_FORMAT = 2  # version 1 is the same, without counter-offers
TILE_BYTES = 2 * HEXES + len(HARBOURS)
_HEADER_KEY = b"ntuple.games"


@dataclass(frozen=True, eq=False)
class Games:
    """A batch of games under one set of rules, with one array element for each game."""

    rules: Rules
    seed: np.ndarray
    winner: np.ndarray  # a seat, or -1 at the turn cap
    turns: np.ndarray
    tiles: np.ndarray  # terrain and token by hex, then the harbours
    length: np.ndarray  # in moves; 0 if the game was played without a record
    moves: np.ndarray  # of all games, end to end

    def __len__(self) -> int:
        return len(self.seed)

    @property
    def offsets(self) -> np.ndarray:
        """Where each game's moves start, and where the last one's end."""
        return np.concatenate([[0], np.cumsum(self.length, dtype=np.int64)])

    def moves_of(self, index: int) -> np.ndarray:
        start = self.length[:index].sum()
        return self.moves[start : start + self.length[index]]

    def take(self, indexes: Sequence[int] | np.ndarray) -> Self:
        offsets = self.offsets
        moves = [self.moves[offsets[index] : offsets[index + 1]] for index in indexes]
        names = ("seed", "winner", "turns", "tiles", "length")
        columns = {name: getattr(self, name)[np.asarray(indexes)] for name in names}
        return replace(self, **columns, moves=np.concatenate(moves))

    @classmethod
    def concat(cls, batches: Sequence[Self]) -> Self:
        if len({batch.rules for batch in batches}) != 1:
            raise ValueError("Only games under the same rules can share a batch.")
        names = ("seed", "winner", "turns", "tiles", "length", "moves")
        columns = (np.concatenate([getattr(batch, name) for batch in batches]) for name in names)
        return cls(batches[0].rules, *columns)

    def update_digest(self, digest: Any) -> None:
        """Feed the games to a hashlib object, in a way that batching does not change."""
        offsets, moves = self.offsets, self.moves.astype("<i8", copy=False)
        heads = np.stack([self.seed, self.winner, self.turns, self.length], axis=1).astype("<i8")
        for index in range(len(self)):
            digest.update(heads[index].tobytes() + self.tiles[index].tobytes())
            digest.update(moves[offsets[index] : offsets[index + 1]])

    def write(self, path: Path) -> None:
        header = {"format": GAMES_FORMAT, "rules_version": RULES_VERSION, **asdict(self.rules)}
        table = pa.table(
            {
                "seed": self.seed,
                "winner": self.winner,
                "turns": self.turns,
                "tiles": pa.FixedSizeListArray.from_arrays(self.tiles.ravel(), TILE_BYTES),
                "moves": pa.LargeListArray.from_arrays(self.offsets, self.moves),
            },
            metadata={_HEADER_KEY: json.dumps(header)},
        )
        pq.write_table(table, path, compression="zstd", write_page_checksum=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                table = file.read(use_threads=False)
            rules = _rules_in(json.loads(table.schema.metadata[_HEADER_KEY]), path)
            tiles, moves = (table[name].combine_chunks() for name in ("tiles", "moves"))
            games = cls(
                rules,
                **{name: np.array(table[name], np.int64) for name in ("seed", "winner", "turns")},
                tiles=np.array(tiles.flatten(), np.int8).reshape(len(table), TILE_BYTES),
                length=np.array(moves.value_lengths(), np.int64),
                moves=np.array(moves.flatten(), np.int64),
            )
            check_tiles(games.tiles)
            if ((games.winner < -1) | (games.winner >= rules.players)).any():
                raise ValueError("a winner is not one of the players")
        except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
            raise UserError(f"{path} is not a readable file of games: {error}") from error
        return games


def _rules_in(header: dict[str, Any], path: Path) -> Rules:
    if header.pop("format") > GAMES_FORMAT or header.pop("rules_version") > RULES_VERSION:
        raise UserError(f"{path} was written by a newer version of ntuple. Upgrade to read it.")
    return Rules(**header)


def check_tiles(tiles: np.ndarray) -> None:
    """Compiled code indexes by these numbers without checking them."""
    terrain, token, harbour = np.split(tiles, [HEXES, 2 * HEXES], axis=1)
    boxed = [(terrain, TERRAIN), (token, np.append(TOKENS, 0)), (harbour, HARBOURS)]
    complete = all((np.sort(found) == np.sort(box)).all() for found, box in boxed)
    if not complete or ((terrain == DESERT) != (token == 0)).any():
        raise ValueError("a board is not made of the base game's tiles")
