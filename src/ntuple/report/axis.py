"""An axis of a figure. Places are percentages, so a figure fits any width with unscaled text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from matplotlib.ticker import MaxNLocator

_MARGIN = 0.04  # of the span, at each end


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    shape: str  # formats a tick
    ticks: tuple[float, ...]

    @classmethod
    def over(cls, values: Iterable[float], shape: str, margin: float = _MARGIN) -> Self:
        """One that holds all the values. If they are all integers, so are its ticks."""
        values = list(values)
        low, high = min(values), max(values)
        whole = all(isinstance(value, int) for value in values)
        room = margin * (high - low) if high > low else 0.5 if whole else 0.01
        low, high = low - room, high + room
        locator = MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
        ticks = (round(float(tick), 9) for tick in locator.tick_values(low, high))
        return cls(low, high, shape, tuple(tick for tick in ticks if low <= tick <= high))

    def at(self, value: float) -> float:
        """From the left."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def down(self, value: float) -> float:
        """From the top."""
        return round(100 - self.at(value), 2)

    def label(self, tick: float) -> str:
        return self.shape.format(tick) if tick else "0"
