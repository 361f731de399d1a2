"""From stored games to the weights of a net. Only `model` and `trainer` import torch."""
