"""A function or a class in Python as a player."""

import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from ntuple.bots.bot import Bot, Failure, Seat
from ntuple.bots.observation import Observation
from ntuple.bots.usual_search import todays_search
from ntuple.errors import UserError
from ntuple.game.rules import Rules
from ntuple.sources.functions import Function, file_holding

_SHOWN_FRAMES = 8


@dataclass(frozen=True, kw_only=True)
class PythonBot(Bot):
    function: Function
    usual_search: dict[str, Any] = field(default_factory=todays_search, hash=False)

    def __post_init__(self) -> None:
        self._complete(f"{self.function.module}:{self.function.function}")

    def _code(self) -> object:
        return self.function.function, self.function.source

    def check_rules(self, rules: Rules) -> None:
        super().check_rules(rules)
        _ = self._decider

    def join(self) -> Seat:
        decider = self._decider
        return _Seat(_call(decider).decide if isinstance(decider, type) else decider)

    @cached_property
    def _decider(self) -> Any:
        """The recorded text is run, since a module that is imported already may be an older one."""
        stored, where = self.function, f"The bot {self.name}"
        file, parents = Path(f"{stored.module}.py"), stored.module.split(".")[:-1]
        if own := file_holding(stored.build()):
            file, parents = own, stored.module.split(".") if own.stem == "__init__" else parents
            if (folder := str(own.parents[len(parents)])) not in sys.path:
                sys.path.append(folder)  # for the modules beside it
        module = ModuleType(f"ntuple_bot_{self.identity()[4:20]}")
        module.__file__, module.__package__ = str(file), ".".join(parents)
        sys.modules[module.__name__] = module  # where `dataclass` looks for it
        try:
            _call(exec, _call(compile, stored.source, str(file), "exec"), vars(module))
        except Failure as failure:
            lines = [f"{where} cannot be loaded: it {failure}.", *failure.__notes__]
            raise UserError("\n".join(lines).strip()) from failure.__cause__
        decider = getattr(module, stored.function, None)
        if not callable(getattr(decider, "decide", None) if isinstance(decider, type) else decider):
            raise UserError(
                f"{where} cannot be loaded: {stored.function} is neither a function of that "
                "module, nor a class with a method decide."
            )
        return decider


class _Seat(Seat):
    def __init__(self, decide: Callable[[Observation], object]) -> None:
        self._decide = decide

    def decide(self, seen: Observation) -> object:
        return _call(self._decide, seen)


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        failure = Failure(f"raised {type(error).__name__}: {error}")
        frames = traceback.format_tb(error.__traceback__)[1:][-_SHOWN_FRAMES:]
        failure.add_note("".join(frames).rstrip())
        raise failure from error
