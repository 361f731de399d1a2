"""Finished runs side by side."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ntuple.errors import UserError
from ntuple.stages.config import Config, OneOrMore, Reference
from ntuple.stages.session import Session
from ntuple.store.active import flatten
from ntuple.store.record import Tag

if TYPE_CHECKING:
    import pandas as pd


class CompareConfig(Config):
    runs: OneOrMore[Reference]


@dataclass(frozen=True)
class CompareResult:
    rows: list[dict[str, Any]]  # for each run: `run`, `stage`, and its stored result
    differences: dict[str, list[Any]]  # for each key on which the configs differ, a value a run

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([flatten(row) for row in self.rows])


def compare(config: CompareConfig, session: Session) -> CompareResult:
    store = session.store
    runs = [store.finished(reference) for reference in config.runs]
    ids = [run.id for run in runs]
    for id in ids:
        if ids.count(id) > 1:
            raise UserError(f"runs= names run {id} twice. Name each run once.")
    rows = [{"run": run.id, "stage": run.stage, **store.result(run)} for run in runs]
    configs = [flatten({**store.config(run), "engine": run.tags.get(Tag.ENGINE)}) for run in runs]
    differences = {}
    for key in dict.fromkeys(key for each in configs for key in each):
        values = [each.get(key) for each in configs]
        if any(value != values[0] for value in values):
            differences[key] = values
    return CompareResult(rows, differences)
