"""Write a stored game as an event log."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field
from rich.console import Console

from ntuple.belief.export import game_events
from ntuple.belief.log import format_event
from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.stages.browse.stored_games import check_number, games_file, record_of, stored_game
from ntuple.stages.framework.command import Command
from ntuple.stages.framework.outputs import free_path, write_file
from ntuple.stages.framework.session import Session
from ntuple.store.store import Store
from ntuple.table.events import record_events

Index = Annotated[int, Field(ge=0)]


class GameLogConfig(Config):
    data: Reference
    game: Index
    seat: Index | None
    out: Reference | None
    overwrite: bool


@dataclass(frozen=True)
class GameLog:
    seed: int
    events: int
    path: Path | None
    lines: list[str]  # the log itself, unless it was written to `path`


def game_log(config: GameLogConfig, session: Session) -> GameLog:
    path = None
    if config.out not in (None, "-"):
        path = free_path(Path(config.out).expanduser(), config.overwrite)
    store = session.store
    run = None if games_file(store, config.data) else store.finished(config.data)
    if run and run.stage == "play":
        check_number(config.game, 1)
        record = record_of(store, run)
        seed, players = record.seed, record.rules.players
        events = record_events(record, config.seat)
    else:
        games, index = find_game(store, config.data, config.game)
        seed, players = int(games.seed[index]), games.rules.players
        events = game_events(games, index, config.seat)
    if config.seat is not None and config.seat >= players:
        raise UserError(f"seat is {config.seat}; this game has seats 0 to {players - 1}.")
    lines = [format_event(event) for event in events]
    if path:
        write_file(path, "\n".join([*lines, ""]).encode())
    return GameLog(seed, len(lines), path, [] if path else lines)


def find_game(store: Store, data: str, number: int) -> tuple[Games, int]:
    """The batch that holds a game, and the game's place in it."""
    if file := games_file(store, data):
        games = Games.read(file)
        check_number(number, len(games))
        return games, number
    run = store.finished(data)
    if run.stage not in ("selfplay", "play"):
        raise UserError(f"Run {run.id} is a `{run.stage}` run. data= takes a selfplay or play run.")
    if run.stage == "play" and record_of(store, run).position:
        raise UserError(f"The game of run {run.id} began at a position. `ntuple view` opens it.")
    check_number(number, store.result(run)["games"])
    return stored_game(store, run, number)


def _show(log: GameLog, console: Console) -> None:
    written = f"Wrote {log.events:,} events of the game with seed {log.seed} to {log.path}"
    console.out(written if log.path else "\n".join(log.lines))


COMMAND = Command(GameLogConfig, game_log, _show)
