"""A program in any language as a player. docs/bots.md has the lines that it reads."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from ntuple.analysis.results import fields_of
from ntuple.bots.bot import USUAL, Bot, Failure, Seat, quoted
from ntuple.bots.observation import Observation
from ntuple.errors import UserError
from ntuple.executors.programs import Misbehaved, Program, Programs
from ntuple.game.named_actions import Action
from ntuple.game.rules import Rules
from ntuple.store.passwords import without_passwords

BOT_PROTOCOL = 1
_DAY = 86_400
_FOLDER = re.compile(r"(?<![^=])~?/.*/")  # at the start of a word, or of an option's value
_Word = Annotated[str, Field(coerce_numbers_to_str=True, pattern="^[^\0]*$")]


@dataclass(frozen=True, kw_only=True)
class ProcessBot(Bot):
    command: Annotated[tuple[_Word, ...], Field(min_length=1)]
    timeout: Annotated[float, Field(gt=0, le=_DAY)] = USUAL["timeout"]

    def __post_init__(self) -> None:
        # Its name goes into tags, tables and figures, which are shown to others.
        name = shlex.join(_FOLDER.sub("", without_passwords(word)) for word in self.command)
        self._complete(name, tuple(filter(os.path.isfile, self.command)))
        _ = self._programs  # now, so that the command that seats this bot ends them

    def _code(self) -> object:
        return self.command

    def check_rules(self, rules: Rules) -> None:
        super().check_rules(rules)
        if not shutil.which(self.command[0]):
            raise UserError(
                f"The bot {self.name} cannot start: there is no program {self.command[0]!r}. "
                "Write its command as a list of words, such as [python, bot.py]."
            )

    def join(self) -> Seat:
        return _Seat(self._programs, self.timeout)

    @cached_property
    def _programs(self) -> Programs:
        return Programs(self.command)


class _Seat(Seat):
    """It has a process to itself, which then serves another seat."""

    _program: Program | None = None

    def __init__(self, programs: Programs, timeout: float) -> None:
        self._programs, self._timeout = programs, timeout

    def decide(self, seen: Observation) -> Action:
        question = {
            "type": "decide",
            "seat": seen.seat,
            "legal_actions": list(map(fields_of, seen.legal_actions)),
            "position": seen.position,
            "events": seen.events,
            "random": seen._entropy,
        }
        lines = [question]
        try:
            if self._program is None:
                self._program = self._programs.take()
                lines.insert(0, {"type": "start", "protocol": BOT_PROTOCOL, "seat": seen.seat})
            return _action_in(self._program.ask("\n".join(map(json.dumps, lines)), self._timeout))
        except Misbehaved as misbehaved:
            raise Failure(str(misbehaved)) from None

    def leave(self, winner: int | None, events: Callable[[], Any]) -> None:
        if self._program:
            # It has made all its moves, so this game stands whatever becomes of it.
            with suppress(Misbehaved):
                end = {"type": "end", "winner": winner, "events": events()}
                self._program.tell(json.dumps(end), self._timeout)

    def dismiss(self) -> str:
        if self._program is None:
            return ""
        self._program.stop()
        return self._program.last_output()

    def __del__(self) -> None:
        if self._program:
            self._programs.hand_back(self._program)


def _action_in(line: bytes) -> Action:
    text = quoted(line.decode(errors="replace"))
    try:
        return Action(**json.loads(line)["action"])
    except UserError as error:
        raise Failure(f"answered {text}. {error}") from None
    except (ValueError, TypeError, LookupError, RecursionError):
        raise Failure(
            f'answered {text}, which is not {{"action": ACTION}} with an action in the form of the '
            "legal ones. Anything else belongs on its standard error"
        ) from None
