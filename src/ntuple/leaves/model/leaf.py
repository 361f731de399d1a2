"""A leaf of a user's model, with the fast leaf that searches for it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ntuple.compiler.jit import new_record
from ntuple.game.rules import Rules
from ntuple.leaves.evaluator import EVALUATOR, UNIT, VIEW, Evaluator
from ntuple.leaves.features.feature import FunctionFeature, from_header, text_of, to_header
from ntuple.leaves.hand import HandLeaf
from ntuple.leaves.insides import LEAF_SCORE, Columns, InputFunction, Sharer
from ntuple.leaves.interface import Arrays, Header, Leaf, LearnedLeaf, SecondOpinion, Unknown
from ntuple.leaves.kinds import leaf_class
from ntuple.leaves.model.inputs import InputReader, input_names
from ntuple.leaves.model.one_by_one import install_one_by_one
from ntuple.leaves.model.runtime import Model, open_model
from ntuple.leaves.positions import Positions, score_positions
from ntuple.leaves.tables.leaf import TablesLeaf

MAX_CHOICES = 12
_LARGEST_OUTPUT = 1e9  # in log-odds, so that it fits an integer
_HIGHEST_SCORE = 16 * UNIT


@dataclass(frozen=True, eq=False)
class ModelLeaf(LearnedLeaf):
    kind = "model"

    name: str  # of the file that it came from, for messages
    onnx: bytes = field(repr=False)
    inputs: tuple[str, ...]
    own: tuple[FunctionFeature, ...]  # the user's features among the inputs
    fast: Leaf
    adds: bool  # whether the fast leaf's score is added to the model's
    choices: int  # how many of a decision's best the model judges
    rules: Rules
    origin: Header = field(default_factory=dict)

    def __post_init__(self) -> None:
        if type(self.choices) is not int or not 2 <= self.choices <= MAX_CHOICES:
            raise ValueError(f"it judges {self.choices!r} choices, not 2 to {MAX_CHOICES}")

    @cached_property
    def sha256(self) -> str:
        rest = [self.inputs, self.fast.sha256, self.adds, self.choices]
        return hashlib.sha256(json.dumps(rest).encode() + text_of(self.own) + self.onnx).hexdigest()

    @property
    def own_features(self) -> Sequence[FunctionFeature]:
        return self.own

    @property
    def fast_leaf(self) -> Leaf:
        return self.fast

    def parts(self) -> tuple[Leaf, ...]:
        return self, *self.fast.parts()

    def open(self) -> Model:
        """Refuses a model that breaks the rules of `runtime.py`."""
        return open_model(self.name, self.onnx, len(self.inputs))

    def scorer(self) -> "Scorer":
        return Scorer(self)

    def scores(self, positions: Positions) -> np.ndarray:
        return self.scorer()(positions)[1]

    def install(self, evaluator: Evaluator) -> object:
        scorer = self.scorer()
        return install_one_by_one(evaluator, lambda positions: scorer(positions)[1])

    def second_opinion(self) -> SecondOpinion:
        return SecondOpinion(self.choices, self.scorer())

    def score_rows(self, columns: Columns) -> np.ndarray:
        needs_fast = self.adds or LEAF_SCORE in self.inputs
        fast = self.fast.score_rows(columns) if needs_fast else np.zeros(0)
        inputs = [fast if name == LEAF_SCORE else columns([name])[:, 0] for name in self.inputs]
        scores = self.open()(np.stack(inputs, axis=1, dtype=np.float32))
        return scores + fast if self.adds else scores

    def sharers(self) -> list[Sharer]:
        return self.fast.sharers() if self.adds else []

    @property
    def unshared(self) -> str:
        return "the model's own judgement"

    def input_function(self) -> InputFunction:
        scorer = self.scorer()
        return InputFunction(self.inputs, lambda positions: scorer.rows(positions)[1], self.open())

    @property
    def scoring_tables(self) -> TablesLeaf | None:
        return self.fast.scoring_tables if self.adds else None

    @property
    def model_file(self) -> bytes:
        return self.onnx

    def to_file(self) -> tuple[Header, Arrays]:
        fast, arrays = self.fast.to_file() if isinstance(self.fast, LearnedLeaf) else ({}, {})
        header = {
            "model": {
                "name": self.name,
                "inputs": self.inputs,
                "adds": self.adds,
                "choices": self.choices,
            },
            "own_features": to_header(self.own),
            "fast": fast | {"kind": self.fast.kind},
        }
        return header, arrays | {"onnx": np.frombuffer(self.onnx, np.uint8)}

    @classmethod
    def from_file(cls, header: Header, arrays: Arrays) -> Self:
        model, own = header["model"], from_header(header["own_features"])
        for name in set(model["inputs"]) - set(input_names(own)):
            raise Unknown(f"the input {name!r}")
        return cls(
            name=str(model["name"]),
            onnx=arrays.pop("onnx").tobytes(),
            inputs=tuple(model["inputs"]),
            own=own,
            fast=_fast_leaf(header["fast"] | {"rules": header["rules"], "origin": {}}, arrays),
            adds=model["adds"],
            choices=model["choices"],
            rules=Rules(**header["rules"]),
            origin=header["origin"],
        )


def _fast_leaf(header: Header, arrays: Arrays) -> Leaf:
    kind = header["kind"]
    return HandLeaf() if kind == HandLeaf.kind else leaf_class(kind).from_file(header, arrays)


class Scorer:
    """For one thread."""

    def __init__(self, leaf: ModelLeaf) -> None:
        self._model, self._read = leaf.open(), InputReader(leaf.inputs, leaf.own)
        self._fast, self._view, self._adds = new_record(EVALUATOR), new_record(VIEW), leaf.adds
        self._kept_alive = leaf.fast.install(self._fast)

    def __call__(self, positions: Positions) -> tuple[np.ndarray, np.ndarray]:
        """The fast leaf's scores and the whole leaf's, each as `Leaf.scores` gives them."""
        fast, rows = self.rows(positions)
        output = self._model(rows).reshape(fast.shape)
        scores = np.rint(output.astype(float).clip(-_LARGEST_OUTPUT, _LARGEST_OUTPUT) * UNIT)
        if np.abs(scores).max() > _HIGHEST_SCORE:
            # Only the differences between seats count, and `odds_of` has a limited range.
            top = scores.max(axis=1, keepdims=True)
            scores -= top - top.clip(-_HIGHEST_SCORE, _HIGHEST_SCORE)
        return fast, scores.astype(np.int64) + (fast if self._adds else 0)

    def rows(self, positions: Positions) -> tuple[np.ndarray, np.ndarray]:
        """The fast leaf's scores, and what the model is given."""
        fast = np.empty((len(positions.states), positions.players), np.int64)
        score_positions(self._fast, self._view, positions, fast)
        return fast, self._read(positions, fast)
