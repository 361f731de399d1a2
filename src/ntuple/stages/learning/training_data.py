"""The stored games that a training reads, one shard at a time."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.sources.inputs import stored_config
from ntuple.stages.learning import selfplay
from ntuple.store.artifacts import Artifacts
from ntuple.store.record import Run
from ntuple.store.store import Store


@dataclass(frozen=True)
class _Shard:
    artifacts: Artifacts
    name: str
    size: int
    kept: list[int] | None = None  # the games that no earlier shard holds; None is all

    def read(self) -> Games:
        games = Games.read(self.artifacts.path(self.name))
        return games if self.kept is None else games.take(self.kept)


class TrainingData(Sequence[Games]):
    """A game counts once, however many of the runs hold it."""

    def __init__(self, store: Store, references: Sequence[str]) -> None:
        named = [store.finished(each) for each in references]
        if twice := [run for run, times in Counter(run.id for run in named).items() if times > 1]:
            raise UserError(f"data= names {twice[0]} twice. For more passes, add steps.")
        runs = {run.id: run for each in named for run in _games_of(store, each)}
        self.runs, self.ids = list(runs.values()), list(runs)
        self.configs = {run.id: stored_config(store, run) for run in self.runs}
        rules = [parse(Rules, config["rules"], "rules") for config in self.configs.values()]
        if key := differing_rule(rules):
            values = sorted({getattr(each, key) for each in rules})
            raise UserError(f"The data runs differ in {key}: {values}. Use one kind.")
        self.rules = rules[-1]
        self.streams = {config["seed"] for config in self.configs.values()}
        # Only the shards at one place of one stream have seeds in common.
        shards, places = list[_Shard](), defaultdict(list)
        for run in self.runs:
            artifacts, config = store.artifacts(run), self.configs[run.id]
            for name, seeds in selfplay.shards_of(range(config["games"])).items():
                places[config["seed"], name].append(len(shards))
                shards.append(_Shard(artifacts, name, len(seeds)))
        for indexes in (each for each in places.values() if len(each) > 1):
            for index, shard in zip(indexes, _distinct([shards[i] for i in indexes]), strict=True):
                shards[index] = shard
        self._shards = [shard for shard in shards if shard.size]
        self.sizes = [shard.size for shard in self._shards]

    def __len__(self) -> int:
        return len(self._shards)

    def __getitem__(self, index: int) -> Games:  # type: ignore[override]
        return self._shards[index].read()

    def shuffled(self, seed: int, pass_number: int) -> list[tuple[int, int]]:
        """The shards in the order of one pass, each with a seed for the order within it."""
        # Raw bits, because NumPy keeps them the same from version to version, unlike a shuffle.
        keys = np.random.PCG64([seed, pass_number]).random_raw(len(self))
        return [(int(shard), int(keys[shard]) >> 2) for shard in np.argsort(keys, kind="stable")]


def differing_rule(rules: Sequence[Rules]) -> str | None:
    """One by which their games are won differently. The rest, such as trading, may differ."""
    keys = ("players", "points_to_win")
    return next((key for key in keys if len({getattr(each, key) for each in rules}) > 1), None)


def _distinct(shards: Sequence[_Shard]) -> Iterator[_Shard]:
    seen: set[tuple[bool, int, bytes]] = set()
    for shard in shards:
        games = shard.read()
        keys = [
            (games.rules.trading, seed, hashlib.sha256(moves.data).digest())
            for seed, moves in zip(
                games.seed, np.split(games.moves, games.offsets[1:-1]), strict=True
            )
        ]
        kept = [index for index, key in enumerate(keys) if key not in seen]
        seen.update(keys)
        yield _Shard(shard.artifacts, shard.name, len(kept), kept)


def _games_of(store: Store, run: Run) -> list[Run]:
    if run.stage == "selfplay":
        return [run]
    if run.stage != "improve":
        raise UserError(
            f"Run {run.id} is a `{run.stage}` run. data= takes selfplay runs, "
            "and improve runs for the games of their rounds."
        )
    if not (played := [each for done in store.result(run)["rounds"] for each in done["data"]]):
        raise UserError(f"Run {run.id} finished no round, so it has no games for data=.")
    return [store.finished(each) for each in played]
