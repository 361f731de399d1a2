"""A ladder's games: a duel of every two entrants, in blocks that any later ladder can borrow."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import combinations, groupby, islice
from pathlib import Path

import numpy as np
import pandas as pd

from ntuple.arena.duels import play_duel
from ntuple.arena.seeds import split
from ntuple.game.rules import Rules
from ntuple.players.interface import Player
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version, version_of
from ntuple.statistics.standings import Pair
from ntuple.store.active import ActiveRun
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

    def play(self, active: ActiveRun, session: Session) -> dict[Pair, np.ndarray]:
        """Each duel's winning seats, by seed and seating. It plays only what no ladder has."""
        pairs, artifacts = list(combinations(range(len(self.players)), 2)), active.artifacts
        files = {pair: dict(self._blocks(pair)) for pair in pairs}
        missing = {
            name: (pair, block)
            for pair in pairs
            for name, block in files[pair].items()
            if not artifacts.intact(name)
        }
        for name, path, lender in _lent(session, set(missing)):
            with artifacts.writing(name) as draft:
                draft.write_bytes(path.read_bytes())
            active.add_input(lender, "games")
            del missing[name]

        total = 2 * len(pairs) * len(self.seeds)
        done = total - 2 * sum(len(block) for _, block in missing.values())
        if done:
            session.progress.say(f"ladder: reusing {done:,} of {total:,} games")
        batches = (
            (pair, seeds)
            for pair, block in missing.values()
            for seeds in split(block, _BATCH_SEEDS)
        )
        with (
            closing(session.executor.map(_winners, self, batches)) as played,
            session.progress.task("ladder", total, "games", done) as advance,
        ):
            for name, (_, block) in missing.items():
                parts = []
                for part in islice(played, len(split(block, _BATCH_SEEDS))):
                    parts.append(part)
                    advance(part.size)
                table = pd.DataFrame(np.concatenate(parts), pd.Index(block, name="seed"), _WINNERS)
                with artifacts.writing(name) as draft:
                    table.to_parquet(draft, index=True)
        return {
            pair: np.concatenate([pd.read_parquet(artifacts.path(name)) for name in files[pair]])
            for pair in pairs
        }

    def _blocks(self, pair: Pair) -> Iterator[tuple[str, range]]:
        """A block's name stands for all that decides its games."""
        identities = [self.players[each].identity() for each in pair]
        duel = hashlib.sha256(repr((identities, self.rules, version_of(Version.PLAY))).encode())
        # Cut at fixed seeds, so that ranges that overlap share their blocks.
        for _, group in groupby(self.seeds, lambda seed: seed // BLOCK_SEEDS):
            seeds = list(group)
            name = f"{_FOLDER}/{duel.hexdigest()[:32]}-{seeds[0]}-{seeds[-1]}.parquet"
            yield name, range(seeds[0], seeds[-1] + 1)


def _winners(robin: RoundRobin, batch: tuple[Pair, range]) -> np.ndarray:
    pair, seeds = batch
    return play_duel(robin.rules, [robin.players[each] for each in pair], seeds).winners


def _lent(session: Session, wanted: set[str]) -> Iterator[tuple[str, Path, str]]:
    """The name, file and run of each wanted block that a finished ladder has intact."""
    for run in session.store.of_stage("ladder") if session.reuse else []:
        if wanted and run.status is Status.FINISHED:
            with suppress(DamagedArtifact):
                artifacts = session.store.artifacts(run)
                for name in filter(artifacts.intact, sorted(wanted)):
                    wanted.remove(name)
                    yield name, artifacts.path(name), run.id
