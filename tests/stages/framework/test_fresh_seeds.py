from itertools import pairwise

from ntuple.arena.seeds import evaluation_seeds, training_seeds
from ntuple.stages.framework.fresh_seeds import _BLOCKS, MAX_ROUNDS, MAX_TEST_SEEDS, SeedBlock
from ntuple.store.record import Tag
from ntuple.store.store import Store


def test_the_parts_of_blocks_never_overlap_and_stay_in_range():
    used = []
    for block in (SeedBlock(number, "") for number in (0, 1, _BLOCKS - 1)):
        used.append(evaluation_seeds(block.final(MAX_TEST_SEEDS)))
        used.append(evaluation_seeds(block.challenge(MAX_TEST_SEEDS)))
        used += [training_seeds(stream, 10**8) for stream in block.streams(0)]
        for number in range(1, MAX_ROUNDS + 1):
            used.append(evaluation_seeds(block.gate(number, MAX_TEST_SEEDS)))
            used += [training_seeds(stream, 10**8) for stream in block.streams(number)]
    used.sort(key=lambda seeds: seeds.start)
    assert all(first.stop <= second.start for first, second in pairwise(used))


def test_a_block_that_another_run_holds_is_passed_over(store):
    store, claims = Store(str(store)), []
    owners = [f"{7 + _BLOCKS * lap:x}" for lap in range(3)]  # hashes that pick the same block
    for owner in owners:
        claims.append(SeedBlock.claim(store, owner))
        with store.start("improve", "", {}, {}, {Tag.SEED_BLOCK: str(claims[-1])}):
            pass
    assert [claim.number for claim in claims] == [7, 8, 9]
    assert SeedBlock.claim(store, owners[1]) == claims[1]
