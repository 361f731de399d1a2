"""Parquet tables that carry the version of their format."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ntuple.errors import UserError


@dataclass(frozen=True)
class TableFormat:
    key: str  # of the version, in the file's metadata
    version: int

    def write(self, table: pd.DataFrame | pa.Table, path: Path) -> None:
        if isinstance(table, pd.DataFrame):
            table = pa.Table.from_pandas(table, preserve_index=False)
        versioned = table.replace_schema_metadata({self.key: str(self.version)})
        pq.write_table(versioned, path, compression="zstd")

    def describes(self, path: Path) -> bool:
        with suppress(pa.ArrowException, OSError):
            return self.key.encode() in (pq.read_schema(path).metadata or {})
        return False

    def read(self, path: Path) -> pd.DataFrame:
        return self.read_arrow(path).to_pandas()

    def read_arrow(self, path: Path) -> pa.Table:
        with pq.ParquetFile(path) as file:
            table = file.read()
        if int(table.schema.metadata[self.key.encode()]) > self.version:
            raise UserError(f"{path} was written by a newer version of ntuple. Upgrade to read it.")
        return table


GAMES_TABLE = TableFormat("ntuple.games_table", 1)  # a row for each game of an evaluation
DEPARTURES = TableFormat("ntuple.departures", 1)
REVIEW = TableFormat("ntuple.review", 1)  # its table of decisions, and their endings
