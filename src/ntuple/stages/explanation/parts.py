"""Finding departures a block of seeds at a time, each stored as it ends."""

import json
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pandas as pd

from ntuple.game.records import Games
from ntuple.stages.evaluation.blocks import baseline_file
from ntuple.stages.explanation.finding import ChangedGames, Inquiry, find_departures
from ntuple.stages.framework.session import Session
from ntuple.store.artifacts import Artifacts

PART_FOLDER = "parts"


def found_in_parts(
    inquiry: Inquiry, changed: pd.DataFrame, evaluation: Artifacts, own: Artifacts, session: Session
) -> Iterator[list[Any]]:
    """Each block's rows and entries: read if the run already has them, else found and stored.

    `changed` has the changed games of the evaluation's table, each with its `block`.
    """
    blocks: dict[Any, Any] = dict(list(changed.groupby("block")))
    missing = {block: games for block, games in blocks.items() if not own.intact(_file(block))}
    batches = (
        ChangedGames(games.to_dict("records"), Games.read(evaluation.path(baseline_file(block))))
        for block, games in missing.items()
    )
    done = len(changed) - sum(map(len, missing.values()))
    with (
        closing(session.executor.map(find_departures, inquiry, batches)) as found,
        session.progress.task("explain", len(changed), "departures", done) as advance,
    ):
        for block, games in blocks.items():
            if block in missing:
                own.write_text(_file(block), json.dumps(next(found)))
                advance(len(games))
            yield json.loads(own.read_text(_file(block)))


def _file(block: int) -> str:
    return f"{PART_FOLDER}/{block:05d}.json"
