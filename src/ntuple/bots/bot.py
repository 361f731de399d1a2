"""What the kinds of bot share: how one takes a seat, and what is said when it fails."""

import hashlib
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ntuple.arena.minds import BLANK, without_plan
from ntuple.bots.desk import install_desk
from ntuple.bots.observation import Observation, events_of, rules_of
from ntuple.bots.purity import checked_play
from ntuple.compiler.reach import code_digest
from ntuple.configs.bots import refusal
from ntuple.defaults import CONFIG_FOLDER, shipped_config
from ntuple.errors import UserError
from ntuple.game.action_codes import NO_CODE, code_of, named
from ntuple.game.legal import MAX_ACTIONS, is_legal
from ntuple.game.named_actions import Action
from ntuple.game.refusals import why_impossible
from ntuple.game.rules import Rules
from ntuple.game.state import NOBODY, Phase
from ntuple.players.agent import Agent
from ntuple.players.interface import Player
from ntuple.source_state import checksum, files_in
from ntuple.store.artifacts import file_sha256

USUAL = shipped_config(".", "_bot")
# A bot may call any of them by name, and no run records what that name stood for.
_OUR_PLAYERS = checksum(files_in(CONFIG_FOLDER / "player", ".yaml"))
_ENTROPY_BYTES = 6  # so that a number in JavaScript holds it
_LONGEST_QUOTE = 200


class Failure(Exception):
    """What a bot did wrong, in words that follow its name."""


class Seat(ABC):
    """A bot in one seat of one game."""

    @abstractmethod
    def decide(self, seen: Observation) -> object:
        """Raises `Failure`."""

    def leave(self, winner: int | None, events: Callable[[], Any]) -> None:  # noqa: B027
        """The game is over. `events()` gives what the seat has seen since it last decided."""

    def dismiss(self) -> str:
        """After a failure. Returns its last output, if it has any."""
        return ""


@dataclass(frozen=True, kw_only=True)
class Bot(Player):
    """conf/_bot.yaml explains the fields."""

    name: str = ""
    pure: bool = USUAL["pure"]
    files: tuple[str, ...] = ()
    recorded_by: str = ""  # what holds it, if it comes from a record that is not trusted
    usual_search: dict[str, Any] = field(default_factory=dict, hash=False)  # of sampled worlds
    compiled = False

    @abstractmethod
    def join(self) -> Seat:
        """For a new game."""

    @abstractmethod
    def _code(self) -> object:
        """What is run."""

    def _complete(self, name: str, files: tuple[str, ...] = ()) -> None:
        paths = (str(Path(file).expanduser().absolute()) for file in (*self.files, *files))
        object.__setattr__(self, "files", tuple(dict.fromkeys(paths)))
        object.__setattr__(self, "name", self.name or name)

    def identity(self) -> str:
        return self._identity

    @cached_property
    def _identity(self) -> str:
        checksums = [file_sha256(file) for file in map(Path, self.files) if file.is_file()]
        decisive = self._code(), self.pure, checksums, self.usual_search, _OUR_PLAYERS
        return f"Bot({hashlib.sha256(repr(decisive).encode()).hexdigest()})"

    def decisive(self, rules: Rules) -> str:
        """What else decides a run of it: our code that it meets, and whatever it reads.

        For a pure bot, some games that pass the spot check stand in for the latter.
        """
        ours = code_digest(Path(inspect.getfile(type(self))))
        return f"{ours} {checked_play(self, self.name, rules)}" if self.pure else ours

    @property
    def depth(self) -> int:
        return 2  # it may be as slow as any search

    def check_rules(self, rules: Rules) -> None:
        if self.recorded_by:
            raise refusal(self.recorded_by, self.name)
        for file in self.files:
            if not Path(file).is_file():
                raise UserError(
                    f"The bot {self.name} needs the file {file}, which is missing, "
                    "or has changed since a run recorded it."
                )

    def install(self, agent: Agent) -> object:
        if self.recorded_by:
            raise refusal(self.recorded_by, self.name)
        return _Clerk(self, agent).attach()

    def note_seed(self, installed: Any, address: int) -> None:
        installed[0]["seed_address"] = address

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


class _Clerk:
    """Carries each decision from a desk to the bot, and checks the answer."""

    def __init__(self, bot: Bot, agent: Agent) -> None:
        self._bot, self._number, self._forbidden = bot, int(agent["seat"]), agent["forbidden"]
        self._desk = desk = install_desk(agent)
        self._head, self._answer, self._legal = desk["head"], desk["answer"], desk["legal"][0]
        self._sheet, self._worlds, self._notes = desk["sheet"], desk["worlds"][0], desk["notes"][0]
        self._game = 0

    def attach(self) -> tuple[Any, ...]:
        """What to keep alive."""
        ask, collect = self._ask, self._collect
        self._desk["ask"], self._desk["collect"] = id(ask), id(collect)
        self._desk["seed"] = -1
        return self._desk, ask, collect

    def _take_notes(self, game: int, count: int) -> None:
        if game != self._game:
            self._game, self._unread, self._memory = game, list[bytes](), BLANK[0]
            self._seat: Seat | None = None
        self._unread.append(self._notes[:count].tobytes())

    def _collect(self) -> None:
        game, *_, count = self._head.item()
        self._take_notes(game, count)
        last = self._notes[count - 1]["after"]
        if self._seat and last["phase"] == Phase.OVER:
            seat, self._seat, winner = self._seat, None, int(last["winner"])
            seat.leave(None if winner == NOBODY else winner, self._last_events)

    def _last_events(self) -> list[dict[str, Any]]:
        return events_of(self._unread, rules_of(self._sheet[0]["board"]), self._number)

    def _ask(self) -> None:
        game, key, count, worlds, notes = self._head.item()
        self._take_notes(game, notes)
        allowed = legal = self._legal[:count].tolist()
        if self._forbidden[0]:
            forbidden = self._forbidden[: self._forbidden.tolist().index(0)].tolist()
            allowed = [code for code in legal if code not in forbidden] or legal
        # The key can be undone to give the seed, and so the dice. Its hash cannot.
        entropy = hashlib.blake2b(b"%d" % key, digest_size=_ENTROPY_BYTES).digest()
        seen = Observation(
            self._number,
            list(map(named, allowed)),
            int.from_bytes(entropy),
            self._sheet.tobytes(),
            self._worlds[:worlds].tobytes(),
            self._unread,
            self._memory,
            self._bot.usual_search,
        )
        self._unread = []
        try:
            self._seat = self._seat or self._bot.join()
            code = self._checked(self._seat.decide(seen), legal)
        except Failure as failure:
            raise self._complaint(failure, seen) from failure.__cause__
        if seen._suggested or self._memory is not BLANK[0]:
            self._memory = seen._suggested.get(code) or without_plan(self._memory)
        self._answer[0] = code

    def _checked(self, chosen: object, legal: list[int]) -> int:
        if not isinstance(chosen, Action):
            raise Failure(f"answered {quoted(chosen)}, which is not an action")
        try:
            code = code_of(chosen)
        except UserError as error:
            raise Failure(f"chose {quoted(chosen)}, which is not legal. {error}") from None
        if code in legal:
            return code
        board, state = self._sheet[0]["board"], self._sheet[0]["seen"]
        if is_legal(board, state, code, np.empty(MAX_ACTIONS, np.int64)):
            return code
        why = "there is no such action" if code == NO_CODE else why_impossible(board, state, code)
        raise Failure(f"chose {quoted(chosen)}, which is not legal: {why}")

    def _complaint(self, failure: Failure, seen: Observation) -> UserError:
        output, self._seat = self._seat.dismiss() if self._seat else "", None
        (seed,) = self._desk["seed"]  # a rollout and another engine's game have none here
        game = f"the game with seed {seed}, " if seed >= 0 else ""
        vars(seen).pop("position", None)  # the bot may have changed it
        lines = [
            f"The bot {self._bot.name} {str(failure).rstrip('.')}.",
            f"That was in {game}turn {seen.position['turn']}, as seat {seen.seat}.",
            f"The position: {json.dumps(seen.position)}",
            *getattr(failure, "__notes__", []),
            output,
        ]
        return UserError("\n".join(filter(None, lines)))


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
