"""A leaf of a net on top of tables."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ntuple.compiler.jit import Record, new_record
from ntuple.compiler.pointers import address_of
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import PREPARE, SCORE_HAND, Evaluator
from ntuple.leaves.interface import Arrays, Header, Leaf, LearnedLeaf, Unknown
from ntuple.leaves.net.inference import NET_MEMORY, prepare_net, score_net
from ntuple.leaves.net.inputs import INPUTS
from ntuple.leaves.net.weights import ARRAYS, NetWeights
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf


@dataclass(frozen=True, eq=False)
class NetLeaf(LearnedLeaf):
    kind = "net"

    tables: TablesLeaf  # blank under a net that stands alone
    net: NetWeights
    origin: Header = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", self.tables.rules)

    @cached_property
    def sha256(self) -> str:
        shape = [self.tables.sha256, self.net.inputs, self.net.head.shape]
        digest = hashlib.sha256(json.dumps(shape).encode())
        for array in self.net.arrays().values():
            digest.update(array.astype("<f4").tobytes())
        return digest.hexdigest()

    @cached_property
    def _compiled(self) -> Record:
        return self.net.compiled()

    def parts(self) -> tuple[Leaf, ...]:
        return self, self.tables

    def install(self, evaluator: Evaluator) -> object:
        memory, net = new_record(NET_MEMORY), self._compiled
        memory.net = address_of(net)
        tables = self.tables.install(memory["tables"])
        evaluator["memory"] = address_of(memory)
        evaluator["prepare"] = PREPARE.address(prepare_net)
        evaluator["score_hand"] = SCORE_HAND.address(score_net)
        return memory, net, tables

    def to_file(self) -> tuple[Header, Arrays]:
        header, arrays = self.tables.to_file()
        return header | {"inputs": self.net.inputs}, arrays | self.net.arrays()

    @classmethod
    def from_file(cls, header: Header, arrays: Arrays) -> Self:
        for name in header["inputs"]:
            if name not in INPUTS:
                raise Unknown(f"the input {name!r}")
        net = NetWeights(tuple(header["inputs"]), **{name: arrays[name] for name in ARRAYS})
        return cls(TablesLeaf.from_file(header | {"origin": {}}, arrays), net, header["origin"])


def blank_tables(rules: Rules) -> TablesLeaf:
    """Tables that score every position 0."""
    layout = Layout([["points"]])
    return TablesLeaf(layout, rules, np.zeros(layout.size, np.int16))
