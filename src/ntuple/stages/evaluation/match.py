"""The `match` stage: one of our players against the bots of an outside engine."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field

from ntuple.arena.seeds import MAX_SEEDS, evaluation_seeds, format_seeds, parse_seeds
from ntuple.configs.schema import Seeds, parse
from ntuple.defaults import shipped_config
from ntuple.engines.interface import Engine
from ntuple.engines.kinds import engine_kind
from ntuple.errors import UserError
from ntuple.executors.threads import ThreadExecutor
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.game.state import NOBODY
from ntuple.players.interface import Player
from ntuple.report.match import show_match
from ntuple.sources.arms import Arms, armed
from ntuple.sources.players import PlayerKeys
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.statistics.intervals import Interval, wilson_interval
from ntuple.store.active import ActiveRun

GAMES_FILE = "games.parquet"
_GAME_FOLDER = "games"
_TOLERATED_CRASHES = 3  # beyond these, a match stops if most of its games crash
# These are summed over the games.
_COUNTS = ("decisions", "restricted", "fallbacks", "mismatches", "illegal_moves", "forced_turns")
_OFFERS = ("offers", "counter_offers", "bot_offers")


class MatchConfig(PlayerKeys, extra="allow"):
    """Any other key is an engine's own."""

    opponent: str
    seeds: Seeds
    arm: Arms
    rules: Rules
    # A stored config has this in its `seeds`.
    games: Annotated[int, Field(ge=1, le=MAX_SEEDS)] | None = Field(None, exclude=True)

    def chosen_seeds(self) -> range:
        seeds = parse_seeds(self.seeds)
        return evaluation_seeds(range(seeds[0], seeds[0] + (self.games or len(seeds))))

    def engine(self) -> Engine:
        kind, given = engine_kind(self.opponent), self.model_extra or {}
        own, usual = {field.name for field in fields(kind.keys)}, shipped_config(".", "match")
        for key in given.keys() - own:
            if key not in usual or given[key] != usual[key]:
                raise UserError(f"The key {key} has no effect with opponent={self.opponent}.")
        options: Any = parse(kind.keys, {key: given[key] for key in given.keys() & own})
        engine = kind(self.opponent, self.rules, asdict(options))
        engine.check_rules()
        return engine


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
    illegal_moves: int = 0  # of the bots, which the host refused
    forced_turns: int = 0  # that the host ended for a stalled bot
    disturbed_games: int = 0  # with either of those
    # Over all games. None where the run did not count them.
    offers: int | None = None
    counter_offers: int | None = None
    bot_offers: int | None = None

    def games_frame(self) -> pd.DataFrame:
        """One row for each game."""
        return pd.read_parquet(self.games_file)


def match(config: MatchConfig, session: Session) -> MatchResult:
    seeds, rules = config.chosen_seeds(), config.rules
    engine = config.engine()
    version = engine.version()
    source = config.find_player(session.store, rules)
    player = armed(source.player, config.arm)
    asked: dict[str, Any] = {"opponent": config.opponent, "arm": config.arm, "rules": rules}
    pinned = MatchConfig(
        **asked, **source.as_keys(), **engine.pinned_options(), seeds=format_seeds(seeds)
    )
    name = f"match {source.label} vs {config.opponent}"

    def work(job: Job) -> dict[str, Any]:
        if not isinstance(session.executor, ThreadExecutor):
            session.progress.say("A match does not use Ray: it plays on this machine.")
        figures = _record(_play(engine, player, seeds, job), job.run)
        names = {"player": source.label, "opponent": config.opponent, "seeds": pinned.seeds}
        return {**names, "players": rules.players, engine.name: version, **figures}

    contents, scratch = {engine.name: version}, (_GAME_FOLDER,)
    plan = Plan("match", name, pinned, contents=contents, scratch=scratch, repeats=engine.repeats)
    done = run_stage(session, plan, work)
    host = {"host": engine.name, "host_version": done.stored[engine.name]}
    return done.result(MatchResult, **host, games_file=done.path(GAMES_FILE))


def _play(engine: Engine, player: Player, seeds: range, job: Job) -> pd.DataFrame:
    """Play and store the games that the run lacks, in whatever order they end. Returns them all."""
    artifacts, session = job.artifacts, job.session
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
        session.progress.task(job.name, len(seeds), "games", len(games)) as advance,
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
    crashed = games["error"] != ""
    counts = {
        "games": len(games),
        "wins": int(games["won"].sum()),
        "capped": int(((games["winner"] == NOBODY) & ~crashed).sum()),
        "crashed": int(crashed.sum()),
        **{key: int(games[key].sum()) for key in (*_COUNTS, *_OFFERS)},
        "disturbed_games": int((games["illegal_moves"] + games["forced_turns"] > 0).sum()),
    }
    rate = wilson_interval(counts["wins"], counts["games"])
    active.log_metrics({**counts, "cpu_seconds": games["cpu_seconds"].sum()})
    active.log_metrics(
        {"win_rate": rate.mean, "win_rate_low": rate.low, "win_rate_high": rate.high}
    )
    return {**counts, "win_rate": asdict(rate)}


COMMAND = Command(MatchConfig, match, from_json(show_match))
