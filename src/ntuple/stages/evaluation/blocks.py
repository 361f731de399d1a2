"""Playing an evaluation's seeds in blocks, each stored as it ends, with its baseline games."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice

import pandas as pd

from ntuple.arena.pairs import Batch, play_batch
from ntuple.arena.seeds import evaluation_seeds, parse_seeds, split
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.stages.evaluation.comparison import BASELINE_SETUP, Comparison
from ntuple.stages.evaluation.games_table import read_games_table, write_games_table
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version, version_of
from ntuple.store.artifacts import Artifacts
from ntuple.store.store import Store

BLOCK_SEEDS = 32  # stored together, so a stop loses no more than these
BLOCK_FOLDER = "cohorts"
_BATCHES_A_WORKER = 8


def baseline_file(index: int) -> str:
    return f"baseline/{index:05d}.parquet"


class BorrowedGames:
    """The baseline games of a finished evaluation, which save another from playing them."""

    def __init__(self, store: Store, reference: str, comparison: Comparison) -> None:
        self.run = store.finished(reference)
        refusal = f"Run {self.run.id} cannot lend its baseline games"
        if self.run.stage != "evaluate":
            raise UserError(f"{refusal}: it is a `{self.run.stage}` run. Name an evaluate run.")
        result = store.result(self.run)
        differing = [key for key in BASELINE_SETUP if result["setup"][key] != comparison.setup[key]]
        if self.run.versions.get(Version.PLAY) != version_of(Version.PLAY):
            differing.append("play version")
        if differing:
            raise UserError(f"{refusal}: it has another {differing[0]}. Leave out baseline=.")
        self._seeds = evaluation_seeds(parse_seeds(result["seeds"]))
        self._artifacts = store.artifacts(self.run)

    def games(self, seeds: range) -> Games | None:
        """Those of a block, if the run has them all."""
        if seeds[0] not in self._seeds or seeds[-1] not in self._seeds:
            return None
        first, last = (self._seeds.index(seeds[end]) // BLOCK_SEEDS for end in (0, -1))
        names = [baseline_file(index) for index in range(first, last + 1)]
        return _of_seeds(Games.concat([Games.read(self._artifacts.path(n)) for n in names]), seeds)


class Blocks:
    def __init__(
        self,
        comparison: Comparison,
        seeds: range,
        borrowed: BorrowedGames | None,
        artifacts: Artifacts,
    ) -> None:
        self._comparison, self._seeds = comparison, evaluation_seeds(seeds)
        self._borrowed, self._artifacts = borrowed, artifacts
        self.played_seeds, self.cpu_seconds = 0, 0.0  # by this process

    def tables(self, session: Session) -> Generator[pd.DataFrame, None, None]:
        """Every block in order: read if the run already has it, else played and stored."""
        artifacts, pairing = self._artifacts, self._comparison.pairing
        seeds, size = self._seeds, _batch_seeds(len(self._seeds), session.executor.workers)
        blocks = split(seeds, BLOCK_SEEDS)
        missing = {
            index: block
            for index, block in enumerate(blocks)
            if not (artifacts.intact(_table_file(index)) and artifacts.intact(baseline_file(index)))
        }
        batches = (batch for block in missing.values() for batch in self._batches(block, size))
        done, label = len(seeds) - sum(map(len, missing.values())), self._comparison.label
        with (
            closing(session.executor.map(play_batch, pairing, batches)) as played,
            session.progress.task(f"evaluate {label}", len(seeds), "seeds", done) as advance,
        ):
            for index, block in enumerate(blocks):
                if index in missing:
                    parts = []
                    for part in islice(played, len(split(block, size))):
                        parts.append(part)
                        advance(part.games["seed"].nunique())
                    with artifacts.writing(baseline_file(index)) as draft:
                        Games.concat([part.baseline for part in parts]).write(draft)
                    table = pd.concat([part.games for part in parts])
                    write_games_table(artifacts, _table_file(index), table)
                    self.played_seeds += len(block)
                    self.cpu_seconds += sum(part.cpu_seconds for part in parts)
                yield read_games_table(artifacts.path(_table_file(index)))

    def first_baselines(self, seeds: int) -> list[Games]:
        """The stored baseline games of the first few seeds, a batch for each seed."""
        games = Games.read(self._artifacts.path(baseline_file(0)))
        first = self._seeds[: min(seeds, BLOCK_SEEDS)]
        return [_of_seeds(games, seed) for seed in split(first, 1)]

    def _batches(self, block: range, size: int) -> Iterator[Batch]:
        lent = self._borrowed.games(block) if self._borrowed else None
        for seeds in split(block, size):
            yield Batch(seeds, lent and _of_seeds(lent, seeds))


def _table_file(index: int) -> str:
    return f"{BLOCK_FOLDER}/{index:05d}.parquet"


def _batch_seeds(seeds: int, workers: int) -> int:
    """Each batch seats its players anew, so it is long unless that would leave workers idle."""
    return next((size for size in (8, 4) if seeds >= size * _BATCHES_A_WORKER * workers), 2)


def _of_seeds(games: Games, seeds: range) -> Games:
    return games.take(((games.seed >= seeds.start) & (games.seed < seeds.stop)).nonzero()[0])
