"""The net in torch.

It learns on whitened inputs, since many of them rise together as a game goes on. Whitening is
linear, so it is folded into the first layer: in each step, and in the exported weights.
"""

import numpy as np
import torch

from ntuple.leaves.net.weights import NetWeights

_RIDGE = 0.1  # added to each correlation eigenvalue, so that rare directions are not blown up
_LEAST_SPREAD = 0.3


class Net(torch.nn.Module):
    mean: torch.Tensor
    whitening: torch.Tensor

    def __init__(self, inputs: tuple[str, ...], hidden: int, head: int, seed: int) -> None:
        """It starts with an output of 0, and so scores as its tables do."""
        super().__init__()
        generator = torch.Generator().manual_seed(seed)

        def random(rows: int, columns: int) -> torch.nn.Parameter:
            return torch.nn.Parameter(torch.randn(rows, columns, generator=generator) / rows**0.5)

        self.inputs = inputs
        self.first, self.head = random(len(inputs), hidden), random(hidden, head)
        self.first_bias = torch.nn.Parameter(torch.zeros(hidden))
        self.head_bias = torch.nn.Parameter(torch.zeros(head))
        self.output = torch.nn.Parameter(torch.zeros(head))
        self.tables_share = torch.nn.Parameter(torch.ones(1))
        self.register_buffer("mean", torch.zeros(len(inputs)))
        self.register_buffer("whitening", torch.eye(len(inputs)))

    def forward(self, inputs: torch.Tensor, tables: torch.Tensor) -> torch.Tensor:
        """Scores by position and seat, in log-odds."""
        first, first_bias = self._folded()
        hidden = torch.addmm(first_bias, inputs.flatten(0, 1).float(), first).relu_()
        head = torch.addmm(self.head_bias, hidden, self.head).relu_()
        return (head @ self.output).view_as(tables) + self.tables_share * tables

    @torch.no_grad()
    def whiten(self, inputs: np.ndarray) -> None:
        """Fit the whitening to a sample. An input that never varies in it gets no weight."""
        values = torch.from_numpy(inputs).flatten(0, 1).double()
        mean, spread = values.mean(0), values.std(0, correction=0)
        scale = 1 / spread.clamp(min=_LEAST_SPREAD)
        values = (values - mean) * scale
        sizes, axes = torch.linalg.eigh(values.T @ values / len(values))
        decorrelation = axes * (sizes + _RIDGE).rsqrt() @ axes.T
        self.mean.copy_(mean)
        self.whitening.copy_((scale * (spread > 0))[:, None] * decorrelation)

    @torch.no_grad()
    def adopt(self, weights: NetWeights) -> None:
        """Score as these weights do, wherever the whitening lets an input count."""
        given = {name: torch.tensor(array) for name, array in weights.arrays().items()}
        given["first_bias"] += self.mean @ given["first"]
        given["first"] = torch.linalg.pinv(self.whitening.double()) @ given["first"].double()
        for name, parameter in self.named_parameters():
            parameter.copy_(given[name])

    @torch.no_grad()
    def export(self) -> NetWeights:
        tensors: dict[str, torch.Tensor] = dict(self.named_parameters())
        tensors["first"], tensors["first_bias"] = self._folded()
        arrays = {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}
        return NetWeights(self.inputs, **arrays)

    def _folded(self) -> tuple[torch.Tensor, torch.Tensor]:
        first = self.whitening @ self.first
        return first, self.first_bias - self.mean @ first
