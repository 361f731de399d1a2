"""The seeds of an improvement: a block of its own, with a part for each purpose and round."""

from dataclasses import dataclass

from ntuple.arena.seeds import SEED_LIMIT, TRAINING_STREAMS
from ntuple.store.record import Tag
from ntuple.store.store import Store

MAX_ROUNDS = 511
MAX_TEST_SEEDS = 2**16  # of one gate, or of the last figure
_STREAMS_A_ROUND = 4  # one for each kind of game
_PARTS = MAX_ROUNDS + 1
# Blocks lie in the upper halves of the streams and the evaluation seeds, far from what users type.
_BLOCKS = TRAINING_STREAMS // 2 // (_PARTS * _STREAMS_A_ROUND)


@dataclass(frozen=True)
class SeedBlock:
    number: int
    owner: str  # a hash of all that decides the improvement

    @staticmethod
    def claim(store: Store, owner: str) -> "SeedBlock":
        """The hash picks it, so another store gives the same leaf. One that is taken is passed."""
        tags = [run.tags.get(Tag.SEED_BLOCK, "").split() for run in store.of_stage("improve")]
        taken = {tag[1]: int(tag[0]) for tag in tags if tag}
        number = taken.pop(owner, int(owner, 16) % _BLOCKS)
        while number in taken.values():
            number = (number + 1) % _BLOCKS
        return SeedBlock(number, owner)

    @property
    def tags(self) -> dict[Tag, str]:
        return {Tag.SEED_BLOCK: f"{self.number} {self.owner}"}

    def streams(self, round_number: int) -> range:
        """Values for the `seed` of `selfplay`. Rounds count from 1."""
        first = TRAINING_STREAMS // 2 + self._part(round_number) * _STREAMS_A_ROUND
        return range(first, first + _STREAMS_A_ROUND)

    def gate(self, round_number: int, seeds: int) -> range:
        first = SEED_LIMIT // 2 + self._part(round_number) * MAX_TEST_SEEDS
        return range(first, first + seeds)

    def final(self, seeds: int) -> range:
        return self.gate(0, seeds)

    def _part(self, round_number: int) -> int:
        return self.number * _PARTS + round_number
