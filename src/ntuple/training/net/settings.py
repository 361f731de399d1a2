"""The settings of a net's training. Their defaults are in `conf/`."""

from dataclasses import dataclass
from typing import Literal

from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.game.rules import check_range
from ntuple.leaves.net.limits import MAX_WIDTH, check_widths

MAX_SIBLINGS = 16


@dataclass(frozen=True)
class Shape:
    inputs: list[str]  # groups and names
    hidden: int
    head: int
    layers: list[int] | None = None

    def __post_init__(self) -> None:
        check_range("net.hidden", self.hidden, 1, MAX_WIDTH)
        check_range("net.head", self.head, 1, MAX_WIDTH)
        usual = shipped_config("net")
        if self.layers is not None and (self.hidden, self.head) != (usual["hidden"], usual["head"]):
            raise UserError("Give either net.layers, or net.hidden and net.head.")
        try:
            check_widths(self.widths)
        except ValueError as error:
            raise UserError(f"Bad net.layers: {error}.") from error

    @property
    def widths(self) -> list[int]:
        return [self.hidden, self.head] if self.layers is None else self.layers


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


@dataclass(frozen=True)
class Validation:
    games: int
    points: int

    def __post_init__(self) -> None:
        check_range("validation.games", self.games, 1, 20_000)
        check_range("validation.points", self.points, 1, 1000)
