"""A seat's belief from Python: saving it, restoring it, and asking whether it allows a deal."""

import ctypes
from typing import Any

import numpy as np

from ntuple.belief.interface import Belief
from ntuple.belief.ledger import (
    LEDGER,
    PILE,
    WORLD,
    Ledger,
    hand_size,
    ledger_at,
    live_world,
)
from ntuple.compiler.jit import jit
from ntuple.game.cards import KINDS, count, covers
from ntuple.game.rules import MAX_SEATS
from ntuple.game.state import State

_KNOWLEDGE = ("sure", "spread", "worlds", "bounds")  # the fields of a ledger that hold no address


def save_belief(belief: Belief) -> dict[str, Any] | None:
    """Copies that hold no address, or None for a belief without memory."""
    if not belief["reset"]:
        return None
    ledger = _array_at(belief["memory"], LEDGER, 1)
    live = _array_at(ledger["live"][0], WORLD, ledger["worlds"][0])
    return {"live": live.copy(), **{name: ledger[name].copy() for name in _KNOWLEDGE}}


def restore_belief(belief: Belief, saved: dict[str, Any] | None) -> None:
    """Into a belief of the same method that has been reset."""
    if saved is not None:
        ledger = _array_at(belief["memory"], LEDGER, 1)
        for name in _KNOWLEDGE:
            ledger[name] = saved[name]
        _array_at(ledger["live"][0], WORLD, ledger["cap"][0])[: len(saved["live"])] = saved["live"]


def _array_at(address: int, dtype: np.dtype, length: int) -> np.ndarray:
    memory = (ctypes.c_char * (int(length) * dtype.itemsize)).from_address(int(address))
    return np.frombuffer(memory, dtype)  # type: ignore[call-overload]


@jit
def allows(belief: Belief, state: State) -> bool:
    """Whether these hands fit all that the belief has seen. True moves from them keep it sound."""
    if not belief.reset:
        return True
    ledger = ledger_at(belief.memory)
    for seat in range(MAX_SEATS):
        if not covers(state.hand[seat], ledger.sure[seat]):
            return False
    for index in range(ledger.worlds):
        differing = 0
        for seat in range(MAX_SEATS):
            extra = live_world(ledger, index).extra[seat]
            differing |= state.hand[seat] ^ ledger.sure[seat] + extra
        if not differing:
            return True
    return not ledger.worlds and _within_bounds(ledger, state)


@jit
def _within_bounds(ledger: Ledger, state: State) -> bool:
    bounds = ledger.bounds
    for seat in range(MAX_SEATS):
        if hand_size(state.hand[seat] - ledger.sure[seat]) != bounds.unknown[seat]:
            return False
    for resource in range(KINDS):
        discarded = bounds.unplaced[resource]
        for seat in range(MAX_SEATS):
            extra = count(state.hand[seat] - ledger.sure[seat], resource)
            discarded -= extra
            if extra > bounds.most[seat, resource]:
                return False
        if not 0 <= discarded <= bounds.most[PILE, resource]:
            return False
    return True
