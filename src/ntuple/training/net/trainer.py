"""Gradient descent on a net's samples."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from ntuple.leaves.features.feature import FunctionFeature
from ntuple.leaves.net.inputs import inputs_in
from ntuple.leaves.net.leaf import NetLeaf
from ntuple.leaves.net.weights import NetWeights
from ntuple.leaves.tables.leaf import TablesLeaf
from ntuple.training.learner import Diverged, shuffled
from ntuple.training.net.model import Net
from ntuple.training.net.samples import Samples
from ntuple.training.net.settings import Optimiser, Shape

_SCHEDULES = {
    "linear": lambda progress: 1 - progress,
    "cosine": lambda progress: (1 + math.cos(math.pi * progress)) / 2,
    "constant": lambda progress: 1.0,
}
_MOMENTUM = 0.9
_WHITENING_POSITIONS = 10_000
_SCORING_BATCH = 4096


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@contextmanager
def _one_thread() -> Iterator[None]:
    """The order of a threaded sum, and so its last digits, would depend on the number of cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class NetTrainer:
    """On one machine's CPU, the same calls give the same weights, bit for bit."""

    def __init__(
        self,
        tables: TablesLeaf,
        shape: Shape,
        settings: Optimiser,
        seed: int,
        device: str,
        own: Sequence[FunctionFeature] = (),
    ) -> None:
        self._tables, self._settings, self._device = tables, settings, device
        inputs = inputs_in(shape.inputs, own)
        self._own = tuple(feature for feature in own if feature.name in inputs)
        self._net = Net(inputs, shape.layers, seed).to(device)
        matrices = [each for each in self._net.parameters() if each.ndim == 2]
        groups: list[dict[str, Any]] = [
            {"params": matrices, "weight_decay": settings.weight_decay},
            {"params": [each for each in self._net.parameters() if each.ndim < 2]},
        ]
        self._optimiser = (
            torch.optim.AdamW(groups, weight_decay=0, fused=True)
            if settings.name == "adamw"
            else torch.optim.SGD(groups, momentum=_MOMENTUM)
        )

    @_one_thread()
    def start(self, typical: Samples, init: NetWeights | None) -> None:
        """Learn the scale of the inputs, before anything else."""
        self._net.cpu().whiten(typical.inputs[:: 1 + len(typical.inputs) // _WHITENING_POSITIONS])
        if init:
            self._net.adopt(init)
        self._net.to(self._device)

    @_one_thread()
    def learn(self, samples: Samples, seed: int, start: float, end: float) -> float:
        """One shuffled pass, between two shares of the schedule. Returns the summed loss."""
        tensors = [torch.from_numpy(array).to(self._device) for array in samples]
        order = shuffled(len(samples.target), seed)
        steps = -(-len(order) // self._settings.batch)
        batches = torch.from_numpy(order).to(self._device).tensor_split(steps) if steps else ()
        summed = torch.zeros((), dtype=torch.float64, device=self._device)
        for step, rows in enumerate(batches):
            for group in self._optimiser.param_groups:
                group["lr"] = self._rate(start + (end - start) * (step + 0.5) / steps)
            self._optimiser.zero_grad()
            inputs, tables, target = (each.index_select(0, rows) for each in tensors)
            loss = torch.nn.functional.cross_entropy(self._net(inputs, tables), target)
            loss.backward()
            self._optimiser.step()
            summed += loss.detach() * len(rows)
        return float(summed)

    @_one_thread()
    @torch.no_grad()
    def scores(self, samples: Samples) -> np.ndarray:
        """By position and seat, in log-odds."""
        inputs, tables = (torch.from_numpy(array).split(_SCORING_BATCH) for array in samples[:2])
        scores = [
            self._net(*(each.to(self._device) for each in batch))
            for batch in zip(inputs, tables, strict=True)
        ]
        return torch.cat(scores).cpu().numpy()

    @_one_thread()
    def leaf(self) -> NetLeaf:
        try:
            return NetLeaf(self._tables, self._net.export(), self._own)
        except ValueError as error:
            raise Diverged(f"Training diverged: {error}. {self.remedy}") from error

    def state(self) -> dict[str, np.ndarray]:
        tensors = {f"net.{name}": each for name, each in self._net.state_dict().items()}
        for index, moments in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{index}.{name}": each for name, each in moments.items()}
        return {name: each.cpu().numpy().copy() for name, each in tensors.items()}

    def restore(self, state: dict[str, np.ndarray]) -> None:
        owners: dict[str, dict[str, torch.Tensor]] = {}
        for key, array in state.items():
            owner, name = key.split(".")
            owners.setdefault(owner, {})[name] = torch.tensor(array)
        self._net.load_state_dict(owners.pop("net"))
        moments = {int(index): each for index, each in owners.items()}
        self._optimiser.load_state_dict({**self._optimiser.state_dict(), "state": moments})

    def _rate(self, progress: float) -> float:
        settings = self._settings
        warmth = progress / settings.warmup if progress < settings.warmup else 1.0
        return settings.rate * warmth * _SCHEDULES[settings.schedule](progress)

    @property
    def remedy(self) -> str:
        """For a training that diverges."""
        return f"Lower optimiser.rate, which is {self._settings.rate}."
