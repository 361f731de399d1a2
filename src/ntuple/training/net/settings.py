"""The settings of a net's training. Their defaults are in `conf/`."""

from dataclasses import dataclass
from typing import Literal

from ntuple.errors import UserError
from ntuple.game.rules import check_range
from ntuple.leaves.net.limits import check_widths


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
    keep: float
    keep_setup: float
    lam: float
    subtract_luck: bool

    def __post_init__(self) -> None:
        for name in ("keep", "keep_setup", "lam"):
            check_range(f"target.{name}", getattr(self, name), 0, 1)
        if not (self.keep or self.keep_setup):
            raise UserError("With target.keep and keep_setup both 0, nothing is learned.")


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
