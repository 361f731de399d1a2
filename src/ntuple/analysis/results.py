"""What a `Game` answers with. The fields are public."""

from dataclasses import dataclass
from typing import Any

from ntuple.belief.export import SEAT_NAMES
from ntuple.game.named_actions import Action
from ntuple.leaves.why.judge import Reason
from ntuple.report.terminal import plain_console, table

_PRINTED_REASONS = 10


def fields_of(action: Action) -> dict[str, Any]:
    """Those that it has, for JSON."""
    return {name: value for name, value in vars(action).items() if value not in (None, ())}


@dataclass(frozen=True)
class Candidate:
    actions: tuple[Action, ...]  # as far as the end of the turn, or a steal, a draw or an answer
    value: float  # the seat's chance to win, by the search
    words: str

    def __str__(self) -> str:
        return f"{self.value:6.1%}  {self.words}"


@dataclass(frozen=True)
class Why:
    seat: int  # who chooses
    values: tuple[float, float]  # its chance to win after each choice, by the leaf
    reasons: list[Reason]  # the largest first; their gains add up to the difference

    def __str__(self) -> str:
        listed, others = self.reasons[:_PRINTED_REASONS], self.reasons[_PRINTED_REASONS:]
        rows = [(SEAT_NAMES[r.seat], r.words, r.first, r.second, r.gain) for r in listed]
        if others:
            rows.append(("", "all else", "", "", sum(reason.gain for reason in others)))
        first, second = self.values
        total = "chance to win", f"{first:.2%}", f"{second:.2%}", first - second
        rows.append((SEAT_NAMES[self.seat], *total))
        headings = ("seat", "what differs", "first", "second", "gain")
        cells = [(*row, f"{gain:+z.2%}") for *row, gain in rows]
        console = plain_console(color_system=None, force_jupyter=False)
        with console.capture() as captured:
            console.print(table(headings, cells, headings[2:]))
        return captured.get().rstrip()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
