"""The games that an evaluation has stored, and whether today's code still plays them."""

import numpy as np
import pandas as pd

from ntuple.arena.pairs import Batch, play_batch
from ntuple.arena.seeds import evaluation_seeds, parse_seeds, split
from ntuple.configs.migration import refuse_removed
from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.sources.inputs import stored_config
from ntuple.stages.evaluation.comparison import BASELINE_SETUP, Comparison, EvaluateConfig
from ntuple.stages.framework.lifecycle import stage_digest
from ntuple.stages.framework.session import Session
from ntuple.store.record import Run
from ntuple.store.store import Store
from ntuple.store.tables import GAMES_TABLE

BLOCK_SEEDS = 32  # stored together, so a stop loses no more than these
GAMES_FILE = "games.parquet"
BLOCK_FOLDER = "cohorts"  # the parts of that table, until the run ends


def table_file(block: int) -> str:
    return f"{BLOCK_FOLDER}/{block:05d}.parquet"


def baseline_file(block: int) -> str:
    return f"baseline/{block:05d}.parquet"


def of_seeds(games: Games, seeds: range) -> Games:
    return games.take(((games.seed >= seeds.start) & (games.seed < seeds.stop)).nonzero()[0])


def stored_comparison(store: Store, run: Run, **changes: object) -> Comparison:
    refuse_removed(store.config(run))
    return Comparison(parse(EvaluateConfig, stored_config(store, run) | changes), store)


def games_alike(session: Session, run: Run) -> bool:
    """Whether the run's first block, played again by its own players, gives the same rows."""
    artifacts = session.store.artifacts(run)
    name = next(filter(artifacts.intact, (GAMES_FILE, *artifacts.names(BLOCK_FOLDER))), None)
    if name is None:
        return True
    pairing = stored_comparison(session.store, run).pairing
    stored = GAMES_TABLE.read(artifacts.path(name))
    stored = stored[stored["seed"] < stored["seed"].min() + BLOCK_SEEDS]
    batches = map(Batch, split(range(stored["seed"].min(), stored["seed"].max() + 1), 4))
    again = pd.concat([each.games for each in session.executor.map(play_batch, pairing, batches)])
    columns = list(stored.columns.intersection(again.columns).drop("half"))
    return np.allclose(stored[columns], again[columns], rtol=0, atol=1e-9)


def todays_setup(session: Session, run: Run) -> dict[str, str]:
    """Of a finished evaluation. Refuses one whose games today's code would not play."""
    if run.engine == stage_digest("evaluate"):
        return dict(session.store.result(run)["setup"])
    if not games_alike(session, run):
        raise UserError("Today's code plays or measures its games otherwise.")
    return stored_comparison(session.store, run).setup  # another release's checksums may differ


class BorrowedGames:
    """The baseline games of a finished evaluation, which save another from playing them."""

    def __init__(self, session: Session, reference: str, comparison: Comparison) -> None:
        store = session.store
        self.run = store.finished(reference)
        refusal = f"Run {self.run.id} cannot lend its baseline games"
        if self.run.stage != "evaluate":
            raise UserError(f"{refusal}: it is a `{self.run.stage}` run. Name an evaluate run.")
        if not all(each.pure for each in comparison.pairing.seated(None, 0)):
            raise UserError(f"{refusal}: a bot in them is not pure. Leave out baseline=.")
        try:
            setup = todays_setup(session, self.run)
        except UserError as error:
            raise UserError(f"{refusal}. {error} Leave out baseline=.") from error
        for key in BASELINE_SETUP:
            if setup[key] != comparison.setup[key]:
                raise UserError(f"{refusal}: it has another {key}. Leave out baseline=.")
        self._seeds = evaluation_seeds(parse_seeds(store.result(self.run)["seeds"]))
        self._artifacts = store.artifacts(self.run)

    def games(self, seeds: range) -> Games | None:
        """Those of a block, if the run has them all."""
        if seeds[0] not in self._seeds or seeds[-1] not in self._seeds:
            return None
        first, last = (self._seeds.index(seeds[end]) // BLOCK_SEEDS for end in (0, -1))
        names = [baseline_file(index) for index in range(first, last + 1)]
        return of_seeds(Games.concat([Games.read(self._artifacts.path(n)) for n in names]), seeds)
