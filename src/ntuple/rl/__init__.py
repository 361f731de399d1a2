"""Environments for reinforcement learning, which need the extra `rl`. See docs/bots.md."""

from ntuple.rl.aec import make_aec
from ntuple.rl.environments import make, make_vector
from ntuple.rl.policies import ACTIONS, COLUMNS, decode, encode

__all__ = ["ACTIONS", "COLUMNS", "decode", "encode", "make", "make_aec", "make_vector"]
