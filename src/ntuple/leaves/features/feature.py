"""A feature: an amount that describes one seat, and the buckets that tables cut it into."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ntuple.compiler.user_function import UserFunction
from ntuple.errors import UserError

MAX_EDGES = 63
_LARGEST_EDGE = 10**9
_READ_THE_HAND = {"hand", "cards"}  # the methods of a SeatView that do
_COUNT_CARDS = {"cards", "dev_cards", "deck", "played"}


@dataclass(frozen=True)
class MeasuredFeature:
    """One of the measures, which every leaf takes all at once."""

    name: str
    edges: tuple[int, ...]  # the lowest amount in each bucket after the first
    measure: int
    of_hand: bool  # whether `measure` is a HandMeasure
    meaning: str

    def buckets(self, levels: int) -> np.ndarray:
        """The bucket of each value of the measure."""
        return np.searchsorted(self.edges, np.arange(levels), side="right")

    def labels(self) -> list[str]:
        """The amounts in each bucket, such as `3`, `4-6` and `7+`."""
        return _labels((0, *self.edges))

    def same_as(self, other: object) -> bool:
        return self == other


@dataclass(frozen=True)
class FunctionFeature:
    """A function of a `SeatView`, which only the leaves that read it work out."""

    name: str
    edges: tuple[int, ...]  # a net needs none
    function: UserFunction
    meaning: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z_]\w*", self.name):
            raise UserError(f"The feature {self.name!r} needs a name of letters, digits and _.")
        whole = all(type(edge) is int and abs(edge) <= _LARGEST_EDGE for edge in self.edges)
        if not whole or len(self.edges) > MAX_EDGES or any(a >= b for a, b in pairwise(self.edges)):
            raise UserError(
                f"The edges of the feature {self.name} must be up to {MAX_EDGES} whole numbers "
                f"within {_LARGEST_EDGE:,} of 0, each above the one before."
            )

    @property
    def of_hand(self) -> bool:
        return not _READ_THE_HAND.isdisjoint(self.function.attributes)

    @property
    def of_hand_alone(self) -> bool:
        """Whether a hand has the same amount in every position."""
        return self.function.attributes == {"hand"}

    def labels(self) -> list[str]:
        return [f"<{self.edges[0]}", *_labels(self.edges)]

    def same_as(self, other: object) -> bool:
        """Whether a table that was learned on the other holds for this one."""
        if not isinstance(other, FunctionFeature):
            return False
        return (self.edges, self.function.digest) == (other.edges, other.function.digest)

    def address(self) -> int:
        """Of its code for the MEASURE slot. This runs the function's text."""
        from ntuple.leaves.features.functions import FEATURE  # most leaves never need its imports

        return FEATURE.address(self.function)


Feature = MeasuredFeature | FunctionFeature


def any_counts_cards(sources: Iterable[object]) -> bool:
    """Whether one of them is a function that counts cards which may not be its seat's own."""
    functions = (each.function for each in sources if isinstance(each, FunctionFeature))
    return any(_COUNT_CARDS & function.attributes_not_of_me for function in functions)


def to_header(features: Iterable[FunctionFeature]) -> dict[str, Any]:
    """Users' features as a leaf file holds them."""
    return {each.name: {**asdict(each.function), "edges": list(each.edges)} for each in features}


def text_of(features: Iterable[FunctionFeature]) -> bytes:
    """Their part in a leaf's checksum, which is nothing if there are none."""
    header = to_header(features)
    return json.dumps(header, sort_keys=True).encode() if header else b""


def from_header(header: Mapping[str, Any]) -> tuple[FunctionFeature, ...]:
    features = []
    for name, entry in header.items():
        texts = [entry[key] for key in ("module", "function", "source")]
        if not (all(isinstance(text, str) for text in texts) and "".join(texts[:2]).isprintable()):
            raise ValueError(f"the function of {name!r} is not plain text")
        features.append(FunctionFeature(name, tuple(entry["edges"]), UserFunction(*texts)))
    return tuple(features)


def _labels(lows: tuple[int, ...]) -> list[str]:
    spans = (
        str(low) if low + 1 == above else f"{low}{' to ' if low < 0 else '-'}{above - 1}"
        for low, above in pairwise(lows)
    )
    return [*spans, f"{lows[-1]}+"]
