"""Which runs were made from which."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from ntuple.store.record import Run, Status


class Lineage:
    def __init__(self, runs: Iterable[Run]) -> None:
        self._runs = {run.id: run for run in runs}
        self._users: dict[str, list[Run]] = defaultdict(list)
        for run in self._runs.values():
            for source in run.inputs:
                self._users[source].append(run)

    def ancestors(self, run: Run) -> list[Run]:
        """All that the run was made from, nearest first, each once."""
        return _reachable(run, self._sources)

    def descendants(self, run: Run) -> list[Run]:
        return _reachable(run, lambda source: self._users[source.id])

    def _sources(self, run: Run) -> list[Run]:
        return [self._runs.get(id) or Run(id, "", Status.MISSING, 0, {}) for id in run.inputs]


def _reachable(start: Run, neighbours: Callable[[Run], list[Run]]) -> list[Run]:
    seen = {start.id: start}
    queue = deque([start])
    while queue:
        for run in neighbours(queue.popleft()):
            if run.id not in seen:
                seen[run.id] = run
                queue.append(run)
    return list(seen.values())[1:]
