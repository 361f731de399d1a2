"""The `match` stage: one of our players against the bots of an outside engine."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field
from rich.console import Console

from ntuple.arena.seeds import MAX_SEEDS, evaluation_seeds, format_seeds, parse_seeds
from ntuple.configs.schema import Seeds, Whole, parse
from ntuple.engines.interface import Engine
from ntuple.engines.kinds import find_engine
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.game.state import NOBODY
from ntuple.players.interface import Player
from ntuple.stages.framework.arms import Arms, armed
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.player_source import PlayerKeys
from ntuple.stages.framework.session import Session
from ntuple.statistics.intervals import Interval, wilson_interval
from ntuple.store.active import ActiveRun

GAMES_FILE = "games.parquet"
_GAME_FOLDER = "games"
_TOLERATED_CRASHES = 3  # beyond these, a match stops if most of its games crash
_COUNTS = ("decisions", "restricted", "fallbacks", "mismatches")  # summed over the games
_RIVALS = {2: "one", 3: "two", 4: "three"}


class MatchConfig(PlayerKeys, extra="allow"):
    """Any other key is an engine's own."""

    opponent: str
    seeds: Seeds
    arm: Arms
    rules: Rules = Rules()  # the first release stored none
    # A stored config has this in its `seeds`.
    games: Annotated[Whole, Field(ge=1, le=MAX_SEEDS)] | None = Field(None, exclude=True)

    def chosen_seeds(self) -> range:
        seeds = parse_seeds(self.seeds)
        return evaluation_seeds(range(seeds[0], seeds[0] + (self.games or len(seeds))))


@dataclass(frozen=True)
class MatchResult(StageResult):
    player: str
    opponent: str
    host: str  # the engine's name
    host_version: str
    seeds: str
    games: int
    wins: int
    win_rate: Interval
    capped: int  # these and the crashed games count as not won
    crashed: int
    decisions: int
    restricted: int  # decisions in which the host lacked an action that our rules allow
    fallbacks: int  # decisions in which the player named no action that the host has
    games_file: Path
    players: int = MAX_SEATS
    mismatches: int | None = None  # turn ends at which our state differed from the host's
    catanatron: str | None = None  # `host_version`, where that is the host

    def games_frame(self) -> pd.DataFrame:
        """One row for each game."""
        return pd.read_parquet(self.games_file)


def match(config: MatchConfig, session: Session) -> MatchResult:
    seeds, rules = config.chosen_seeds(), config.rules
    engine = find_engine(config.opponent, rules, config.model_extra or {})
    version = engine.version()
    source = config.find_player(session.store)
    player = armed(source.player, config.arm)
    player.check_rules(rules)
    pinned = config.model_copy(update={**source.as_keys(), "seeds": format_seeds(seeds)})
    name = f"match {source.label} vs {config.opponent}"

    def work(active: ActiveRun) -> dict[str, Any]:
        if not isinstance(session.executor, ThreadExecutor):
            session.progress.say("A match does not use Ray: it plays on this machine.")
        games = _play(engine, player, seeds, active, session, name)
        names = {"player": source.label, "opponent": config.opponent, "seeds": pinned.seeds}
        return {**names, "players": rules.players, engine.name: version, **_record(games, active)}

    contents = {engine.name: version, "player": player.identity()}
    plan = Plan("match", name, pinned, source.as_input("leaf"), contents)
    run, reused = run_stage(session, plan, work)
    games_file = session.store.artifacts(run).path(GAMES_FILE)
    located = {"run": run.id, "stage": run.stage, "reused": reused, "games_file": games_file}
    stored = session.store.result(run)
    host = {"host": engine.name, "host_version": stored[engine.name]}
    return parse(MatchResult, {**stored, **host, **located})


def _play(
    engine: Engine, player: Player, seeds: range, active: ActiveRun, session: Session, label: str
) -> pd.DataFrame:
    """Play and store the games that the run lacks. Returns them all."""
    artifacts = active.artifacts
    if artifacts.intact(GAMES_FILE):
        return pd.read_parquet(artifacts.path(GAMES_FILE))
    files = {seed: f"{_GAME_FOLDER}/{seed}.json" for seed in seeds}
    games = {
        seed: json.loads(artifacts.read_text(file))
        for seed, file in files.items()
        if artifacts.intact(file)
    }
    crashed = [seed for seed, game in games.items() if game["error"]]
    missing = [seed for seed in seeds if seed not in games]
    with (
        session.progress.task(label, len(seeds), "games", len(games)) as advance,
        closing(engine.play(player, missing, session.executor.workers)) as played,
    ):
        for game in played:
            games[game.seed] = asdict(game)
            if game.error:
                session.progress.say(f"Seed {game.seed} crashed: {game.error.splitlines()[-1]}")
                crashed.append(game.seed)
                most = len(crashed) > max(_TOLERATED_CRASHES, len(games) / 2)
                if most or len(crashed) == len(seeds):
                    # The fault lies outside these games, so `resume` is to play them again.
                    artifacts.remove([files[seed] for seed in crashed[:-1]])
                    raise RuntimeError(f"Most games crash. The last:\n{game.error}")
            artifacts.write_text(files[game.seed], json.dumps(games[game.seed]))
            advance(1)
    frame = pd.DataFrame([games[seed] for seed in seeds])
    with artifacts.writing(GAMES_FILE) as draft:
        frame.to_parquet(draft, index=False)
    return frame


def _record(games: pd.DataFrame, active: ActiveRun) -> dict[str, Any]:
    """Log the figures of the result, and return them."""
    active.artifacts.remove(active.artifacts.names(_GAME_FOLDER))
    crashed = games["error"] != ""
    counts = {
        "games": len(games),
        "wins": int(games["won"].sum()),
        "capped": int(((games["winner"] == NOBODY) & ~crashed).sum()),
        "crashed": int(crashed.sum()),
        **{key: int(games[key].sum()) for key in _COUNTS},
    }
    rate = wilson_interval(counts["wins"], counts["games"])
    active.log_metrics({**counts, "cpu_seconds": games["cpu_seconds"].sum()})
    active.log_metrics(
        {"win_rate": rate.mean, "win_rate_low": rate.low, "win_rate_high": rate.high}
    )
    return {**counts, "win_rate": asdict(rate)}


def _show(result: MatchResult, console: Console) -> None:
    rate = result.win_rate
    console.print(
        f"{result.player} won {result.wins:,} of {result.games:,} games against "
        f"{_RIVALS[result.players]} {result.opponent}: {rate.mean:.1%} "
        f"({rate.low:.1%} to {rate.high:.1%}); {1 / result.players:.0%} is even."
    )
    if result.capped or result.crashed:
        console.print(f"Counted as not won: {result.capped} capped, {result.crashed} crashed.")
    console.print(
        f"Of {result.decisions:,} decisions, {result.restricted:,} lacked a legal action in "
        f"{result.host} and {result.fallbacks:,} needed a fallback."
    )
    if result.mismatches is not None:
        console.print(f"Our state differed from the host's at {result.mismatches:,} turn ends.")
    console.print(f"Run: {result.run}\nGames: {result.games_file}")


COMMAND = Command(MatchConfig, match, _show)
