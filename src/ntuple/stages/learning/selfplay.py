"""Play training games, and store them in shards."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, islice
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
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.player_source import (
    PlayerFile,
    PlayerKeys,
    PlayerSource,
    search_settings,
)
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run
from ntuple.store.store import Store

SHARD_FOLDER = "games"
SHARD_GAMES = 2000
MAX_GAMES = 100_000_000
# Games in a batch, by search depth (0: builders), for about a tenth of a second of work.
BATCH_GAMES = {0: 250, 1: 20, 2: 2}
BUILDERS = ("fast", "eta")
_SEATING_GAMES = 10  # in a row that seat the same players of a pool, and so are played together
_DEFAULTS = shipped_config(".", "selfplay")

GameCount = Annotated[int, Field(ge=1, le=MAX_GAMES)]


class SelfplayConfig(PlayerKeys):
    games: GameCount
    seed: Annotated[int, Field(ge=0, lt=TRAINING_STREAMS)]
    rules: Rules
    pool: list[Reference] = _DEFAULTS["pool"]
    pool_share: Share = _DEFAULTS["pool_share"]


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


def selfplay(config: SelfplayConfig, session: Session) -> SelfplayResult:
    search_settings(config.search, config.depth)  # the builders ignore them, but not a mistake
    chosen = config.player or config.leaf
    player = config.find_player(session.store, config.rules) if chosen else None
    return run_selfplay(
        player, config.rules, config.games, config.seed, session, "", config.pool, config.pool_share
    )


def run_selfplay(
    source: PlayerSource | None,
    rules: Rules,
    games: int,
    seed: int,
    session: Session,
    name: str = "",
    pool: Sequence[str] = (),
    pool_share: float = _DEFAULTS["pool_share"],
) -> SelfplayResult:
    """With that player in every seat, or else the two builders in alternate seats."""
    seats = range(rules.players)
    players = [source.player if source else Builder(BUILDERS[seat % 2]) for seat in seats]
    others = [_pool_player(session.store, each, source, rules) for each in pool]
    table = _Table(rules, tuple(players), tuple(each.player for each in others), pool_share)
    for player in (players[0], *table.pool):
        player.check_rules(rules)
    keys: dict[str, Any] = source.as_keys() if source else {"leaf": None, "depth": None}
    keys |= {"pool": [each.reference or each.name for each in others], "pool_share": pool_share}
    inputs = {run: role for each in others for run, role in each.as_input("pool").items()}
    plan = Plan(
        "selfplay",
        name or f"selfplay of {source.label if source else 'the builders'}",
        SelfplayConfig(**keys, games=games, seed=seed, rules=rules),
        inputs | (source.as_input("leaf") if source else {}),
        {"player": " ".join(player.identity() for player in (players[0], *table.pool))},
        versions=(Version.PLAY,),
    )
    seeds = training_seeds(seed, games)

    def work(active: ActiveRun) -> dict[str, Any]:
        started = time.monotonic()
        digest, games, capped, turns = hashlib.sha256(), 0, 0, 0
        for shard in _shards(seeds, table, active, session, plan.name):
            shard.update_digest(digest)
            games += len(shard)
            capped += int((shard.winner < 0).sum())
            turns += int(shard.turns.sum())
            active.log_metrics({"mean_turns": turns / games, "capped_share": capped / games}, games)
        active.log_metrics({"games": games, "seconds": time.monotonic() - started}, games)
        sha256 = digest.hexdigest()
        return {"games": games, "sha256": sha256, "capped": capped, "mean_turns": turns / games}

    run, reused = run_stage(session, plan, work)
    return SelfplayResult(run.id, run.stage, reused, **session.store.result(run))


def stored_game(store: Store, run: Run, number: int) -> tuple[Games, int]:
    """The shard that holds a game of a selfplay run, and the game's place in it."""
    artifacts, (shard, index) = store.artifacts(run), divmod(number, SHARD_GAMES)
    return Games.read(artifacts.path(artifacts.names(SHARD_FOLDER)[shard])), index


def _pool_player(
    store: Store, name: str, source: PlayerSource | None, rules: Rules
) -> PlayerSource:
    if name in BUILDERS:
        return PlayerSource.of(parse(PlayerFile, shipped_config("player", name)), None, None, {})
    if not (source and source.leaf):
        raise UserError(
            f"The leaf {name} in pool= would play with the player's search, and this player "
            "has none. Give leaf=, or name only the builders eta and fast."
        )
    return source.changed(find_leaf(store, name, rules))


def _shards(
    all_seeds: range, table: _Table, active: ActiveRun, session: Session, label: str
) -> Iterator[Games]:
    """Every shard in order: read if the run already has it, else played and stored."""
    artifacts = active.artifacts
    shards = {
        f"{SHARD_FOLDER}/{index:05d}.parquet": seeds
        for index, seeds in enumerate(split(all_seeds, SHARD_GAMES))
    }
    missing = {name: seeds for name, seeds in shards.items() if not artifacts.intact(name)}
    size = BATCH_GAMES[min(table.players[0].depth, max(BATCH_GAMES))]
    batches = (batch for seeds in missing.values() for batch in split(seeds, size))
    done = len(all_seeds) - sum(map(len, missing.values()))
    with (
        closing(session.executor.map(_play, table, batches)) as played,
        session.progress.task(label, len(all_seeds), "games", done) as advance,
    ):
        for name, seeds in shards.items():
            if name not in missing:
                yield Games.read(artifacts.path(name))
                continue
            parts = []
            for part in islice(played, len(split(seeds, size))):
                parts.append(part)
                advance(len(part))
            shard = Games.concat(parts)
            with artifacts.writing(name) as draft:
                shard.write(draft)
            yield shard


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
