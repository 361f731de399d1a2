"""The net in torch.

It learns on whitened inputs, since many of them rise together as a game goes on. Whitening is
linear, so it is folded into the first layer: in each step, and in the exported weights.
"""

import math

import numpy as np
import torch

from ntuple.leaves.net.compiled import unit_scales
from ntuple.leaves.net.layers import FEW_INPUTS
from ntuple.leaves.net.weights import NetWeights, array_shapes, layer_name

_RIDGE = 0.1  # added to each correlation eigenvalue, so that rare directions are not blown up
_LEAST_SPREAD = 0.3


class Net(torch.nn.Module):
    mean: torch.Tensor
    whitening: torch.Tensor
    resting: torch.Tensor  # the first layer's weights for the inputs that the data never varies
    # The parameters have the names of a leaf file's tensors.
    first: torch.Tensor
    first_bias: torch.Tensor
    output: torch.Tensor
    tables_share: torch.Tensor

    def __init__(self, inputs: tuple[str, ...], widths: list[int], seed: int) -> None:
        """It starts with an output of 0, and so scores as its tables do."""
        super().__init__()
        generator = torch.Generator().manual_seed(seed)
        self.inputs, self.depth = inputs, len(widths)
        for name, shape in array_shapes(len(inputs), widths).items():
            start = torch.full(shape, float(name == "tables_share"))
            if len(shape) == 2:
                start = torch.randn(shape, generator=generator) / shape[0] ** 0.5
            self.register_parameter(name, torch.nn.Parameter(start))
        torch.nn.init.constant_(self.first_bias, _first_bias(widths[0]))
        self.register_buffer("mean", torch.zeros(len(inputs)))
        self.register_buffer("whitening", torch.eye(len(inputs)))
        self.register_buffer("resting", torch.zeros_like(self.first))

    def forward(self, inputs: torch.Tensor, tables: torch.Tensor) -> torch.Tensor:
        """Scores by position and seat, in log-odds."""
        first, first_bias = self._folded()
        values = torch.addmm(first_bias, inputs.flatten(0, 1).float(), first).relu_()
        for name in map(layer_name, range(1, self.depth)):
            values = torch.addmm(getattr(self, f"{name}_bias"), values, getattr(self, name)).relu_()
        return (values @ self.output).view_as(tables) + self.tables_share * tables

    @torch.no_grad()
    def whiten(self, inputs: np.ndarray) -> None:
        """Fit the whitening to a sample. An input that never varies in it learns nothing."""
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
        """Score as these weights do. An input that they lack starts with no weight."""
        given = {name: torch.tensor(array) for name, array in weights.arrays().items()}
        first = torch.zeros_like(self.first)
        first[[self.inputs.index(name) for name in weights.inputs]] = given["first"]
        given["first"] = first
        self.resting.copy_(first * ~self.whitening.any(dim=1, keepdim=True))
        given["first_bias"] += self.mean @ given["first"]
        given["first"] = torch.linalg.pinv(self.whitening.double()) @ given["first"].double()
        for name, parameter in self.named_parameters():
            parameter.copy_(given[name])

    @torch.no_grad()
    def export(self) -> NetWeights:
        tensors: dict[str, torch.Tensor] = dict(self.named_parameters())
        tensors["first"], tensors["first_bias"] = self._folded()
        arrays = {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}
        exact = NetWeights.from_arrays(self.inputs, arrays)  # which refuses weights that diverged
        # Play rounds the first layer. Rounded here, the bias makes up for that at the mean input.
        first, bias = exact.layers[0]
        scale = unit_scales(first, bias)
        arrays["first"] = (np.rint(first * scale) / scale).astype(np.float32)
        arrays["first_bias"] = bias + self.mean.cpu().numpy() @ (first - arrays["first"])
        return NetWeights.from_arrays(self.inputs, arrays)

    def _folded(self) -> tuple[torch.Tensor, torch.Tensor]:
        first = self.whitening @ self.first + self.resting
        return first, self.first_bias - self.mean @ first


def _first_bias(width: int) -> float:
    """Where it starts. Most units of a wide layer are then 0, and play skips those."""
    return float(np.interp(math.log2(width / FEW_INPUTS), (0, 2), (0, -1.2)))
