"""Who fills the slots beside the arm and its control."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ntuple.errors import UserError
from ntuple.players.builders import Builder, RandomPlayer
from ntuple.players.interface import Player
from ntuple.players.search.player import Search

_BASELINE = "baseline"
RETALIATOR = "retaliator"
_FIXED: dict[str, Player] = {
    "eta": Builder("eta"),
    "fast": Builder("fast"),
    "random": RandomPlayer(),
}
_NAMES = (_BASELINE, RETALIATOR, *_FIXED)


@dataclass(frozen=True)
class Lineup:
    name: str
    others: tuple[str, ...]  # slots 2 and 3; a smaller table takes the first of them

    def __post_init__(self) -> None:
        for other in self.others:
            if other not in _NAMES:
                known = ", ".join(_NAMES)
                raise UserError(f"Unknown player '{other}' in lineup {self.name}. Use: {known}.")

    def fill(self, baseline: Search, players: int) -> tuple[Player, ...]:
        """The players of slot 2 and up, at a table of `players`."""
        if len(self.others) < players - 2:
            raise UserError(
                f"Lineup {self.name} needs {players - 2} others for {players} players, "
                f"and names {len(self.others)}."
            )
        # With one robber move on its list, a retaliator acts on its grudge whatever the leaf says.
        stubborn = replace(baseline.settings, depth=1, robber_moves=1)
        retaliator = Search(baseline.leaf, stubborn, ("grudge", "heed"))
        by_name = {**_FIXED, _BASELINE: baseline, RETALIATOR: retaliator}
        return tuple(by_name[other] for other in self.others[: players - 2])


def rotated(slots: Sequence[Player], rotation: int) -> list[Player]:
    """The players in seat order, when slot s takes seat (s + rotation) mod the table's size."""
    return [slots[(seat - rotation) % len(slots)] for seat in range(len(slots))]
