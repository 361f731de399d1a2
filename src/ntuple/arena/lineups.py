"""Who fills the slots beside the arm and its control."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import model_serializer

from ntuple.errors import UserError
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.players.search.player import Search

_CONTROL = "baseline"  # in a lineup, a copy of the control
RETALIATOR = "retaliator"
_FIXED: dict[str, Player] = {
    "eta": Builder("eta"),
    "fast": Builder("fast"),
    "random": RandomPlayer(),
}
_NAMES = (_CONTROL, RETALIATOR, *_FIXED)


@dataclass(frozen=True)
class Lineup:
    name: str
    others: tuple[str, ...]  # slots 2 and 3; a smaller table takes the first of them
    players: dict[str, Any] = field(default_factory=dict)  # the file of each other name

    def __post_init__(self) -> None:
        for other in self.others:
            if other not in (*_NAMES, *self.players):
                known = f"{', '.join(_NAMES)} or a player file"
                raise UserError(f"Unknown player '{other}' in lineup {self.name}. Use: {known}.")

    @model_serializer(mode="wrap")
    def _as_written(self, as_usual: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        return {key: each for key, each in as_usual(self).items() if each or key != "players"}

    def fill(
        self, control: Player, players: int, found: Mapping[str, Player] | None = None
    ) -> tuple[Player, ...]:
        """The players of slot 2 and up, at a table of `players`. `found` are those of files."""
        if len(self.others) < players - 2:
            raise UserError(
                f"Lineup {self.name} needs {players - 2} others for {players} players, "
                f"and names {len(self.others)}."
            )
        names = self.others[: players - 2]
        return tuple((found or {}).get(name) or _player(name, control) for name in names)


def _player(name: str, control: Player) -> Player:
    if name != RETALIATOR:
        return control if name == _CONTROL else _FIXED[name]
    if not isinstance(control, Search):
        raise UserError(
            "Retaliators play with the control's leaf and settings, and this control is no search. "
            "Use another lineup."
        )
    # With one robber move on its list, a retaliator acts on its grudge whatever the leaf says.
    stubborn = replace(control.settings, depth=1, robber_moves=1)
    return Search(control.leaf, stubborn, ("grudge", "heed"))


def rotated(slots: Sequence[Player], rotation: int) -> list[Player]:
    """The players in seat order, when slot s takes seat (s + rotation) mod the table's size."""
    return [slots[(seat - rotation) % len(slots)] for seat in range(len(slots))]
