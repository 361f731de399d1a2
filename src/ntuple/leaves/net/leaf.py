"""A leaf of a net on top of tables."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.compiler.pointers import address_of
from ntuple.game.rules import Rules
from ntuple.leaves.amounts import AmountReader
from ntuple.leaves.evaluator import PREPARE, SCORE_HAND, Evaluator
from ntuple.leaves.features.feature import (
    FunctionFeature,
    any_counts_cards,
    from_header,
    text_of,
    to_header,
)
from ntuple.leaves.insides import Columns, InputFunction, Sharer
from ntuple.leaves.interface import Arrays, Header, Leaf, LearnedLeaf
from ntuple.leaves.net.compiled import CompiledNet
from ntuple.leaves.net.inference import NET_MEMORY, prepare_net, score_net
from ntuple.leaves.net.inputs import sources_of
from ntuple.leaves.net.limits import LARGEST_INPUT
from ntuple.leaves.net.shares import NetShares
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.positions import Positions
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.leaves.tables.shares import TableShares


@dataclass(frozen=True, eq=False)
class NetLeaf(LearnedLeaf):
    kind = mark = "net"

    tables: TablesLeaf  # blank under a net that stands alone
    net: NetWeights
    own: Sequence[FunctionFeature] = ()  # the user's features among its inputs
    origin: Header = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", self.tables.rules)
        sources_of(self.net.inputs, self.own)

    @cached_property
    def sha256(self) -> str:
        shape = [self.tables.sha256, self.net.inputs, self.net.widths]
        digest = hashlib.sha256(json.dumps(shape).encode())
        digest.update(text_of(self.own))
        for array in self.net.arrays().values():
            digest.update(array.astype("<f4").tobytes())
        return digest.hexdigest()

    @property
    def own_features(self) -> Sequence[FunctionFeature]:
        return self.own

    def parts(self) -> tuple[Leaf, ...]:
        return self, self.tables

    @cached_property
    def _compiled(self) -> CompiledNet:
        return CompiledNet(self.net, sources_of(self.net.inputs, self.own))

    @property
    def counts_cards(self) -> bool:
        return self.tables.counts_cards or any_counts_cards(sources_of(self.net.inputs, self.own))

    def install(self, evaluator: Evaluator) -> object:
        memory = new_record(NET_MEMORY)
        evaluator["memory"] = address_of(memory)
        evaluator["prepare"] = PREPARE.address(prepare_net)
        evaluator["score_hand"] = SCORE_HAND.address(score_net)
        return memory, self._compiled.start(memory), self.tables.install(memory["tables"])

    def score_rows(self, columns: Columns) -> np.ndarray:
        of_tables = self.net.tables_share * self.tables.score_rows(columns)
        return self.net.forward(columns(self.net.inputs)) + of_tables

    def sharers(self) -> list[Sharer]:
        tables, share = self.tables, float(self.net.tables_share[0])
        return [
            TableShares(tables.layout, tables.played_weights, share),
            NetShares(self.net, self.own),
        ]

    @property
    def unshared(self) -> str:
        return self.tables.unshared

    def input_function(self) -> InputFunction:
        read = AmountReader(self.net.inputs, self.own)

        def rows(positions: Positions) -> np.ndarray:
            amounts = read(positions).clip(-LARGEST_INPUT, LARGEST_INPUT)
            return amounts.reshape(-1, len(self.net.inputs)).astype(np.float32)

        return InputFunction(self.net.inputs, rows, self.net.forward)

    @property
    def scoring_tables(self) -> TablesLeaf:
        return self.tables

    def to_file(self) -> tuple[Header, Arrays]:
        header, arrays = self.tables.to_file()
        header |= {"inputs": self.net.inputs, "own_inputs": to_header(self.own)}
        return header, arrays | self.net.arrays()

    @classmethod
    def from_file(cls, header: Header, arrays: Arrays) -> Self:
        tables = TablesLeaf.from_file(header | {"origin": {}}, arrays)
        net = NetWeights.from_arrays(tuple(header["inputs"]), arrays)
        return cls(tables, net, from_header(header.get("own_inputs", {})), header["origin"])


def blank_tables(rules: Rules) -> TablesLeaf:
    """Tables that score every position 0."""
    layout = Layout([["points"]])
    return TablesLeaf(layout, rules, np.zeros(layout.size, np.int16))
