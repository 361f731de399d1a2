"""What a stage's work is handed: its run, a session for nested stages, blocks and fresh seeds."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ntuple.stages.framework.fresh_seeds import SeedBlock
from ntuple.stages.framework.session import Session
from ntuple.store.active import ActiveRun
from ntuple.store.record import Tag


@dataclass(frozen=True)
class Block:
    """Work that is stored together, so a stop loses no more than this."""

    files: tuple[str, ...]
    parts: Sequence[range]  # one for each batch; its length counts towards the progress
    store: Callable[[list[Any]], None]  # writes the files, from the result of each batch
    # Called only if the block is worked. None: the parts themselves are the batches.
    batches: Callable[[], Iterable[Any]] | None = None

    @property
    def size(self) -> int:
        return sum(map(len, self.parts))


class Job:
    def __init__(self, run: ActiveRun, session: Session, name: str, owner: Callable[[], str]):
        self.run, self.artifacts, self.name, self._owner = run, run.artifacts, name, owner
        self.session, self.store = session.nested_in(run.id), session.store

    @cached_property
    def fresh(self) -> SeedBlock:
        block = SeedBlock.of(self.store.find(self.run.id))
        if block is None:
            block = SeedBlock.claim(self.store, self._owner())
            self.run.set_tag(Tag.SEED_BLOCK, str(block))
        return block

    def in_blocks(
        self, blocks: Sequence[Block], function: Callable[[Any, Any], Any], shared: Any, unit: str
    ) -> Generator[Block, None, None]:
        """Yields each block in order, once it is stored. Only those that the run lacks are worked.

        The executor calls `function(shared, batch)`.
        """
        lacking = [not all(map(self.artifacts.intact, block.files)) for block in blocks]
        missing = [block for block, lacks in zip(blocks, lacking, strict=True) if lacks]
        batches = (
            batch
            for block in missing
            for batch in (block.batches() if block.batches else block.parts)
        )
        total = sum(block.size for block in blocks)
        done = total - sum(block.size for block in missing)
        with (
            closing(self.session.executor.map(function, shared, batches)) as worked,
            self.session.progress.task(self.name, total, unit, done) as advance,
        ):
            for block, lacks in zip(blocks, lacking, strict=True):
                if lacks:
                    results = []
                    for part in block.parts:
                        results.append(next(worked))
                        advance(len(part))
                    block.store(results)
                yield block
