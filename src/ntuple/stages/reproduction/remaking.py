"""Making recorded steps again, one by one, and comparing each with its record."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ntuple.configs.commands import load_command
from ntuple.configs.migration import migrated_run, refuse_removed
from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.sources.inputs import renamed
from ntuple.stages.framework.effects import EFFECT_KEYS
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import stage_digest
from ntuple.stages.framework.plan import StageResult
from ntuple.stages.learning.neural import require_torch
from ntuple.stages.reproduction.ancestry import ORGANISERS, REMADE, Step
from ntuple.stages.reproduction.differences import (
    Difference,
    bad_record,
    other_result,
    refused,
    unrepeatable,
)
from ntuple.stages.reproduction.outcome import Outcome
from ntuple.stages.reproduction.studies import findings_again

_MODEL_FOLDER = "models"


@dataclass(frozen=True)
class StageRow:
    recorded: str  # the run that is made again
    run: str  # the new one; for a study, which is only worked out again, that of `reproduce`
    stage: str
    name: str
    expected: str
    found: str


def check_libraries(steps: Sequence[Step], holder: str) -> None:
    """Before any work, since a net comes after all the games that it learned from."""
    if any(step.stage == "neural" for step in steps):
        require_torch(f"{holder} has a net to train. That")


class Remaking:
    def __init__(self, job: Job, stand_ins: Mapping[str, str]) -> None:
        self._job, self._session = job, job.session
        self._new = dict(stand_ins)  # by the recorded run or file
        self.rows: list[StageRow] = []

    def make(self, step: Step) -> Difference | None:
        store = self._session.store
        known = self._new | step.copies | self._unpacked_model(step)
        if fault := unrepeatable(step) or bad_record(store, step, known):
            return fault
        if step.stage == "study" and step.outcome:
            found = findings_again(self._session, renamed(step.config, known))
            return self._compare(step, Outcome.of(found), self._job.run.id, stage_digest("study"))
        if step.stage in ORGANISERS:
            return None
        try:
            run = store.finished(self._execute(step, known).run)
        except UserError as error:
            if fault := refused(step, str(error)):
                return fault
            raise
        self._job.run.add_input(run.id, "reproduced")
        self._new[step.run] = run.id
        made = Outcome.stored(store.result(run), store.artifacts(run))
        return self._compare(step, made, run.id, run.engine)

    def _compare(self, step: Step, made: Outcome, run: str, engine: str) -> Difference | None:
        assert step.outcome
        expected, found = (each.checksum(step.outcome) for each in (step.outcome, made))
        self.rows.append(StageRow(step.run, run, step.stage, step.name, expected, found))
        return None if expected == found else other_result(step, engine)

    def _execute(self, step: Step, known: Mapping[str, str]) -> StageResult:
        """It has no effect outside the store, whatever the record asks for."""
        if step.stage not in REMADE or (step.stage == "play" and not step.config.get("record")):
            raise UserError(f"No run of a stage '{step.stage}' can be made from such a record.")
        command, session = load_command(step.stage), self._session
        refuse_removed(step.config)
        config = migrated_run(step.stage, renamed(step.config, known))
        decisive = {key: each for key, each in config.items() if key not in EFFECT_KEYS}
        named = replace(session, labels=replace(session.labels, name=step.name or None))
        result: StageResult = command.execute(parse(command.config, decisive), named)
        return result

    def _unpacked_model(self, step: Step) -> dict[str, str]:
        """A leaf holds the model that it was registered from. Returns its path, by the old one."""
        for path, sha256 in step.files.items():
            if step.model and hashlib.sha256(step.model).hexdigest() == sha256:
                name = f"{_MODEL_FOLDER}/{sha256[:8]}/{Path(path).name}"
                self._job.artifacts.write_bytes(name, step.model)
                return {path: str(self._job.artifacts.path(name).resolve())}
        return {}
