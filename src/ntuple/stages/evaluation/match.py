"""The `match` stage: one of our players against three of Catanatron's bots."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from ntuple.arena.seeds import format_seeds, parse_seeds
from ntuple.configs.schema import Config, Depth, Reference, Seeds, parse
from ntuple.engines.catanatron import engine
from ntuple.engines.catanatron.games import MatchGame, play_game
from ntuple.engines.catanatron.workers import Crash, play_seeds
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.stages.framework.arms import Arms, armed_search, search_settings
from ntuple.stages.framework.leaf_source import find_leaf
from ntuple.stages.framework.lifecycle import Plan, StageResult, run_stage
from ntuple.stages.framework.session import Session
from ntuple.statistics.intervals import Interval, wilson_interval
from ntuple.store.active import ActiveRun

GAMES_FILE = "games.parquet"
_GAME_FOLDER = "games"
_TOLERATED_CRASHES = 3  # beyond these, a match stops if most of its games crash


class MatchConfig(Config):
    opponent: str
    seeds: Seeds
    player: Literal["search", "fast", "eta", "random"]
    leaf: Reference
    depth: Depth
    arm: Arms
    search: dict[str, Any]


@dataclass(frozen=True)
class MatchResult(StageResult):
    player: str
    opponent: str
    catanatron: str  # a digest of its source
    seeds: str
    games: int
    wins: int
    win_rate: Interval
    capped: int  # these and the crashed games count as not won
    crashed: int
    decisions: int
    restricted: int  # decisions in which Catanatron lacked an action that our rules allow
    fallbacks: int  # decisions in which the player named no action that Catanatron has
    games_file: Path

    def games_frame(self) -> pd.DataFrame:
        """One row for each game."""
        return pd.read_parquet(self.games_file)


def match(config: MatchConfig, session: Session) -> MatchResult:
    seeds = parse_seeds(config.seeds)
    engine.bot_class(config.opponent)
    pinned, inputs = {"seeds": format_seeds(seeds)}, {}
    contents = {"catanatron": engine.source_digest()}
    player: Player
    if config.player == "search":
        source = find_leaf(session.store, config.leaf)
        source.leaf.check_rules(Rules())
        player = armed_search(config.arm, source.leaf, search_settings(config.search, config.depth))
        label = f"{source.label} at depth {config.depth}"
        pinned["leaf"], contents["leaf"] = source.reference, source.leaf.sha256
        inputs = source.as_input("leaf")
    else:
        player = RandomPlayer() if config.player == "random" else Builder(config.player)
        label = config.player
    name = f"match {label} vs {config.opponent}"

    def work(active: ActiveRun) -> dict[str, Any]:
        games = _play(partial(play_game, player, config.opponent), seeds, active, session, name)
        names = {"player": label, "opponent": config.opponent, "seeds": pinned["seeds"]}
        return {**names, "catanatron": contents["catanatron"], **_record(games, active)}

    plan = Plan("match", name, config.model_copy(update=pinned), inputs, contents)
    run, reused = run_stage(session, plan, work)
    games_file = session.store.artifacts(run).path(GAMES_FILE)
    located = {"run": run.id, "stage": run.stage, "reused": reused, "games_file": games_file}
    return parse(MatchResult, {**session.store.result(run), **located})


def _play(
    play: Callable[[int], MatchGame], seeds: range, active: ActiveRun, session: Session, label: str
) -> pd.DataFrame:
    """Play and store the games that the run lacks. Returns them all."""
    artifacts = active.artifacts
    if artifacts.intact(GAMES_FILE):
        return pd.read_parquet(artifacts.path(GAMES_FILE))
    files = {seed: f"{_GAME_FOLDER}/{seed}.json" for seed in seeds}
    games = {
        seed: MatchGame(**json.loads(artifacts.read_text(file)))
        for seed, file in files.items()
        if artifacts.intact(file)
    }
    crashes: dict[int, str] = {}
    with session.progress.task(label, len(seeds), "games", len(games)) as advance:
        # The second round is for crashes that chance caused, such as a lack of memory.
        for _ in range(2):
            missing = [seed for seed in seeds if seed not in games]
            with closing(play_seeds(play, missing, session.executor.workers)) as played:
                for seed, game in played:
                    if isinstance(game, Crash):
                        crashes[seed] = game.reason
                        session.progress.say(f"Seed {seed} crashed: {game.reason.splitlines()[-1]}")
                        if len(crashes) > max(_TOLERATED_CRASHES, len(games)):
                            raise RuntimeError(f"Most games crash. The last:\n{game.reason}")
                    else:
                        games[seed] = game
                        artifacts.write_text(files[seed], json.dumps(asdict(game)))
                        advance(1)
    if not games:
        raise RuntimeError(f"Every game crashed. The first:\n{crashes[seeds[0]]}")
    rows = [games.get(seed) or MatchGame(seed, error=crashes[seed]) for seed in seeds]
    frame = pd.DataFrame(map(asdict, rows))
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
        **{key: int(games[key].sum()) for key in ("decisions", "restricted", "fallbacks")},
    }
    rate = wilson_interval(counts["wins"], counts["games"])
    active.log_metrics({**counts, "cpu_seconds": games["cpu_seconds"].sum()})
    active.log_metrics(
        {"win_rate": rate.mean, "win_rate_low": rate.low, "win_rate_high": rate.high}
    )
    return {**counts, "win_rate": asdict(rate)}
