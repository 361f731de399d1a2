"""The table that all of a server's requests share, and the loop in which the bots move."""

import hashlib
import json
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn, Protocol

from ntuple.analysis.position import position_of
from ntuple.analysis.setting_up import set_up
from ntuple.errors import UserError
from ntuple.game.named_actions import Action
from ntuple.game.rules import Rules
from ntuple.players.interface import Player
from ntuple.table.advice import Adviser
from ntuple.table.saved import Record, Saved, Shelf, taking
from ntuple.table.seen import Json, seen_game
from ntuple.table.sitting import Sitting

_SHOWN_EVERY = 0.25  # seconds, while the bots go on
_NOT_STORED = "The game could not be stored and reviewed"
_QUICK_REPLY = (
    0.03  # seconds that the answer to a move waits, so that quick bots cost no second drawing
)


class OutOfDate(UserError):
    pass


class House(Protocol):
    """What the command provides."""

    offers: int
    rollouts: int

    def bot(self, rules: Rules) -> tuple[Player, str]:
        """With its name for people."""

    def adviser(self, rules: Rules) -> Adviser: ...

    def say(self, message: str) -> None:
        """In the terminal."""

    def seed_of(self, number: int) -> int: ...

    def first_record(self, number: int) -> Record:
        """Of the new game with this number."""

    def store(self, record: Record) -> str:
        """Returns the run of a finished game."""

    def review(self, run: str, rules: Rules) -> Json: ...


class Room:
    """A bot thinks, and a hint is worked out, outside the lock. So no request waits for either."""

    def __init__(self, house: House, shelf: Shelf) -> None:
        self._house, self._shelf, self._changed = house, shelf, threading.Condition()
        self._trouble: str | None = None  # that stopped the bots, until the person tries again
        self._closing: set[int] = set()  # the games that have gone to the store, or are on the way
        self._revision, self._view, self._shown_at = "", b"", 0.0
        self._store_lock = threading.Lock()
        self._elsewhere = dict(enumerate(shelf.unfinished_elsewhere().items()))
        if self._elsewhere:
            house.say(
                f"Unfinished games of other commands or earlier bots: {len(self._elsewhere)}."
                " To go on with one, choose it under Resume on the page."
            )
        with self._changed:
            for saved in shelf.games.values():
                if saved.over:
                    self._close(saved)
            self._seat(shelf.latest or Saved(number=0, record=house.first_record(0)))

    def view(self, known: str = "", patience: float = 0) -> bytes:
        """As JSON. It waits so many seconds for a revision other than the `known` one."""
        with self._changed:
            self._changed.wait_for(lambda: self._revision != known, patience)
            return self._view

    def move(self, stamp: str, actions: Sequence[Action], declining: bool) -> None:
        with self._at(stamp) as sitting:
            sitting.choose(actions, declining)
            self._trouble, self._shown_at, before = None, time.monotonic(), self._revision
            if self._bots_are_due():
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._revision != before, _QUICK_REPLY)
            if self._revision == before:
                self._show()

    def take_back(self, stamp: str) -> None:
        with self._at(stamp) as sitting:
            self._sitting, self._trouble = sitting.without_last_decision(), None
            self._show()

    def retry(self) -> None:
        with self._changed:
            self._seat(self._shelf.games[self._sitting.number])

    def new_game(self, position: object = None, seat: int = 0) -> None:
        """The game on the table is set aside."""
        with self._changed:
            number = max(self._shelf.games) + 1
            if position is None:
                record = self._house.first_record(number)
            else:
                record = record_at(position, seat, self._house.seed_of(number))
            self._seat(Saved(number=number, record=record))

    def go_back_to(self, number: int) -> None:
        with self._changed:
            if number not in self._shelf.games:
                raise UserError(f"There is no game {number}.")
            self._seat(self._shelf.games[number])

    def take_over(self, number: int) -> None:
        """Another command's game goes on here, against this one's bots."""
        with self._changed:
            if number not in self._elsewhere:
                raise UserError(f"There is no game {number}.")
            with taking(self._elsewhere[number][0]) as record:
                self._seat(Saved(number=max(self._shelf.games) + 1, record=record))
            del self._elsewhere[number]
            self._publish()

    def hint(self, stamp: str, rolled: bool) -> Json:
        with self._at(stamp) as sitting:
            if not sitting.waits:
                raise UserError("It is not your move.")
            sitting.hints += not rolled
            record = sitting.saved().record
        return self._house.adviser(record.rules).hint(record, rolled * self._house.rollouts)

    def advise(self, position: Json, rolled: bool) -> Json:
        """On a position of the person's own making, whose given hands are no secret."""
        record, seats = record_at(position, None, 0), position["seats"]
        known = [seat for seat, own in enumerate(seats) if own.get("cards") is None]
        if record.seat not in known:
            raise UserError(f"Advice needs the hand of seat {record.seat}, which acts next.")
        if len(known) < len(seats) and not position.get("bank"):
            # The bank is then one more hand that is only counted, and the deal tells nothing.
            record = record_at(position, None, 0, {"face_down_discards": True})
        adviser = self._house.adviser(record.rules)
        return adviser.hint(record, rolled * self._house.rollouts, known)

    def run_bots(self) -> NoReturn:
        while True:
            with self._changed:
                self._changed.wait_for(self._bots_are_due)
                sitting = self._sitting
            with self._reporting(sitting.number, "A bot has failed"):
                action = sitting.unasked_action()
                with self._changed:
                    if sitting is self._sitting:
                        sitting.make(action)
                        is_late = time.monotonic() - self._shown_at > _SHOWN_EVERY
                        if is_late or not self._bots_are_due():
                            self._show()

    def _bots_are_due(self) -> bool:
        return not (self._trouble or self._sitting.game.over or self._sitting.waits)

    @contextmanager
    def _at(self, stamp: str) -> Iterator[Sitting]:
        with self._changed:
            if stamp != self._sitting.stamp:
                raise OutOfDate("The game has moved on since this page showed it.")
            yield self._sitting

    @contextmanager
    def _reporting(self, number: int, what: str) -> Iterator[None]:
        """It stops only this game. The page is not told the cause, which may show a bot's cards."""
        try:
            yield
        except (UserError, OSError) as error:
            self._house.say(str(error))
            with self._changed:
                if number == self._sitting.number:
                    self._trouble = f"{what}. The terminal says why."
                    self._show()

    def _seat(self, saved: Saved) -> None:
        bot, label = self._house.bot(saved.record.rules)
        sitting = Sitting(saved, bot, self._house.offers)
        self._shelf.keep(saved)
        self._sitting, self._label, self._trouble = sitting, label, None
        self._show()

    def _show(self) -> None:
        """Nothing is shown that a crash would take back."""
        sitting = self._sitting
        kept = self._shelf.games[sitting.number]
        saved = kept if kept.over else sitting.saved()
        try:
            self._shelf.keep(saved)
        except OSError as error:
            self._sitting = Sitting(kept, sitting.bot, self._house.offers)
            self._trouble = f"The game cannot be saved: {error.strerror}."
        else:
            if saved.over:
                self._close(saved)
        self._publish()

    def _publish(self) -> None:
        sitting, games = self._sitting, self._shelf.games
        saved, waits = games[sitting.number], sitting.waits
        view = {
            **seen_game(sitting.game, sitting.seat, waits),
            "stamp": sitting.stamp,
            "number": sitting.number,
            "seat": sitting.seat,
            "bot": self._label,
            "log": sitting.log.moves,
            "read": sitting.log.read,
            "canTakeBack": bool(sitting.decisions) and not saved.over,
            "takenBack": len(sitting.taken_back),
            "setAside": [
                {"number": each.number, "turn": each.turn}
                for each in games.values()
                if each is not saved and each.record.decisions and not each.over
            ],
            "elsewhere": [
                {"number": number, "turn": each.turn, "players": each.record.rules.players}
                for number, (_, each) in self._elsewhere.items()
            ],
            "run": saved.run,
            "lessons": saved.lessons,
            "trouble": self._trouble,
        }
        text = json.dumps(view, separators=(",", ":"))
        self._revision = hashlib.sha256(text.encode()).hexdigest()[:16]
        self._view = f'{{"revision":"{self._revision}",{text[1:]}'.encode()
        self._shown_at = time.monotonic()
        self._changed.notify_all()

    def _close(self, saved: Saved) -> None:
        if saved.lessons is None and saved.number not in self._closing:
            self._closing.add(saved.number)
            threading.Thread(target=self._store_and_review, args=[saved], daemon=True).start()

    def _store_and_review(self, saved: Saved) -> None:
        try:
            with self._store_lock, self._reporting(saved.number, _NOT_STORED):
                run = saved.run or self._house.store(saved.record)
                self._note(saved.number, run=run)
                self._note(saved.number, lessons=self._house.review(run, saved.record.rules))
        finally:
            self._closing.discard(saved.number)

    def _note(self, number: int, **facts: object) -> None:
        with self._changed:
            self._shelf.keep(self._shelf.games[number].model_copy(update=facts))
            self._show()


def record_at(position: object, seat: int | None, seed: int, rules: Json | None = None) -> Record:
    """A game that begins there. With no `seat`, the person takes the one that acts next."""
    found = set_up(position, rules, seed)
    seat = int(found.state["actor"]) if seat is None else seat
    if seat >= found.rules.players:
        raise UserError(f"seat is {seat}; this game has seats 0 to {found.rules.players - 1}.")
    return Record(seat=seat, seed=seed, rules=found.rules, position=position_of(*found))
