"""The wait before our seat answers an offer, since the first to accept gets the trade.

A robot makes up its mind, and then pauses for a random time. At its usual pace that draw decides
the race. With short pauses or on a busy machine its thinking does, and ours is quicker. So we also
draw a pause for each robot that was asked, and let those that draw less answer first.
"""

import random
import time
from collections.abc import Iterable

_ROBOTS_SECONDS = (3.5, 4.0)  # at 100%
_GRACE_SECONDS = 0.9  # for a robot that never answers; the mover gives up after 5 s in all


class Pause:
    def __init__(self, percent: int, seed: int) -> None:
        self._share, self._random = percent / 100, random.Random(seed)
        self._seconds = self._end = 0.0
        self._ahead: set[int] = set()

    def draw(self, rivals: Iterable[int] = ()) -> None:
        """For a new offer, which these other seats may take too."""
        ours = self._random.uniform(*_ROBOTS_SECONDS)
        self._ahead = {seat for seat in rivals if self._random.uniform(*_ROBOTS_SECONDS) < ours}
        self._seconds = ours * self._share

    def note_answer(self, seat: int) -> None:
        self._ahead.discard(seat)

    def start(self) -> None:
        """Once our player has made up its mind."""
        self._end = time.monotonic() + self._seconds

    def seconds_left(self) -> float:
        end = self._end + _GRACE_SECONDS if self._ahead else self._end
        return max(end - time.monotonic(), 0.0)
