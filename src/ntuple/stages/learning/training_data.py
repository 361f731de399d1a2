"""The stored games that a training reads, one shard at a time."""

from collections.abc import Sequence

import numpy as np

from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.stages.learning.selfplay import SHARD_FOLDER
from ntuple.store.record import Run
from ntuple.store.store import Store

# Games that differ in these are won differently. They may differ in the rest, such as trading.
_SHARED_RULES = ("players", "points_to_win")


class TrainingData(Sequence[Games]):
    def __init__(self, store: Store, references: Sequence[str]) -> None:
        self.runs = [run for reference in references for run in _games_of(store, reference)]
        for index, run in enumerate(self.runs):
            if run.stage != "selfplay":
                raise UserError(
                    f"Run {run.id} is a `{run.stage}` run. data= takes selfplay runs, "
                    "and improve runs for the games of their rounds."
                )
            if run.id in (earlier.id for earlier in self.runs[:index]):
                raise UserError(f"data= names run {run.id} twice. For more passes, add steps.")
        rules = [parse(Rules, store.config(run)["rules"], "rules") for run in self.runs]
        for key in _SHARED_RULES:
            if len(values := {getattr(each, key) for each in rules}) > 1:
                raise UserError(f"The data runs differ in {key}: {sorted(values)}. Use one kind.")
        self.rules = rules[-1]
        self._shards = [
            (artifacts, name)
            for artifacts in map(store.artifacts, self.runs)
            for name in artifacts.names(SHARD_FOLDER)
        ]

    def __len__(self) -> int:
        return len(self._shards)

    def shuffled(self, seed: int, pass_number: int) -> list[tuple[int, int]]:
        """The shards in the order of one pass, each with a seed for the order within it."""
        # Raw bits, because NumPy keeps them the same from version to version, unlike a shuffle.
        keys = np.random.PCG64([seed, pass_number]).random_raw(len(self))
        return [(int(shard), int(keys[shard]) >> 2) for shard in np.argsort(keys, kind="stable")]

    def __getitem__(self, index: int) -> Games:  # type: ignore[override]
        artifacts, name = self._shards[index]
        return Games.read(artifacts.path(name))


def _games_of(store: Store, reference: str) -> list[Run]:
    run = store.finished(reference)
    if run.stage != "improve":
        return [run]
    if not (played := [each for done in store.result(run)["rounds"] for each in done["data"]]):
        raise UserError(f"Run {run.id} finished no round, so it has no games for data=.")
    return [store.finished(each) for each in played]
