"""A leaf of a net on top of tables."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ntuple.compiler.jit import Record, new_record
from ntuple.compiler.pointers import address_of
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import PREPARE, SCORE_HAND, Evaluator
from ntuple.leaves.interface import Leaf
from ntuple.leaves.net.inference import NET_MEMORY, prepare_net, score_net
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.tables.layout import Layout
from ntuple.leaves.tables.leaf import TablesLeaf


@dataclass(frozen=True, eq=False)
class NetLeaf(Leaf):
    tables: TablesLeaf  # blank under a net that stands alone
    net: NetWeights
    origin: dict[str, Any] = field(default_factory=dict)

    @property
    def rules(self) -> Rules:
        return self.tables.rules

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

    def check_rules(self, rules: Rules) -> None:
        self.tables.check_rules(rules)

    def install(self, evaluator: Evaluator) -> object:
        memory, net = new_record(NET_MEMORY), self._compiled
        memory.net = address_of(net)
        tables = self.tables.install(memory["tables"])
        evaluator["memory"] = address_of(memory)
        evaluator["prepare"] = PREPARE.address(prepare_net)
        evaluator["score_hand"] = SCORE_HAND.address(score_net)
        return memory, net, tables


def blank_tables(rules: Rules) -> TablesLeaf:
    """Tables that score every position 0."""
    layout = Layout([["points"]])
    return TablesLeaf(layout, rules, np.zeros(layout.size, np.int16))
