"""A net's weights as they were trained."""

from dataclasses import dataclass
from itertools import count, takewhile
from typing import Self

import numpy as np

from ntuple.leaves.interface import Arrays
from ntuple.leaves.net.limits import LARGEST_INPUT, check_widths

LARGEST_WEIGHT = 1e6


@dataclass(frozen=True, eq=False)
class NetWeights:
    """A seat's score, in log-odds, from its inputs x and its score t by the tables:

    for matrix, bias in layers: x = relu(x @ matrix + bias)
    score = x @ output + tables_share * t
    """

    inputs: tuple[str, ...]
    layers: tuple[tuple[np.ndarray, np.ndarray], ...]
    output: np.ndarray
    tables_share: np.ndarray

    def __post_init__(self) -> None:
        if len(set(self.inputs)) < len(self.inputs):
            raise ValueError("the net has an input twice")
        check_widths(self.widths)
        shapes = array_shapes(len(self.inputs), self.widths)
        for name, array in self.arrays().items():
            if array.dtype != np.float32 or array.shape != shapes[name]:
                raise ValueError(
                    f"{name} takes {shapes[name]} float32, not {array.shape} {array.dtype}"
                )
            if not (np.abs(array) <= LARGEST_WEIGHT).all():
                raise ValueError(f"a weight in {name} is too large, or not a number")

    @property
    def widths(self) -> list[int]:
        return [bias.size for _, bias in self.layers]

    def forward(self, rows: np.ndarray) -> np.ndarray:
        """Each row's log-odds, without the tables' part."""
        values = rows.clip(-LARGEST_INPUT, LARGEST_INPUT)
        for matrix, bias in self.layers:
            values = np.maximum(values @ matrix + bias, 0)
        return values @ self.output

    def arrays(self) -> Arrays:
        """By their names in a leaf file."""
        in_order = [
            *(each for layer in self.layers for each in layer),
            self.output,
            self.tables_share,
        ]
        return dict(zip(array_shapes(len(self.inputs), self.widths), in_order, strict=True))

    @classmethod
    def from_arrays(cls, inputs: tuple[str, ...], arrays: Arrays) -> Self:
        names = takewhile(arrays.__contains__, map(layer_name, count()))
        layers = tuple((arrays[name], arrays[f"{name}_bias"]) for name in names)
        return cls(inputs, layers, arrays["output"], arrays["tables_share"])


def layer_name(number: int) -> str:
    return ("first", "head")[number] if number < 2 else f"head_{number}"


def array_shapes(inputs: int, widths: list[int]) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {}
    for number, (rows, units) in enumerate(zip([inputs, *widths], widths, strict=False)):
        shapes |= {layer_name(number): (rows, units), f"{layer_name(number)}_bias": (units,)}
    return shapes | {"output": (widths[-1],), "tables_share": (1,)}
