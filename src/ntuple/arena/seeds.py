"""Game seeds. Each purpose has a range of its own, so no game serves two of them.

Seeds are non-negative 64-bit integers, and evaluation seed n is game seed n.
"""

import re

from ntuple.errors import UserError

SEED_LIMIT = 2**48  # evaluation and validation seeds are numbered below this
MAX_SEEDS = 1_000_000  # in one range that a user writes
TRAINING_STREAMS = 2**30
GAMES_PER_STREAM = 2**32

_VALIDATION_START = 1 << 60
_TRAINING_START = 4 << 60


def parse_seeds(text: str) -> range:
    """`0-63`, both ends included, or a single seed."""
    match = re.fullmatch(r"\s*([0-9]{1,30})\s*(?:-\s*([0-9]{1,30})\s*)?", text)
    if not match:
        raise UserError(f"Cannot read the seeds '{text}'. Write them as 0-63, both ends included.")
    first, last = int(match[1]), int(match[2] or match[1])
    if last < first:
        raise UserError(f"The seed range {text} is reversed. Write {last}-{first}.")
    if last >= SEED_LIMIT:
        raise UserError(f"The seeds {text} are too large. Seeds end at {SEED_LIMIT - 1}.")
    if last - first >= MAX_SEEDS:
        raise UserError(f"The seeds {text} are too many. One run takes at most {MAX_SEEDS:,}.")
    return range(first, last + 1)


def format_seeds(numbers: range) -> str:
    return f"{numbers[0]}-{numbers[-1]}"


def shared_seeds(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def evaluation_seeds(numbers: range) -> range:
    return _shift(numbers, 0, SEED_LIMIT)


def validation_seeds(numbers: range) -> range:
    """For strength curves and other choices made during training."""
    return _shift(numbers, _VALIDATION_START, SEED_LIMIT)


def training_seeds(stream: int, games: int) -> range:
    """The first `games` seeds of a stream. No two streams share a seed."""
    if not 0 <= stream < TRAINING_STREAMS:
        raise UserError(f"The seed {stream} is out of range. Use 0 to {TRAINING_STREAMS - 1}.")
    return _shift(range(games), _TRAINING_START + stream * GAMES_PER_STREAM, GAMES_PER_STREAM)


def split(seeds: range, size: int) -> list[range]:
    """Consecutive parts of `size` seeds; the last may be shorter."""
    return [seeds[start : start + size] for start in range(0, len(seeds), size)]


def _shift(numbers: range, start: int, limit: int) -> range:
    if numbers.start < 0 or numbers.stop > limit:
        raise UserError(f"Seeds {numbers.start} to {numbers.stop - 1} leave 0 to {limit - 1}.")
    return range(start + numbers.start, start + numbers.stop)
