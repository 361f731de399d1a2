"""The interface between a belief and the players and game loop that use it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ntuple.compiler.jit import Record, record_type
from ntuple.compiler.pointers import Slot
from ntuple.game.board import BOARD
from ntuple.game.cards import KINDS
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import STATE

Belief: TypeAlias = Record

BELIEF = record_type(
    seat=np.int64,  # the observer
    memory=np.int64,  # the address of the method's own record
    # Addresses of the method's functions. A method without memory has 0 for the first two.
    reset=np.int64,
    witness=np.int64,
    sample=np.int64,
    expect=np.int64,
)
EXPECTATION = record_type(cards=(np.float64, (MAX_SEATS, KINDS)))

RESET = Slot(None, BELIEF, BOARD)
"""(belief, board): a game begins."""
WITNESS = Slot(None, BELIEF, BOARD, STATE, int, STATE)
"""(belief, board, before, move, after): take in what the observer sees of a true move."""
SAMPLE = Slot(None, BELIEF, BOARD, STATE, int)
"""(belief, board, world, key): turn up the rivals' resource cards in a copy of an observation."""
EXPECT = Slot(None, BELIEF, BOARD, STATE, EXPECTATION)
"""(belief, board, seen, expectation): the mean of every seat's cards."""

reset_belief, witness = RESET.call, WITNESS.call
sample_hands, expect_hands = SAMPLE.call, EXPECT.call


@dataclass(frozen=True)
class BeliefMethod:
    """One way to form a belief, as `jit` functions for the slots above."""

    sample: Callable[..., Any]
    expect: Callable[..., Any]
    memory: np.dtype | None = None
    reset: Callable[..., Any] | None = None
    witness: Callable[..., Any] | None = None

    def install(self, belief: Belief, seat: int) -> Record:
        """Point a BELIEF record at this method. Keep the returned memory alive while in use."""
        memory = np.zeros(1, self.memory or np.int64)
        belief["seat"], belief["memory"] = seat, memory.ctypes.data
        belief["sample"] = SAMPLE.address(self.sample)
        belief["expect"] = EXPECT.address(self.expect)
        for name, slot in (("reset", RESET), ("witness", WITNESS)):
            function = getattr(self, name)
            belief[name] = slot.address(function) if function else 0
        return memory
