"""How large a net may be."""

from collections.abc import Sequence

MAX_LAYERS = 16
MAX_WIDTH = 512
LARGEST_INPUT = 1000
"""A net reads a function's amount cut to this far from 0, so that its integer sums hold."""


def check_widths(widths: Sequence[int]) -> None:
    if not (1 <= len(widths) <= MAX_LAYERS and all(1 <= each <= MAX_WIDTH for each in widths)):
        raise ValueError(
            f"a net has 1 to {MAX_LAYERS} hidden layers, each 1 to {MAX_WIDTH} units wide, "
            f"not {list(widths)}"
        )
