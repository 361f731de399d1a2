"""The settings of TD learning. This module stays free of Numba, so that configs load quickly."""

from dataclasses import dataclass

from ntuple.game.rules import check_range


@dataclass(frozen=True)
class TDSettings:
    # Lambda: 0 learns from the next position alone, 1 from the game's result alone.
    lam: float = 0.6
    # How far one position moves each weight that it reads, for an error of one win.
    step: float = 0.002
    # Temporal coherence: scale each weight's step by how much its errors have agreed in sign.
    coherence: bool = False
    # Take the luck of dice, draws and steals out of the targets, as valued by the starting leaf.
    subtract_luck: bool = True

    def __post_init__(self) -> None:
        check_range("lam", self.lam, 0, 1)
        check_range("step", self.step, 0, 1)
