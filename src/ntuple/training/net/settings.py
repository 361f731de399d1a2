"""The settings of a net's training. Their defaults are in `conf/`."""

from dataclasses import dataclass
from typing import Literal

from ntuple.errors import UserError
from ntuple.game.rules import check_range
from ntuple.leaves.net.limits import check_widths

MAX_SIBLINGS = 16


@dataclass(frozen=True)
class Shape:
    inputs: list[str]  # groups and names
    layers: list[int]  # the width of each hidden one

    def __post_init__(self) -> None:
        try:
            check_widths(self.layers)
        except ValueError as error:
            raise UserError(f"Bad net.layers: {error}.") from error


@dataclass(frozen=True)
class Target:
    # The positions of the stored games
    keep: float
    keep_setup: float
    lam: float
    subtract_luck: bool
    # Sibling positions, labelled by rollouts
    branches: int
    siblings: int
    rollouts: int
    horizon: int
    contrast: float

    def __post_init__(self) -> None:
        limits = {
            "keep": (0, 1),
            "keep_setup": (0, 1),
            "lam": (0, 1),
            "branches": (0, 100),
            "siblings": (2, MAX_SIBLINGS),
            "contrast": (0, 1000),
            "rollouts": (1, 1000),
            "horizon": (1, 10_000),
        }
        for name, (low, high) in limits.items():
            check_range(f"target.{name}", getattr(self, name), low, high)
        if not (self.keep or self.keep_setup or self.branches):
            raise UserError("With target.keep, keep_setup and branches all 0, nothing is learned.")


@dataclass(frozen=True)
class Optimiser:
    name: Literal["adamw", "sgd"]
    rate: float
    weight_decay: float
    batch: int
    schedule: Literal["linear", "cosine", "constant"]
    warmup: float

    def __post_init__(self) -> None:
        check_range("optimiser.rate", self.rate, 0, 1e6)
        check_range("optimiser.weight_decay", self.weight_decay, 0, 100)
        check_range("optimiser.batch", self.batch, 1, 1 << 16)
        check_range("optimiser.warmup", self.warmup, 0, 1)
