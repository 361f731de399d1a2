"""Play training games, and store them in shards."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any

from pydantic import Field
from rich.console import Console

from ntuple.arena.play import play_games
from ntuple.arena.seeds import TRAINING_STREAMS, split, training_seeds
from ntuple.configs.schema import Whole
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.players.builders import Builder
from ntuple.players.interface import Player
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.player_source import PlayerKeys, PlayerSource
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version
from ntuple.store.active import ActiveRun

SHARD_FOLDER = "games"
SHARD_GAMES = 2000
MAX_GAMES = 100_000_000
# Games in a batch, by search depth (0: builders), for about a tenth of a second of work.
BATCH_GAMES = {0: 250, 1: 20, 2: 2}

GameCount = Annotated[Whole, Field(ge=1, le=MAX_GAMES)]


class SelfplayConfig(PlayerKeys):
    games: GameCount
    seed: Annotated[Whole, Field(ge=0, lt=TRAINING_STREAMS)]
    rules: Rules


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


def selfplay(config: SelfplayConfig, session: Session) -> SelfplayResult:
    player = config.find_player(session.store) if config.player or config.leaf else None
    return run_selfplay(player, config.rules, config.games, config.seed, session)


def run_selfplay(
    source: PlayerSource | None,
    rules: Rules,
    games: int,
    seed: int,
    session: Session,
    name: str = "",
) -> SelfplayResult:
    """With that player in every seat, or else the two builders in alternate seats."""
    seats = range(rules.players)
    players = [
        source.player if source else Builder("eta" if seat % 2 else "fast") for seat in seats
    ]
    players[0].check_rules(rules)
    keys = source.as_keys() if source else {"leaf": None, "depth": None}
    plan = Plan(
        "selfplay",
        name or f"selfplay of {source.label if source else 'the builders'}",
        SelfplayConfig(**keys, games=games, seed=seed, rules=rules),
        source.as_input("leaf") if source else {},
        {"player": players[0].identity()},
        versions=(Version.PLAY,),
    )
    table, seeds = _Table(rules, tuple(players)), training_seeds(seed, games)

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
    return play_games(table.rules, table.players, seeds)


def _show(result: SelfplayResult, console: Console) -> None:
    console.print(
        f"{result.games:,} games of {result.mean_turns:.1f} turns on average; "
        f"{result.capped:,} reached the turn cap."
    )
    console.print(f"sha256  {result.sha256}\nrun     {result.run}")


COMMAND = Command(SelfplayConfig, selfplay, _show)
