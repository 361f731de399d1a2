"""Play training games, and store them in shards."""

import hashlib
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from rich.console import Console

from ntuple.arena.play import play_games
from ntuple.arena.seeds import TRAINING_STREAMS, split, training_seeds
from ntuple.configs.schema import Reference, Share, parse
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder
from ntuple.players.interface import Player
from ntuple.sources.inputs import stored_config
from ntuple.sources.leaves import find_leaf
from ntuple.sources.players import PlayerKeys, PlayerSource, search_settings
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.job import Block, Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.store.record import Run
from ntuple.store.store import Store

SHARD_FOLDER = "games"
SHARD_GAMES = 2000
MAX_GAMES = 100_000_000
# Games in a batch, by search depth (0: builders), for about a tenth of a second of work.
BATCH_GAMES = {0: 250, 1: 20, 2: 2}
BUILDERS = ("fast", "eta")
_SEATING_GAMES = 10  # in a row that seat the same players of a pool, and so are played together
_TRIED_BATCHES = 8  # that are played again, to tell whether other code plays alike

GameCount = Annotated[int, Field(ge=1, le=MAX_GAMES)]


class SelfplayConfig(PlayerKeys):
    games: GameCount
    seed: Annotated[int, Field(ge=0, lt=TRAINING_STREAMS)]
    rules: Rules
    pool: list[Reference]
    pool_share: Share


@dataclass(frozen=True)
class SelfplayResult(StageResult):
    games: int
    sha256: str  # of the games, not of their file layout
    capped: int  # games that reached the turn cap
    mean_turns: float


@dataclass(frozen=True)
class _Table:
    rules: Rules
    players: tuple[Player, ...]
    pool: tuple[Player, ...]
    pool_share: float

    def seated(self, seating: int) -> list[Player]:
        """From raw bits, which NumPy keeps from version to version."""
        players = list(self.players)
        kept, *draws = np.random.PCG64(seating).random_raw(1 + len(players)).tolist()
        for seat, bits in enumerate(draws):
            if seat != kept % len(players) and bits < self.pool_share * 2**64:
                players[seat] = self.pool[bits % len(self.pool)]
        return players

    def batches(self, seeds: range) -> list[range]:
        return split(seeds, BATCH_GAMES[min(self.players[0].depth, max(BATCH_GAMES))])


def selfplay_of(player: PlayerSource | None, **keys: Any) -> SelfplayConfig:
    """With that player in every seat, or else the two builders in alternate seats."""
    usual = {key: shipped_config(".", "selfplay")[key] for key in ("pool", "pool_share")}
    who = player.as_keys() if player else {"leaf": None, "depth": None}
    return SelfplayConfig(**usual | who | keys)


def selfplay(config: SelfplayConfig, session: Session, name: str = "") -> SelfplayResult:
    table, pinned, label = _find_players(config, session.store)

    def work(job: Job) -> dict[str, Any]:
        def store_shard(name: str, parts: list[Games]) -> None:
            with job.artifacts.writing(name) as draft:
                Games.concat(parts).write(draft)

        shards = shards_of(training_seeds(config.seed, config.games)).items()
        blocks = [Block((n,), table.batches(seeds), partial(store_shard, n)) for n, seeds in shards]
        digest, games, capped, turns = hashlib.sha256(), 0, 0, 0
        for block in job.in_blocks(blocks, _play, table, "games"):
            shard = Games.read(job.artifacts.path(*block.files))
            shard.update_digest(digest)
            games += len(shard)
            capped += int((shard.winner < 0).sum())
            turns += int(shard.turns.sum())
            job.run.log_metrics(
                {"mean_turns": turns / games, "capped_share": capped / games}, games
            )
        job.run.log_metrics({"games": games}, games)
        sha256 = digest.hexdigest()
        return {"games": games, "sha256": sha256, "capped": capped, "mean_turns": turns / games}

    plan = Plan("selfplay", name or f"selfplay of {label}", pinned, plays_alike=plays_alike)
    return run_stage(session, plan, work).result(SelfplayResult)


def plays_alike(session: Session, run: Run) -> bool:
    artifacts = session.store.artifacts(run)
    first = next(filter(artifacts.intact, artifacts.names(SHARD_FOLDER)), None)
    if first is None:
        return True
    config = parse(SelfplayConfig, stored_config(session.store, run))
    table, stored = _find_players(config, session.store)[0], Games.read(artifacts.path(first))
    batches = table.batches(range(stored.seed[0], stored.seed[-1] + 1))[:_TRIED_BATCHES]
    again = Games.concat(list(session.executor.map(_play, table, batches)))
    return np.array_equal(again.moves, stored.take(range(len(again))).moves)


def shards_of(seeds: range) -> dict[str, range]:
    parts = enumerate(split(seeds, SHARD_GAMES))
    return {f"{SHARD_FOLDER}/{index:05d}.parquet": part for index, part in parts}


def _find_players(config: SelfplayConfig, store: Store) -> tuple[_Table, SelfplayConfig, str]:
    """Also the config that the run stores, and what to call its players."""
    search_settings(config.search, config.depth)  # the builders ignore them, but not a mistake
    rules = config.rules
    source = config.find_player(store, rules) if config.player or config.leaf else None
    players = [source.player if source else Builder(BUILDERS[s % 2]) for s in range(rules.players)]
    pool = [_pool_player(store, name, source, rules) for name in config.pool]
    table = _Table(rules, tuple(players), tuple(player for _, player in pool), config.pool_share)
    same = {key: getattr(config, key) for key in ("games", "seed", "rules", "pool_share")}
    pinned = selfplay_of(source, **same, pool=[reference for reference, _ in pool])
    return table, pinned, source.label if source else "the builders"


def _pool_player(
    store: Store, name: str, source: PlayerSource | None, rules: Rules
) -> tuple[str, Player]:
    if name in BUILDERS:
        return name, Builder(name)
    if not (source and source.leaf):
        raise UserError(
            f"The leaf {name} in pool= would play with the player's search, and this player "
            "has none. Give leaf=, or name only the builders eta and fast."
        )
    leaf = find_leaf(store, name, rules)
    return leaf.reference, source.changed(leaf).player


def _play(table: _Table, seeds: range) -> Games:
    if not table.pool:
        return play_games(table.rules, table.players, seeds)
    alike = groupby(seeds, lambda seed: seed // _SEATING_GAMES)
    return Games.concat(
        [play_games(table.rules, table.seated(seating), [*part]) for seating, part in alike]
    )


def _show(result: SelfplayResult, console: Console) -> None:
    console.print(
        f"{result.games:,} games of {result.mean_turns:.1f} turns on average; "
        f"{result.capped:,} reached the turn cap."
    )
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")


COMMAND = Command(SelfplayConfig, selfplay, _show)
