"""Seeds that nothing else has used: a block for each run, with a part for each purpose."""

from dataclasses import dataclass

from ntuple.arena.seeds import SEED_LIMIT, TRAINING_STREAMS
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

MAX_ROUNDS = 511
MAX_TEST_SEEDS = 2**16  # of one part
_STREAMS_A_ROUND = 4  # one for each kind of game
_PARTS = MAX_ROUNDS + 1
# Blocks lie in the upper halves of the streams and the evaluation seeds, far from what users type.
_BLOCKS = TRAINING_STREAMS // 2 // (_PARTS * _STREAMS_A_ROUND)


@dataclass(frozen=True)
class SeedBlock:
    number: int
    owner: str  # a hash of all that decides its run

    @staticmethod
    def picked_by(owner: str) -> "SeedBlock":
        return SeedBlock(int(owner, 16) % _BLOCKS, owner)

    @staticmethod
    def claim(store: Store, owner: str) -> "SeedBlock":
        """The hash picks it, so another store plays the same seeds. One that is taken is passed."""
        blocks = filter(None, map(SeedBlock.of, store.runs(deleted_too=True)))
        taken = {block.owner: block.number for block in blocks}
        number = taken.pop(owner, SeedBlock.picked_by(owner).number)
        while number in taken.values():
            number = (number + 1) % _BLOCKS
        return SeedBlock(number, owner)

    @staticmethod
    def of(run: Run) -> "SeedBlock | None":
        number, _, owner = run.tags.get(Tag.SEED_BLOCK, "").partition(" ")
        return SeedBlock(int(number), owner) if owner else None

    def __str__(self) -> str:
        return f"{self.number} {self.owner}"

    def streams(self, round_number: int) -> range:
        """Values for the `seed` of `selfplay`. Rounds count from 1; 0 is for held-out games."""
        first = TRAINING_STREAMS // 2 + self._part(round_number) * _STREAMS_A_ROUND
        return range(first, first + _STREAMS_A_ROUND)

    def gate(self, round_number: int, seeds: int) -> range:
        first = SEED_LIMIT // 2 + self._part(round_number) * MAX_TEST_SEEDS
        return range(first, first + seeds)

    def final(self, seeds: int) -> range:
        """For the figure of what the run chose. A run without gates may take their parts too."""
        return self.gate(0, seeds)

    def challenge(self, seeds: int) -> range:
        """For a test against the leaf that holds an alias."""
        first = self.final(seeds).start + SEED_LIMIT // 4
        return range(first, first + seeds)

    def _part(self, round_number: int) -> int:
        return self.number * _PARTS + round_number
