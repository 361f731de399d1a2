"""The Parquet file with a row for each departure, and its splits."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ntuple.analysis.departures.situations import SPLITS
from ntuple.statistics.splits import summarise
from ntuple.store.tables import DEPARTURES

_WHOLE, _TEXT, _REAL = pa.int64(), pa.string(), pa.float64()
_OF_EACH_SIDE = {
    "move": _TEXT,
    "value": _REAL,
    "value_by_arm": _REAL,
    "won": pa.bool_(),
    "winner": _WHOLE,
    "turns": _WHOLE,
}
_SCHEMA = pa.schema(
    {
        "seed": _WHOLE,
        "half": _TEXT,
        **dict.fromkeys(("rotation", "turn", "shared_moves", "seat", "arm_seat"), _WHOLE),
        **dict.fromkeys(SPLITS, _TEXT),
        **{f"{s}_{name}": kind for name, kind in _OF_EACH_SIDE.items() for s in ("arm", "control")},
        "gain": _REAL,
        "position": _TEXT,
    },
)


def write_departures(rows: Sequence[dict[str, Any]], path: Path) -> None:
    DEPARTURES.write(pa.Table.from_pylist(rows, _SCHEMA), path)


def splits_of(departures: pd.DataFrame, games: pd.DataFrame) -> list[dict[str, Any]]:
    """`games` is the evaluation's table. A group without departures is left out."""
    seeds = games["seed"].nunique()
    return [
        {"by": by, "group": name, **asdict(summarise(group, seeds, len(games)))}
        for by, names in SPLITS.items()
        for name in names
        if len(group := departures[departures[by] == name])
    ]
