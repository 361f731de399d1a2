"""Each run with its headline figures, its aliases and its cost."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ntuple.store.headlines import Headline, headlines
from ntuple.store.record import Cpu, Run
from ntuple.store.store import Store


@dataclass
class RunRow:
    run: str
    stage: str
    status: str
    name: str
    started: str = ""  # ISO 8601
    parent: str | None = None
    inputs: dict[str, str] = field(default_factory=dict)  # the role of each, by UUID
    experiment: str = ""
    tags: dict[str, str] = field(default_factory=dict)  # those that people gave it
    pruned: bool = False  # gc has removed its weights
    aliases: list[str] = field(default_factory=list)
    result: Headline | None = None  # None: it has not finished, or its result cannot be read
    cpu_seconds: float | None = None  # with the runs nested in it. None: it was not recorded
    cpu_complete: bool = False  # if not, it took at least so much
    nested: int = 0  # runs, at any depth
    folded: bool = False  # the terminal shows only the run that it is nested in


class Ledger:
    """The store as it stood when this was made."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.records = {run.id: run for run in store.runs(deleted_too=True)}  # oldest first
        self.runs = [run for run in self.records.values() if not run.deleted]
        self._nested: dict[str | None, list[Run]] = defaultdict(list)
        for run in self.records.values():
            self._nested[run.parent].append(run)

    def family(self, run: Run) -> list[Run]:
        """The run and all that are nested in it. Deleted ones took time too, so they count.

        A run has one parent, the one that made it, so no two families share its cost.
        """
        family = [self.records.get(run.id, run)]
        for each in family:
            family += self._nested.get(each.id, ())
        return family

    def rows(self, runs: Sequence[Run]) -> list[RunRow]:
        results, aliases = headlines(self.store, runs), defaultdict(list)
        for alias, run in sorted(self.store.aliases().items()) if runs else ():
            aliases[run].append(alias)
        return [self._row(run, aliases.get(run.id, []), results.get(run.id)) for run in runs]

    def _row(self, run: Run, aliases: list[str], result: Headline | None) -> RunRow:
        moment = datetime.fromtimestamp(run.started_ms // 1000).astimezone()
        started, family = moment.isoformat() if run.started_ms else "", self.family(run)
        cpu = Cpu.total(each.own_cpu for each in family) if family[1:] else family[0].own_cpu
        return RunRow(
            *(run.id, run.stage, run.status.value, run.name, started, run.parent, run.inputs),
            *(run.experiment, run.own_tags, bool(run.pruned), aliases, result),
            *cpu,
            nested=len([each for each in family[1:] if not each.deleted]),
        )
