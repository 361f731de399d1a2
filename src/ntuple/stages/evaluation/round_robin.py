"""A ladder's games: a duel of every two entrants, in blocks that any later ladder can borrow."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, filterfalse, groupby

import numpy as np
import pandas as pd

from ntuple.arena.duels import play_duel
from ntuple.arena.seeds import split
from ntuple.game.rules import Rules
from ntuple.players.interface import Player
from ntuple.stages.framework.job import Block, Job
from ntuple.stages.framework.lifecycle import stage_digest
from ntuple.statistics.standings import Pair
from ntuple.store.artifacts import DamagedArtifact
from ntuple.store.record import Status

BLOCK_SEEDS = 128  # stored together, so a stop loses no more than these
_BATCH_SEEDS = 4
_FOLDER = "duels-1"  # numbered by the format of its files, and the seatings of their games
_WINNERS = ["winner_0", "winner_1"]  # the winning seat under each seating


@dataclass(frozen=True)
class RoundRobin:
    """Keep `players` sorted by identity, so that a duel is the same in every ladder."""

    rules: Rules
    players: Sequence[Player]
    seeds: range

    def play(self, job: Job) -> dict[Pair, np.ndarray]:
        """Each duel's winning seats, by seed and seating. It plays only what no ladder has."""

        def block(pair: Pair, name: str, seeds: range) -> Block:
            def store(parts: list[np.ndarray]) -> None:
                table = pd.DataFrame(np.concatenate(parts), pd.Index(seeds, name="seed"), _WINNERS)
                with job.artifacts.writing(name) as draft:
                    table.to_parquet(draft, index=True)

            parts = split(seeds, _BATCH_SEEDS)
            return Block((name,), parts, store, lambda: [(pair, part) for part in parts])

        pairs = combinations(range(len(self.players)), 2)
        files = {pair: dict(self._blocks(pair)) for pair in pairs}
        blocks = [block(pair, *each) for pair in files for each in files[pair].items()]
        # A bot's identity does not cover all that it may read.
        ours = [pair for pair in files if all(self.players[each].compiled for each in pair)]
        _borrow(job, {name for pair in ours for name in files[pair]}, len(blocks))
        stored = {
            name: pd.read_parquet(job.artifacts.path(name))
            for each in job.in_blocks(blocks, _winners, self, "seeds")
            for name in each.files
        }
        return {pair: np.concatenate([stored[name] for name in files[pair]]) for pair in files}

    def _blocks(self, pair: Pair) -> Iterator[tuple[str, range]]:
        """A block's name stands for all that decides its games."""
        identities = [self.players[each].identity() for each in pair]
        duel = hashlib.sha256(repr((identities, self.rules, stage_digest("ladder"))).encode())
        # Cut at fixed seeds, so that ranges that overlap share their blocks.
        for _, group in groupby(self.seeds, lambda seed: seed // BLOCK_SEEDS):
            seeds = list(group)
            name = f"{_FOLDER}/{duel.hexdigest()[:32]}-{seeds[0]}-{seeds[-1]}.parquet"
            yield name, range(seeds[0], seeds[-1] + 1)


def _winners(robin: RoundRobin, batch: tuple[Pair, range]) -> np.ndarray:
    pair, seeds = batch
    return play_duel(robin.rules, [robin.players[each] for each in pair], seeds).winners


def _borrow(job: Job, names: set[str], blocks: int) -> None:
    """Copy each of these blocks that the run lacks, if a finished ladder has it intact."""
    wanted = set(filterfalse(job.artifacts.intact, names))
    for run in job.store.of_stage("ladder") if job.session.reuse else []:
        if wanted and run.status is Status.FINISHED:
            with suppress(DamagedArtifact):
                lent = job.store.artifacts(run)
                for name in filter(lent.intact, sorted(wanted)):
                    job.artifacts.write_bytes(name, lent.path(name).read_bytes())
                    job.run.add_input(run.id, "games")
                    wanted.remove(name)
    if wanted != names:
        job.session.progress.say(f"ladder: reusing {len(names - wanted)} of {blocks} blocks")
