"""A leaf of n-tuple tables."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ntuple.compiler.jit import Record, new_record
from ntuple.compiler.pointers import address_of
from ntuple.game.geometry import HEXES
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import PREPARE, SCORE_HAND, UNIT, Evaluator
from ntuple.leaves.features.catalogue import FEATURES
from ntuple.leaves.features.feature import (
    FunctionFeature,
    any_counts_cards,
    from_header,
    text_of,
    to_header,
)
from ntuple.leaves.insides import Columns, Sharer
from ntuple.leaves.interface import Arrays, Header, LearnedLeaf, Unknown
from ntuple.leaves.tables.halves import without_blank_halves
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.lookup import TABLES_MEMORY, prepare_tables, score_tables, start_tables
from ntuple.leaves.tables.shares import TableShares
from ntuple.leaves.tables.slots import new_indexer, packed_order, start_cursors
from ntuple.leaves.tables.windows import window_indexes

_FEATURE_VERSION = 1  # of every shipped feature, since none has changed its meaning


@dataclass(frozen=True, eq=False)
class TablesLeaf(LearnedLeaf):
    kind = "tables"

    layout: Layout
    rules: Rules
    weights: np.ndarray  # int16, in the score's UNIT
    origin: Header = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.weights.dtype != np.int16 or self.weights.shape != (self.layout.size,):
            raise ValueError(
                f"the layout takes {self.layout.size} int16 weights, "
                f"not {self.weights.shape} of {self.weights.dtype}"
            )
        object.__setattr__(self, "weights", np.ascontiguousarray(self.weights))

    @cached_property
    def sha256(self) -> str:
        digest = hashlib.sha256(json.dumps([self.layout.tuples, self.layout.hex_windows]).encode())
        digest.update(text_of(self.layout.own))
        digest.update(self.weights.astype("<i2", copy=False).data)
        return digest.hexdigest()

    @property
    def own_features(self) -> Sequence[FunctionFeature]:
        return self.layout.own

    @property
    def counts_cards(self) -> bool:
        return any_counts_cards(self.layout.features.values())

    @property
    def hand_words(self) -> int:
        return 0 if self._indexer.keeps_position else int(self._indexer.hand_tuples)

    @cached_property
    def played_weights(self) -> np.ndarray:
        """Those that it scores with."""
        return without_blank_halves(self.layout, self.weights)

    @cached_property
    def _indexer(self) -> Record:
        return new_indexer(self.layout, packed_order(self.layout))

    def install(self, evaluator: Evaluator) -> object:
        # Two threads may each fill a cached property, so `self` alone does not keep these alive.
        memory, indexer, weights = new_record(TABLES_MEMORY), self._indexer, self.played_weights
        memory.indexer, memory.weights = address_of(indexer), address_of(weights)
        start_cursors(self.layout, indexer, memory["cursors"])
        start_tables(memory)
        evaluator["memory"] = address_of(memory)
        evaluator["prepare"] = PREPARE.address(prepare_tables)
        evaluator["score_hand"] = SCORE_HAND.address(score_tables)
        return self, memory, indexer, weights

    def score_rows(self, columns: Columns) -> np.ndarray:
        layout = self.layout
        buckets = {
            name: np.searchsorted(feature.edges, columns([name])[:, 0], side="right")
            for name, feature in layout.features.items()
        }
        indexes = [
            start + np.ravel_multi_index([buckets[name] for name in names], shape)
            for names, shape, start in zip(
                layout.tuples, layout.shapes, layout.starts, strict=False
            )
        ]
        if layout.hex_windows:
            indexes += [layout.starts[-1] + window_indexes(columns, tile) for tile in range(HEXES)]
        return self.played_weights[np.array(indexes)].sum(axis=0, dtype=np.int64) / UNIT

    def sharers(self) -> list[Sharer]:
        return [TableShares(self.layout, self.played_weights)]

    @property
    def unshared(self) -> str:
        return "the hexes that it has built on" if self.layout.hex_windows else "rounding"

    @property
    def scoring_tables(self) -> Self:
        return self

    def to_file(self) -> tuple[Header, Arrays]:
        layout = self.layout
        header = {
            "layout": layout.header(),
            "features": {
                name: _FEATURE_VERSION
                for name, feature in layout.features.items()
                if feature not in layout.own
            },
            "own_features": to_header(layout.own),
        }
        return header, {"tables": self.weights}

    @classmethod
    def from_file(cls, header: Header, arrays: Arrays) -> Self:
        for name, version in header["features"].items():
            if name not in FEATURES or version != _FEATURE_VERSION:
                raise Unknown(f"the feature {name!r}")
        layout = Layout(**header["layout"], own=from_header(header.get("own_features", {})))
        return cls(layout, Rules(**header["rules"]), arrays["tables"], header["origin"])
