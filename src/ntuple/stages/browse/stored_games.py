"""The games that a run or a file holds, by number, for the viewer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import pandas as pd

from ntuple.arena.hindsight import Hindsight
from ntuple.arena.seeds import parse_seeds
from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.game.records import Games
from ntuple.game.rules import Rules
from ntuple.game.transcripts import read_transcript
from ntuple.report.viewer.entries import seat_names
from ntuple.report.viewer.packs import ShownGame
from ntuple.sources.inputs import stored_config
from ntuple.sources.leaves import file_named
from ntuple.stages.evaluation import match, stored
from ntuple.stages.learning import selfplay
from ntuple.store.record import Run
from ntuple.store.store import Store
from ntuple.store.tables import GAMES_TABLE
from ntuple.table.course import course_of
from ntuple.table.saved import Record

PERSON = "the person"  # at the table of `play`
_Reader = Callable[[int], tuple[str, ShownGame]]


@dataclass(frozen=True)
class StoredGames:
    name: str  # for people; a page is sent to others, so it names no folder
    rules: Rules
    count: int
    game: _Reader  # by number: what to add to its title, and the game
    note: str = ""
    run: str | None = None
    leaf: str | None = None  # the reference of the one that played

    @property
    def stem(self) -> str:
        """For the name of a page about them."""
        return self.run[:8] if self.run else Path(self.name).stem


def check_number(number: int, games: int) -> None:
    if not 0 <= number < games:
        raise UserError(f"game is {number}; the data has games 0 to {games - 1}.")


def find_games(store: Store, data: str) -> StoredGames:
    if file := games_file(store, data):
        games = Games.read(file)
        return StoredGames(file.name, games.rules, len(games), lambda n: _unnamed(games, n))
    run = store.finished(data)
    if run.stage not in _BY_STAGE:
        raise UserError(
            f"Run {run.id} is a `{run.stage}` run, which stores no games. "
            f"Name one of these: {', '.join(_BY_STAGE)}."
        )
    config = stored_config(store, run)
    rules = parse(Rules, config["rules"])
    count, game, note = _BY_STAGE[run.stage](store, run, rules)
    leaf = config["control_leaf" if run.stage == "evaluate" else "leaf"]
    return StoredGames(run.name, rules, count, game, note, run.id, leaf)


def games_file(store: Store, data: str) -> Path | None:
    """None if `data` names a run."""
    file = file_named(store, data)
    if file is None:
        return Path(data) if data.endswith(".parquet") else None
    if GAMES_TABLE.describes(file):
        raise UserError(
            f"{file} is an evaluation's table of results, which holds no moves. "
            "Give the evaluation's run to `ntuple view` as data=."
        )
    return file


def stored_game(store: Store, run: Run, number: int) -> tuple[Games, int]:
    """The shard that holds a game of a selfplay run, and the game's place in it."""
    artifacts, (shard, index) = store.artifacts(run), divmod(number, selfplay.SHARD_GAMES)
    return Games.read(artifacts.path(artifacts.names(selfplay.SHARD_FOLDER)[shard])), index


def _unnamed(games: Games, index: int) -> tuple[str, ShownGame]:
    return "", ShownGame(Hindsight.of(games, index), [""] * games.rules.players)


def _of_selfplay(store: Store, run: Run, rules: Rules) -> tuple[int, _Reader, str]:
    def game(number: int) -> tuple[str, ShownGame]:
        return _unnamed(*stored_game(store, run, number))

    return store.result(run)["games"], game, ""


def _of_evaluation(store: Store, run: Run, rules: Rules) -> tuple[int, _Reader, str]:
    artifacts, seats = store.artifacts(run), rules.players
    read = lru_cache(1)(lambda name: Games.read(artifacts.path(name)))
    others = store.config(run)["lineup"]["others"]

    def game(number: int) -> tuple[str, ShownGame]:
        block, index = divmod(number, stored.BLOCK_SEEDS * seats)
        games, rotation = read(stored.baseline_file(block)), index % seats
        shown = ShownGame(Hindsight.of(games, index), seat_names(None, rotation, others, seats))
        return f", seed {games.seed[index]}, rotation {rotation}", shown

    note = "These are the baseline games, without the arm. ntuple explain shows the arm's."
    return len(parse_seeds(store.result(run)["seeds"])) * seats, game, note


def _of_match(store: Store, run: Run, rules: Rules) -> tuple[int, _Reader, str]:
    result, games = store.result(run), pd.read_parquet(store.artifacts(run).path(match.GAMES_FILE))
    rows = [row for row in games.to_dict("records") if row.get("transcript")]
    if not rows:
        raise UserError(f"Run {run.id} stored no moves. Play the match again, with reuse=false.")

    def game(number: int) -> tuple[str, ShownGame]:
        row, players = rows[number], [result["opponent"]] * rules.players
        players[row["seat"]] = result["player"]
        board, moves, states, guessed = read_transcript(row["transcript"])
        witness = row["seat"] if guessed else None
        return f", seed {row['seed']}", ShownGame(Hindsight(board, moves, states), players, witness)

    lost = len(games) - len(rows)
    return len(rows), game, f"Games left out, since they have no moves: {lost}." if lost else ""


def record_of(store: Store, run: Run) -> Record:
    """Of a `play` run."""
    return parse(Record, store.config(run)["record"])


def _of_play(store: Store, run: Run, rules: Rules) -> tuple[int, _Reader, str]:
    record, bot = record_of(store, run), store.result(run)["player"]
    players = [PERSON if seat == record.seat else bot for seat in range(rules.players)]
    turns = ", ".join(dict.fromkeys(str(each.turn) for each in record.taken_back))
    note = f"Moves were taken back in these turns: {turns}." if turns else ""
    return 1, lambda _: ("", ShownGame(course_of(record), players)), note


_BY_STAGE = {
    "selfplay": _of_selfplay,
    "match": _of_match,
    "evaluate": _of_evaluation,
    "play": _of_play,
}
