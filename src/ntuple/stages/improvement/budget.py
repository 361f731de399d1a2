"""Fitting an improvement into its time: sizes from measured paces, and a deadline behind them."""

import json
import math
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from itertools import count

import pandas as pd

from ntuple.arena.play import play_games
from ntuple.arena.seeds import validation_seeds
from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.executors.interface import Executor
from ntuple.game.rules import Rules
from ntuple.players.interface import Player
from ntuple.report.progress import Progress
from ntuple.stages.learning.rounds import JOURNAL_FILE, OutOfTime
from ntuple.store.artifacts import Artifacts

_FILE = "budget.json"
_START_AND_EXIT_SECONDS = 10  # of the process, which its own clock does not see
_FINAL_SHARE = 0.25  # of the budget, at most
_GATE_SHARE = 0.35  # of the time left, at most, that a round sets aside
_SAFETY = 1.25  # work may take so many times what its pace foretold
_FEWEST_GAMES = 50
_PILOT_SECONDS = 0.5


@dataclass
class Paces:
    """In seconds by the clock."""

    playing: float  # a game
    training: float  # a game of the window
    testing: float  # a seed of an evaluation


def parse_budget(text: str | None) -> float:
    """In seconds."""
    if text is None:
        return math.inf
    try:
        seconds = pd.Timedelta(text).total_seconds()
    except (ValueError, OverflowError):
        seconds = 0
    if not seconds >= 1:  # pandas reads a bare number as nanoseconds
        raise UserError(f"Bad value budget={text}: give a time with its unit, like 90s, 30m or 2h.")
    return seconds


@dataclass
class _Account:
    """What a stopped run goes on from."""

    paces: Paces
    spent: float = 0.0
    sizes: dict[str, int] = field(default_factory=dict)  # of each piece of work, once chosen


class Budget:
    """Its clock runs from when it is made. Without a limit, work gets the size it wants."""

    def __init__(self, seconds: float, final_seeds: int) -> None:
        self._seconds, self._final_seeds, self.limited = seconds, final_seeds, seconds < math.inf
        self._started = self._step_started = time.monotonic()
        self._account, self._measures = _Account(Paces(0, 0, 0)), True

    def start(self, artifacts: Artifacts, first_paces: Callable[[], Paces]) -> None:
        self._artifacts = artifacts
        # A run of format 1 kept its account in the journal.
        kept = (
            json.loads(artifacts.read_text(n)) for n in (_FILE, JOURNAL_FILE) if artifacts.intact(n)
        )
        if account := next((each for each in kept if each.get("paces")), None):
            self._account = parse(_Account, account)
            self._started -= self._account.spent
        elif self.limited:
            self._account = _Account(first_paces())

    def round_games(self, number: int, wanted: int, stored: int, seeds: int, previous: int) -> int:
        """0 if too little time is left. The candidate also learns from `stored` games.

        `seeds` are the gate's, and `previous` the games of the round before, or 0.
        """
        # A round that was begun before goes faster than it would, and so tells nothing of the pace.
        self._measures = f"games {number}" not in self._account.sizes
        self._step_started = time.monotonic()
        if not self.limited:
            return wanted
        paces, left = self._account.paces, self.for_rounds()
        # The first round's paces are guesses, so it leaves room for a second.
        room = left / (_SAFETY if previous else 2)
        gate = min(paces.testing * seeds / 2, left * _GATE_SHARE, room / 2)
        fit = int((room - gate - paces.training * stored) / (paces.playing + paces.training))
        if fit < max(previous / 4, min(wanted, _FEWEST_GAMES)):
            fit = 0
        # The last round takes the time that no further one could use.
        return self._chosen(
            f"games {number}", fit if fit < wanted * (2 if previous else 1) else wanted
        )

    def gate_seeds(self, number: int, wanted: int) -> int:
        return self._seeds(f"gate {number}", wanted, self.for_rounds())

    def final_seeds(self) -> int:
        return self._seeds("final", self._final_seeds, self._left())

    def measure(self, step: str, amount: int, reused: bool) -> None:
        """After each step of a round."""
        seconds, self._step_started = time.monotonic() - self._step_started, time.monotonic()
        if self.limited:
            if self._measures and not reused:
                setattr(self._account.paces, step, seconds / amount)
            self._save()

    def for_rounds(self) -> float:
        """The seconds left, less those of the last figure."""
        final = self._account.paces.testing * self._final_seeds * _SAFETY
        return self._left() - min(final, self._seconds * _FINAL_SHARE)

    def _left(self) -> float:
        spent = time.monotonic() - self._started
        return self._seconds - min(_START_AND_EXIT_SECONDS, self._seconds / 5) - spent

    def _seeds(self, name: str, wanted: int, seconds: float) -> int:
        if not self.limited:
            return wanted
        fit = int(seconds / self._account.paces.testing / _SAFETY)
        return self._chosen(name, max(min(wanted, fit), 2))

    def _chosen(self, name: str, size: int) -> int:
        """The clock has a say only once, so that resuming finds the stages that were begun."""
        size = self._account.sizes.setdefault(name, size)
        self._save()
        return size

    def _save(self) -> None:
        self._account.spent = time.monotonic() - self._started
        self._artifacts.write_text(_FILE, json.dumps(asdict(self._account), indent=1))


class Deadline(Progress):
    """Every stage tells of each step that it makes, and so can be stopped after any."""

    def __init__(self, progress: Progress, budget: Budget) -> None:
        self._console, self._budget = progress._console, budget

    @contextmanager
    def task(
        self, label: str, total: int, unit: str, done: int = 0
    ) -> Iterator[Callable[[int], None]]:
        with super().task(label, total, unit, done) as advance:

            def advance_in_time(amount: int) -> None:
                if self._budget.for_rounds() < 0:
                    raise OutOfTime
                advance(amount)

            yield advance_in_time


def seconds_per_game(player: Player, rules: Rules, executor: Executor) -> float:
    """From a few games that are thrown away. The first may compile, and is not timed."""
    games = 1 if player.depth > 1 else 8
    batches = (validation_seeds(range(first, first + games)) for first in count(0, games))
    with closing(executor.map(_play, (player, rules), batches)) as played:
        next(played)
        started, timed = time.monotonic(), 0
        while timed < 2 * executor.workers or time.monotonic() - started < _PILOT_SECONDS:
            next(played)
            timed += 1
        return (time.monotonic() - started) / (timed * games)


def _play(table: tuple[Player, Rules], seeds: range) -> None:
    player, rules = table
    play_games(rules, [player] * rules.players, seeds, record=False)
