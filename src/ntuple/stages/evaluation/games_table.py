"""Parquet files with one row for each game of an evaluation."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ntuple.errors import UserError
from ntuple.store.artifacts import Artifacts

GAMES_TABLE_FORMAT = 1
_FORMAT_KEY = b"ntuple.games_table"


def write_games_table(artifacts: Artifacts, name: str, games: pd.DataFrame) -> None:
    table = pa.Table.from_pandas(games, preserve_index=False)
    table = table.replace_schema_metadata({_FORMAT_KEY: str(GAMES_TABLE_FORMAT)})
    with artifacts.writing(name) as draft:
        pq.write_table(table, draft, compression="zstd")


def read_games_table(path: Path) -> pd.DataFrame:
    with pq.ParquetFile(path) as file:
        table = file.read()
    if int(table.schema.metadata[_FORMAT_KEY]) > GAMES_TABLE_FORMAT:
        raise UserError(f"{path} was written by a newer version of ntuple. Upgrade to read it.")
    return table.to_pandas()
