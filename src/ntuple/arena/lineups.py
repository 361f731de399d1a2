"""Who fills the slots beside the arm and its control."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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

    def __post_init__(self) -> None:
        for other in self.others:
            if other not in _NAMES:
                known = ", ".join(_NAMES)
                raise UserError(f"Unknown player '{other}' in lineup {self.name}. Use: {known}.")

    def fill(self, control: Player, players: int) -> tuple[Player, ...]:
        """The players of slot 2 and up, at a table of `players`."""
        if len(self.others) < players - 2:
            raise UserError(
                f"Lineup {self.name} needs {players - 2} others for {players} players, "
                f"and names {len(self.others)}."
            )
        return tuple(_player(other, control) for other in self.others[: players - 2])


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
