"""A layout: which features index each table."""

import difflib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ntuple.errors import UserError
from ntuple.leaves.features.calls import MAX_FUNCTIONS
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import Feature, FunctionFeature
from ntuple.leaves.tables.indexing import MAX_HAND_TUPLES, MAX_TUPLE_FEATURES, MAX_TUPLES
from ntuple.leaves.tables.windows import WINDOW_ENTRIES

WINDOWS = ("hex_windows",)
MAX_WEIGHTS = 50_000_000
"""Training takes 18 bytes a weight, so this stays under 1 GB; with `average`, 40 and 2 GB."""


@dataclass(frozen=True)
class Layout:
    """The tables lie end to end in one array, in this order, with the hex windows' table last.

    Within a table the last feature varies fastest.
    """

    tuples: Sequence[Sequence[str]]
    hex_windows: bool = False
    own: Sequence[FunctionFeature] = ()
    """A user's features. One hides a shipped feature of its name. Those in no tuple are dropped."""

    def __post_init__(self) -> None:
        known = FEATURES | {feature.name: feature for feature in self.own}
        object.__setattr__(self, "tuples", tuple(_checked(names, known) for names in self.tuples))
        read = sorted({name for names in self.tuples for name in names})
        own = tuple(known[name] for name in read if known[name] in self.own)
        object.__setattr__(self, "own", own)
        reading_cards = sum(map(self.reads_hand, self.tuples))
        if not 1 <= len(self.tuples) <= MAX_TUPLES:
            raise UserError(f"A layout has 1 to {MAX_TUPLES} tuples, not {len(self.tuples)}.")
        if len(set(self.tuples)) < len(self.tuples):
            twice = next(names for names in self.tuples if self.tuples.count(names) > 1)
            raise UserError(f"The layout has the tuple {list(twice)} twice.")
        if reading_cards > MAX_HAND_TUPLES:
            raise UserError(
                f"At most {MAX_HAND_TUPLES} tuples may read resource cards, not {reading_cards}."
            )
        if len(self.functions) > MAX_FUNCTIONS:
            raise UserError(f"A layout reads at most {MAX_FUNCTIONS} features that are functions.")
        if self.size > MAX_WEIGHTS:
            largest = ", ".join(self.tuples[self.shapes.index(max(self.shapes, key=math.prod))])
            raise UserError(
                f"The layout is too large for memory: {self.size:,} weights, and the limit is "
                f"{MAX_WEIGHTS:,}. Split its largest tuple, [{largest}], or use coarse features."
            )

    @cached_property
    def features(self) -> dict[str, Feature]:
        """Those that the tuples read, by name."""
        known = FEATURES | {feature.name: feature for feature in self.own}
        return {name: known[name] for name in sorted({name for row in self.tuples for name in row})}

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        return [tuple(len(self.features[name].edges) + 1 for name in row) for row in self.tuples]

    @cached_property
    def starts(self) -> list[int]:
        """Where each table begins, and where the last one ends."""
        starts = [0]
        for shape in self.shapes:
            starts.append(starts[-1] + math.prod(shape))
        return starts

    @property
    def size(self) -> int:
        return self.starts[-1] + self.hex_windows * WINDOW_ENTRIES

    def spans(self) -> dict[tuple[str, ...], slice]:
        """Where each tuple's table lies. The hex windows' table goes by the name WINDOWS."""
        spans = {
            tuple(names): slice(*self.starts[i : i + 2]) for i, names in enumerate(self.tuples)
        }
        return spans | ({WINDOWS: slice(self.starts[-1], self.size)} if self.hex_windows else {})

    @cached_property
    def functions(self) -> list[FunctionFeature]:
        """The features that are functions. Those that read the hand come last."""
        functions = (each for each in self.features.values() if isinstance(each, FunctionFeature))
        return sorted(functions, key=lambda feature: feature.of_hand)

    def header(self) -> dict[str, Any]:
        """As a leaf file and a layout's YAML hold it, without the user's features."""
        return {"tuples": self.tuples, "hex_windows": self.hex_windows}

    def reads_hand(self, names: Sequence[str]) -> bool:
        return any(self.features[name].of_hand for name in names)


def _checked(names: Sequence[str], known: Mapping[str, Feature]) -> tuple[str, ...]:
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise UserError(f"A tuple is a list of features, such as [points, wait], not {names!r}.")
    if not 1 <= len(names) <= MAX_TUPLE_FEATURES:
        raise UserError(
            f"A tuple has 1 to {MAX_TUPLE_FEATURES} features, not {len(names)}: {list(names)}. "
            "A longer one is too large for memory."
        )
    for name in names:
        if not isinstance(name, str) or name not in known:
            close = difflib.get_close_matches(str(name), known, n=3, cutoff=0.5)
            hint = f"Did you mean {' or '.join(close)}?" if close else "See docs/leaves.md."
            raise UserError(f"Unknown feature {name!r} in the layout. {hint}")
        if not known[name].edges:
            raise UserError(f"The feature {name} is in a tuple, so it needs `edges`.")
    if len(set(names)) < len(names):
        raise UserError(f"The tuple {list(names)} names a feature twice.")
    return tuple(names)
