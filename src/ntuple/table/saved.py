"""A game at the table as a file, which is written before a move is shown."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from filelock import FileLock, Timeout
from pydantic import Field

from ntuple.configs.schema import Config, parse
from ntuple.errors import UserError
from ntuple.game.rules import MAX_SEATS, Rules
from ntuple.store.atomic import remove_drafts, replacing

TABLE_FORMAT = 1
_GAME_FILES = "[0-9]*.json"
Whole = Annotated[int, Field(ge=0, lt=2**63)]
Seat = Annotated[int, Field(ge=0, lt=MAX_SEATS)]


class TakenBack(Config):
    at: Whole  # moves that stayed
    turn: Whole
    moves: tuple[Whole, ...]  # the person's, and all that followed


class Record(Config):
    """All that happened in a game. A move is the engine's code, with its outcome."""

    format: Annotated[int, Field(ge=1, le=TABLE_FORMAT)] = TABLE_FORMAT
    seat: Seat  # the person's
    seed: Whole
    rules: Rules
    position: dict[str, Any] | None = None  # where it began, with every card dealt
    moves: tuple[Whole, ...] = ()
    decisions: tuple[Whole, ...] = ()  # the moves with which the person's own choices begin
    taken_back: tuple[TakenBack, ...] = ()
    hints: Whole = 0
    taken_over: tuple[Whole, ...] = ()  # after so many moves, another command's bots went on


class Saved(Config):
    number: Whole
    record: Record
    written: Whole = 0  # counts the writes of all games on its shelf
    turn: Whole = 0
    over: bool = False
    declining: bool = False  # every offer, until the person's next turn
    run: str | None = None  # once the finished game is in the store
    lessons: dict[str, Any] | None = None  # of its review


class Shelf:
    """The games of one command. The one that was written last is on the table."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        found = sorted(map(_read, folder.glob(_GAME_FILES)), key=lambda saved: saved.written)
        self.games = {saved.number: saved for saved in found}

    @property
    def latest(self) -> Saved | None:
        return next(reversed(self.games.values()), None)

    def keep(self, saved: Saved) -> None:
        saved = saved.model_copy(update={"written": self.latest.written + 1 if self.latest else 0})
        with replacing(self._folder / f"{saved.number}.json") as draft:
            draft.write_text(saved.model_dump_json(), encoding="utf-8")
        self.games.pop(saved.number, None)
        self.games[saved.number] = saved

    def unfinished_elsewhere(self) -> dict[Path, Saved]:
        """On the store's other shelves. An upgrade that changes the bots leaves its games there."""
        found = {}
        for file in sorted(self._folder.parent.glob(f"*/{_GAME_FILES}")):
            if file.parent != self._folder:
                with suppress(UserError, OSError):  # its own command says what is wrong with it
                    found[file] = _read(file)
        return {
            file: each for file, each in found.items() if each.record.decisions and not each.run
        }


@contextmanager
def taking(file: Path) -> Iterator[Record]:
    """A game of another shelf, which lets go of it only once the block has kept it."""
    with open_shelf(file.parent):
        if not file.exists() or (saved := _read(file)).run:
            raise UserError("Another `ntuple play` has gone on with this game.")
        changes = (*saved.record.taken_over, len(saved.record.moves))
        yield saved.record.model_copy(update={"taken_over": changes})
        file.unlink()


@contextmanager
def open_shelf(folder: Path) -> Iterator[Shelf]:
    lock = FileLock(folder / "lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UserError(
            "Another `ntuple play` serves this game. Open its page, or stop it first."
        ) from None
    except OSError as error:
        raise UserError(f"Cannot keep games in {folder}: {error.strerror}.") from error
    try:
        remove_drafts(folder)
        yield Shelf(folder)
    finally:
        lock.release()


def _read(file: Path) -> Saved:
    try:
        content = json.loads(file.read_bytes())
        if content["record"]["format"] <= TABLE_FORMAT:
            return parse(Saved, content)
    except (ValueError, LookupError, TypeError, UserError) as error:
        raise UserError(f"The saved game {file} is damaged: {error} Move it away.") from error
    raise UserError(f"{file} was written by a newer version of ntuple. Upgrade to read it.")
