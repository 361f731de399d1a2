"""The table of a review, with a row for each choice of each decision, and what it adds up to."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ntuple.analysis.departures.situations import SPLITS
from ntuple.analysis.review.decisions import KINDS
from ntuple.statistics.clusters import mean_total
from ntuple.statistics.intervals import Interval

GROUPS = {"kind": KINDS, "stage": SPLITS["stage"]}
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("decision", "game", "turn", "move", "seat"), pa.int64()),
        **dict.fromkeys(("player", "kind", "stage"), pa.string()),
        "option": pa.int64(),
        "choice": pa.string(),
        **dict.fromkeys(("played", "preferred"), pa.bool_()),
        **dict.fromkeys(("search_value", "rollout_value", "gain", "gain_error"), pa.float64()),
        "rollouts": pa.int64(),
        **dict.fromkeys(("actions", "position"), pa.string()),
    }
)


def table_of(rows: Sequence[dict[str, Any]]) -> pa.Table:
    """Of one game, in the order of play. `numbered` then counts the decisions."""
    return pa.Table.from_pylist(sorted(rows, key=lambda row: row["move"]), SCHEMA)


def numbered(tables: Sequence[pa.Table]) -> pa.Table:
    table = pa.concat_tables(tables)
    numbers = np.cumsum(table["played"].to_numpy(), dtype=np.int64) - 1
    return table.set_column(SCHEMA.get_field_index("decision"), "decision", pa.array(numbers))


def loss_of(decisions: pd.DataFrame, seat_games: int) -> Interval:
    """From a row for each decision, with the `gain` that was missed there and its `gain_error`."""
    totals = decisions.groupby(["game", "seat"])["gain"].sum().to_numpy()
    return mean_total(totals, seat_games, float((decisions["gain_error"] ** 2).sum()))


def losses_by(decisions: pd.DataFrame, by: str, seat_games: int) -> list[dict[str, Any]]:
    """They add up to the whole loss."""
    groups = ((name, decisions[decisions[by] == name]) for name in GROUPS[by])
    return [
        {
            by: name,
            "decisions": len(group),
            "changed": int((~group["played"]).sum()),
            "loss": asdict(loss_of(group, seat_games)),
        }
        for name, group in groups
    ]
