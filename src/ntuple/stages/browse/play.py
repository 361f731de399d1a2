"""Serve a table at which a person plays against bots, and store each finished game."""

import hashlib
import json
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from rich.console import Console

from ntuple.analysis.position_schema import parse_position
from ntuple.belief.export import SEAT_NAMES
from ntuple.configs.schema import Reference
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.records import TILE_BYTES, Games
from ntuple.game.replay import store_tiles
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY, Phase, all_points
from ntuple.players.interface import Player
from ntuple.players.search.player import Search
from ntuple.report.review import costliest
from ntuple.sources.leaves import usual_leaf
from ntuple.sources.players import PlayerFile, PlayerKeys, PlayerSource
from ntuple.stages.evaluation.review import ReviewConfig, review
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import Checked, run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.learning.selfplay import shards_of
from ntuple.store.store import Store
from ntuple.table.advice import ROLLOUT_OFFERS, Adviser
from ntuple.table.course import course_of
from ntuple.table.room import Room, record_at
from ntuple.table.saved import Record, Seat, Whole, open_shelf
from ntuple.table.seen import Json
from ntuple.table.server import listen, serving

_FOLDER = "tables"  # of the store, for games until they are finished
_LESSONS = 8
_KEPT_RULES = 4  # for so many sets of them, the bot and the adviser stay ready
_MAX_POSITION_BYTES = 1 << 20


class PlayConfig(PlayerKeys):
    judge: PlayerFile
    rules: Rules
    port: Annotated[int, Field(ge=0, le=65535)]
    seat: Seat | None
    seed: Whole | None
    position: Reference | None
    offers: Annotated[int, Field(ge=0)]
    rollouts: Annotated[int, Field(ge=2, le=10_000)]
    record: Record | None = None  # of a finished game, as a stored config has it


@dataclass(frozen=True)
class PlayResult(StageResult):
    games: int  # always 1
    seat: int  # the person's
    seed: int
    player: str  # in the other seats
    winner: int | None
    points: list[int]  # by seat, with point cards
    turns: int
    taken_back: int  # moves
    hints: int
    sha256: str  # of the moves


def play(config: PlayConfig, session: Session) -> PlayResult:
    """Without a record it serves until it is stopped."""
    if config.record:
        return _store(config, config.record, session)
    with open_table(config, session) as (room, url):
        # The command line keeps standard output for a result, which here is the URL.
        print(url, file=sys.__stdout__ if sys.stdout is sys.stderr else sys.stdout, flush=True)
        session.progress.say("Open that page. Ctrl-C stops, and the same command goes on.")
        room.run_bots()


@contextmanager
def open_table(config: PlayConfig, session: Session) -> Iterator[tuple[Room, str]]:
    """With the URL at which it is served. No bot moves until `run_bots` is called."""
    house = _House(config, session)
    rules = house.first_record(0).rules
    adviser, folder = house.adviser(rules), session.store.backend.root / _FOLDER / house.key(rules)
    house.bot(rules)
    if session.dry_run:
        raise Checked
    with listen(config.port) as listener, open_shelf(folder) as shelf, announcing_compiles(session):
        adviser.hint(Record(seat=0, seed=0, rules=rules))  # so that the first real one is quick
        room = Room(house, shelf)
        with serving(room, listener) as url:
            yield room, url


class _House:
    def __init__(self, config: PlayConfig, session: Session) -> None:
        self._config, self._session = config, session
        self.offers, self.rollouts = config.offers, config.rollouts
        self._position = _read_position(config.position) if config.position else None
        self._bots = lru_cache(_KEPT_RULES)(partial(_find_player, config, session.store))
        self._advisers = lru_cache(_KEPT_RULES)(self._new_adviser)

    def say(self, message: str) -> None:
        self._session.progress.say(message)

    def key(self, rules: Rules) -> str:
        """Commands with the same one go on with the same games."""
        config = self._config
        keys = self._bots(rules).as_keys()
        decisive = [keys, rules, config.seat, config.seed, self._position]
        return hashlib.sha256(repr(decisive).encode()).hexdigest()[:16]

    def bot(self, rules: Rules) -> tuple[Player, str]:
        found = self._bots(rules)
        found.player.check_rules(rules)
        return found.player, found.label

    def adviser(self, rules: Rules) -> Adviser:
        return self._advisers(rules)

    def _new_adviser(self, rules: Rules) -> Adviser:
        if not isinstance(search := self._judge(rules).player, Search):
            raise UserError("The judge must search, to give hints. Choose judge=champion.")
        return Adviser(rules, search)

    def _judge(self, rules: Rules) -> PlayerSource:
        keys = PlayerKeys(player=self._config.judge, leaf=None, depth=None, default_depth=None)
        return _find_player(keys, self._session.store, rules)

    def seed_of(self, number: int) -> int:
        first = (
            (self._position or {}).get("seed") if self._config.seed is None else self._config.seed
        )
        return secrets.randbits(63) if first is None else (first + number) % 2**63

    def first_record(self, number: int) -> Record:
        config, position, seed = self._config, self._position, self.seed_of(number)
        if position and not number:
            usual = asdict(Rules())
            changes = {
                key: value for key, value in vars(config.rules).items() if value != usual[key]
            }
            return record_at(position, config.seat, seed, changes)
        if not position and (config.seat or 0) >= config.rules.players:
            last = config.rules.players - 1
            raise UserError(f"seat is {config.seat}; this game has seats 0 to {last}.")
        return Record(seat=(config.seat or 0) % config.rules.players, seed=seed, rules=config.rules)

    def store(self, record: Record) -> str:
        result = _store(self._config, record, self._session)
        self.say(_summary(result))
        return result.run

    def review(self, run: str, rules: Rules) -> Json:
        usual = shipped_config(".", "review")
        del usual["defaults"]
        own: Json = {"data": run, "leaf": self._judge(rules).reference, "rollouts": self.rollouts}
        own["search"] = {"offers": ROLLOUT_OFFERS}
        own["checks"] = max(usual["checks"] * self.rollouts // usual["rollouts"], 2)
        session = replace(self._session, labels=replace(self._session.labels, name=None))
        result = review(ReviewConfig(**usual | own), session)
        lessons = {"decisions": result.decisions, "loss": asdict(result.loss)}
        return lessons | {"costliest": costliest(result.frame(), _LESSONS)}


def _find_player(keys: PlayerKeys, store: Store, rules: Rules) -> PlayerSource:
    """Where no shipped leaf fits the rules, a player that asks for the best gets the hand leaf."""
    name = (keys.player and keys.player.leaf) or "default"
    usual = keys.leaf is None and name in ("default", "neural")
    return keys.find_player(store, rules, usual_leaf(rules, name) if usual else None)


def _read_position(name: str) -> dict[str, Any]:
    try:
        with Path(name).expanduser().open("rb") as file:
            content = file.read(_MAX_POSITION_BYTES + 1)
        if len(content) > _MAX_POSITION_BYTES:
            raise UserError(f"{name} is too large for a position.")
        position = json.loads(content)
    except OSError as error:
        raise UserError(f"Cannot read the position {name}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"The position {name} is not JSON: {error}.") from error
    seed = parse_position(position).seed
    return position | {"seed": seed} if "seed" in position else position


def _store(config: PlayConfig, record: Record, session: Session) -> PlayResult:
    course, bot = course_of(record), _find_player(config, session.store, record.rules)
    end = course.states.view(np.recarray)[-1]
    if end.phase != Phase.OVER:
        raise UserError("The record of this game ends before the game does.")

    def work(job: Job) -> dict[str, Any]:
        if record.position is None:
            tiles = np.zeros((1, TILE_BYTES), np.int8)
            store_tiles(course.board, tiles[0])
            heads = [[record.seed], [end.winner], [end.turn], [len(course.moves)]]
            seed, winner, turns, length = np.array(heads, np.int64)
            games = Games(record.rules, seed, winner, turns, tiles, length, course.moves)
            with job.artifacts.writing(*shards_of(range(1))) as draft:
                games.write(draft)
        counts = {
            "turns": int(end.turn),
            "taken_back": len(record.taken_back),
            "hints": record.hints,
        }
        job.run.log_metrics(counts | {"won": end.winner == record.seat})
        return counts | {
            "games": 1,
            "seat": record.seat,
            "seed": record.seed,
            "player": bot.label,
            "winner": None if end.winner == NOBODY else int(end.winner),
            "points": [int(all_points(end, seat)) for seat in range(record.rules.players)],
            "sha256": hashlib.sha256(course.moves.astype("<i8").tobytes()).hexdigest(),
        }

    about = {"seat": record.seat, "seed": record.seed, "rules": record.rules, "record": record}
    pinned = config.model_copy(update={**bot.as_keys(), **about, "port": 0, "position": None})
    plan = Plan("play", f"play against {bot.label}", pinned)
    return run_stage(session, plan, work).result(PlayResult)


def _summary(result: PlayResult) -> str:
    winner = "Nobody" if result.winner is None else SEAT_NAMES[result.winner].capitalize()
    who = "You" if result.winner == result.seat else winner
    return f"{who} won after {result.turns} turns. To look again: ntuple view data={result.run}"


def _show(result: PlayResult, console: Console) -> None:
    console.print(_summary(result))


COMMAND = Command(PlayConfig, play, _show)
