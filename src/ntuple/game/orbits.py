"""Counting set-ups up to symmetry, for any frame, by Burnside's lemma.

The number of orbits of a group is the mean number of things that one of its members leaves fixed.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Permutation: TypeAlias = tuple[int, ...]
Layout: TypeAlias = tuple[int, ...]
"""The number token on each hex, and 0 on the desert."""


@dataclass(frozen=True)
class Symmetry:
    """A motion that maps the frame onto itself: where each place gets its new content from."""

    hexes: Permutation
    harbours: Permutation
    mirrored: bool


@dataclass(frozen=True)
class Census:
    setups: int
    burnside: int  # the set-ups that each symmetry fixes, averaged over all symmetries
    distinct: int  # classes of set-ups that some symmetry turns into each other
    symmetries: int
    acting: int  # the symmetries that turn every legal set-up into a legal one


def permuted(items: Sequence[T], permutation: Permutation) -> tuple[T, ...]:
    return tuple(items[place] for place in permutation)


def take_census(
    symmetries: Sequence[Symmetry],
    layouts: set[Layout],
    terrain: Sequence[Hashable],
    harbours: Sequence[Hashable],
) -> Census:
    """A set-up is a legal layout, with `terrain` on its numbered hexes and `harbours` anywhere."""

    def fixed(symmetry: Symmetry, among: set[Layout]) -> int:
        boards = sum(
            _fixed_arrangements(symmetry.hexes, [bool(token) for token in layout], terrain)
            for layout in among
            if permuted(layout, symmetry.hexes) == layout
        )
        return boards * _fixed_arrangements(symmetry.harbours, [True] * len(harbours), harbours)

    def mean_fixed(among: set[Layout]) -> int:
        return sum(fixed(symmetry, among) for symmetry in symmetries) // len(symmetries)

    images = [{permuted(layout, symmetry.hexes) for layout in layouts} for symmetry in symmetries]
    identity = Symmetry(tuple(range(len(symmetries[0].hexes))), tuple(range(len(harbours))), False)
    return Census(
        setups=fixed(identity, layouts),
        burnside=mean_fixed(layouts),
        # The lemma needs a set that the group maps onto itself. Adding the images gives one, in
        # which every orbit still holds a legal set-up.
        distinct=mean_fixed(set().union(*images)),
        symmetries=len(symmetries),
        acting=images.count(layouts),
    )


def _fixed_arrangements(
    permutation: Permutation, used: Sequence[bool], tiles: Sequence[Hashable]
) -> int:
    """The ways to lay the tiles on the used places with one kind on each cycle."""
    lengths = sorted(len(cycle) for cycle in _cycles(permutation) if used[cycle[0]])
    return _fillings(tuple(lengths), tuple(Counter(tiles).values()))


@cache
def _fillings(lengths: tuple[int, ...], left: tuple[int, ...]) -> int:
    """The ways to fill cycles of these lengths, with so many tiles of each kind left."""
    if not lengths:
        return 1
    return sum(
        _fillings(lengths[1:], (*left[:kind], supply - lengths[0], *left[kind + 1 :]))
        for kind, supply in enumerate(left)
        if supply >= lengths[0]
    )


def _cycles(permutation: Permutation) -> list[list[int]]:
    cycles: list[list[int]] = []
    for start in range(len(permutation)):
        cycle = [start]
        while permutation[cycle[-1]] != start:
            cycle.append(permutation[cycle[-1]])
        if start == min(cycle):
            cycles.append(cycle)
    return cycles
