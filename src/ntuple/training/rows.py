"""The positions that learners see, as a table with a row for each seat of each."""

import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ntuple.game.records import Games
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.board_columns import BOARD_COLUMNS, BOARD_GRAPH, read_board
from ntuple.leaves.evaluator import UNIT
from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.interface import Leaf
from ntuple.leaves.model.inputs import LEAF_SCORE, amount_names
from ntuple.leaves.positions import Positions, chances_of
from ntuple.training.episodes import Episodes, lambda_returns, replay_episodes

POSITIONS_FORMAT = 1
_FIRST_COLUMNS = ("game", "seed", "position", "seat")
_HEADER_KEY = "ntuple.positions"
_ATTRS_KEY = "PANDAS_ATTRS"  # pandas shows it as `DataFrame.attrs`


@dataclass(frozen=True)
class RowSettings:
    leaf: Leaf  # gives the targets
    own: tuple[FunctionFeature, ...]
    lam: float
    subtract_luck: bool
    keep: float


def write_rows(settings: RowSettings, batch: tuple[int, Games]) -> bytes:
    """A Parquet file of some games, which are numbered from the first of `batch`."""
    file = pa.BufferOutputStream()
    pq.write_table(_table(settings, *batch), file, compression="zstd", write_statistics=False)
    return bytes(file.getvalue())


def _table(settings: RowSettings, first: int, games: Games) -> pa.Table:
    names = amount_names(settings.own)
    read = AmountReader(names, settings.own)
    own = [place for place, name in enumerate(names) if name in (f.name for f in settings.own)]
    # Luck takes hundreds of scores a turn: too many for a model, which has a fast leaf for that.
    luck_leaf = settings.leaf.fast_leaf if settings.subtract_luck else None
    tables = []
    for episodes in replay_episodes(games, luck_leaf=luck_leaf):
        columns, kept = _labels(settings, games, first, episodes)
        amounts = read(kept).reshape(-1, len(names))
        columns |= _by_name(names, amounts) | {names[place]: amounts[:, place] for place in own}
        columns |= _by_name(BOARD_COLUMNS, read_board(kept).reshape(-1, len(BOARD_COLUMNS)))
        tables.append(pa.table({name: columns[name] for name in (*_FIRST_COLUMNS, *columns)}))
    header = {"format": POSITIONS_FORMAT, "players": games.rules.players}
    metadata = {_HEADER_KEY: json.dumps(header), _ATTRS_KEY: json.dumps(header | BOARD_GRAPH)}
    return pa.concat_tables(tables).replace_schema_metadata(metadata)


def _labels(
    settings: RowSettings, games: Games, first: int, episodes: Episodes
) -> tuple[dict[str, np.ndarray], Positions]:
    """The columns that need the whole game, for the positions that are kept; and those."""
    (boards, board_of, states), players = episodes.positions, games.rules.players
    scores = settings.leaf.scores(episodes.positions)
    targets = lambda_returns(episodes, chances_of(scores), settings.lam)
    bits = [
        np.random.PCG64(int(seed)).random_raw(count)
        for seed, count in zip(games.seed[episodes.chosen], np.diff(episodes.start), strict=True)
    ]
    kept = np.flatnonzero((np.concatenate(bits) >> 11) / 2**53 < settings.keep)
    index, winner = episodes.chosen[board_of[kept]], episodes.winner[board_of[kept]]
    columns = {
        "game": np.repeat(first + index, players),
        "seed": np.repeat(games.seed[index], players),
        "won": (winner[:, None] == np.arange(players)).ravel(),
        "target": targets[kept].astype(np.float32).ravel(),
        LEAF_SCORE: (scores[kept] / UNIT).astype(np.float32).ravel(),
    }
    return columns, Positions(boards, board_of[kept], states[kept])


def _by_name(names: tuple[str, ...] | list[str], rows: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(names, np.ascontiguousarray(rows.astype(np.int16, copy=False).T), strict=True))
