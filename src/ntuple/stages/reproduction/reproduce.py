"""The `reproduce` stage: work a whole ancestry afresh in another store, and compare."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ntuple.compiler.user_function import UserFunction
from ntuple.configs.bots import bots_in, refusal
from ntuple.configs.commands import STAGES, load_command
from ntuple.configs.migration import migrated_run, refuse_removed
from ntuple.configs.schema import Config, Reference, parse
from ntuple.errors import UserError
from ntuple.report.progress import duration
from ntuple.report.reproduction import show_reproduction
from ntuple.sources.functions import StoredFunction, require_own
from ntuple.sources.inputs import renamed
from ntuple.sources.leaves import find_leaf
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.reproduction.ancestry import ORGANISERS, Step, leaf_ancestry, run_ancestry
from ntuple.stages.reproduction.differences import Difference, bad_record, other_result, refused
from ntuple.stages.reproduction.outcome import Outcome
from ntuple.store.store import Store

_MODEL_FOLDER = "models"


class ReproduceConfig(Config):
    run: Reference | None
    leaf: Reference | None
    into: Reference
    source: str | None = None  # the store of `run`, as a stored config has it


@dataclass(frozen=True)
class StageRow:
    recorded: str  # the run that is made again
    run: str  # the new one
    stage: str
    name: str
    expected: str
    found: str


@dataclass(frozen=True)
class ReproduceResult(StageResult):
    identical: bool
    difference: Difference | None  # the first; nothing after it is made
    stages: list[StageRow]
    into: str


def reproduce(config: ReproduceConfig, session: Session) -> ReproduceResult:
    if bool(config.run) == bool(config.leaf):
        raise UserError("Give either run= or leaf=.")
    trust, say = session.store.trust_code, session.progress.say
    source, target = session.store, Store(config.into, trust, say)
    if config.source is not None:  # resumed, in the store that it works in
        source, target = Store(config.source, trust, say), session.store

    came_from = Path(str(source))
    if config.run:
        run = source.finished(config.run)
        steps, what, pinned = run_ancestry(source, run), f"run {run.id}", {"run": run.id}
    else:
        found = find_leaf(source, str(config.leaf))
        what, pinned = f"the leaf {found.label}", {"leaf": found.reference}
        steps = leaf_ancestry(found.leaf, f"The leaf {found.name}")
        came_from = came_from if found.run else Path(found.reference).parent
    if str(source) == str(target) and (config.run or found.run):
        raise UserError(f"into={config.into} is the store that holds {what}. Name another.")
    if not trust:
        _check_code(steps, f"The record of {what}", came_from)

    def work(job: Job) -> dict[str, Any]:
        say(_cost(steps))
        remaking = _Remaking(job)
        difference = next(filter(None, map(remaking.make, steps)), None)
        return {
            "identical": difference is None,
            "difference": difference and asdict(difference),
            "stages": [asdict(row) for row in remaking.rows],
        }

    stored = config.model_copy(update={**pinned, "source": str(source), "into": str(target)})
    plan = Plan("reproduce", f"reproduce {what}", stored, repeats=False)
    done = run_stage(replace(session, store=target, from_record=True), plan, work)
    return done.result(ReproduceResult, into=str(target))


class _Remaking:
    def __init__(self, job: Job) -> None:
        self._job, self._session = job, job.session
        self._new: dict[str, str] = {}  # by the recorded run
        self.rows: list[StageRow] = []

    def make(self, step: Step) -> Difference | None:
        store = self._session.store
        known = self._new | step.copies | self._unpacked_model(step)
        if fault := bad_record(store, step, known):
            return fault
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
        assert step.outcome
        made = Outcome.of(store.result(run), store.artifacts(run))
        expected, found = (each.checksum(step.outcome) for each in (step.outcome, made))
        self.rows.append(StageRow(step.run, run.id, step.stage, step.name, expected, found))
        return None if expected == found else other_result(step, run.engine)

    def _execute(self, step: Step, known: Mapping[str, str]) -> StageResult:
        if step.stage not in STAGES:
            raise UserError(f"It has no stage '{step.stage}'.")
        command, session = load_command(step.stage), self._session
        refuse_removed(step.config)
        config = migrated_run(step.stage, renamed(step.config, known))
        named = replace(session, labels=replace(session.labels, name=step.name or None))
        result: StageResult = command.execute(parse(command.config, config), named)
        return result

    def _unpacked_model(self, step: Step) -> dict[str, str]:
        """A leaf holds the model that it was registered from. Returns its path, by the old one."""
        for path, sha256 in step.files.items():
            if step.model and hashlib.sha256(step.model).hexdigest() == sha256:
                name = f"{_MODEL_FOLDER}/{sha256[:8]}/{Path(path).name}"
                self._job.artifacts.write_bytes(name, step.model)
                return {path: str(self._job.artifacts.path(name).resolve())}
        return {}


def _check_code(steps: Sequence[Step], holder: str, came_from: Path) -> None:
    """Before any work, so that the refusal does not come hours into it."""
    for step in steps:
        for bot in bots_in(step.config):
            raise refusal(holder, bot.get("name", bot["kind"]))
        require_own(_functions_in(step.config), holder, [came_from])
        if step.stage == "match" and step.config.get("jsettlers"):
            raise UserError(
                f"{holder} names a program to run, {step.config['jsettlers']}. "
                "If you trust it to run on this machine, add trust_code=true."
            )


def _functions_in(value: object, key: str = "") -> Iterator[UserFunction]:
    if isinstance(value, Mapping) and "source" in value and "module" in value:
        yield parse(StoredFunction, value).build()
    elif isinstance(value, str) and (key == "function" or key.endswith("_score")):
        raise UserError(f"A stored config names {value}, and does not hold its text.")
    elif isinstance(value, Mapping):
        for inner, each in value.items():
            yield from _functions_in(each, str(inner))
    elif isinstance(value, list):
        for each in value:
            yield from _functions_in(each)


def _cost(steps: Sequence[Step]) -> str:
    made = [step for step in steps if step.stage not in ORGANISERS]
    games = sum(step.games for step in made)
    size = f"This works {len(made):,} stage{'s' * (len(made) != 1)} afresh, with {games:,} games."
    times = [step.seconds for step in made if step.seconds is not None]
    if len(times) < len(made):
        return f"{size} The record does not say how long they took."
    return f"{size} They took {duration(max(sum(times), 1))} when they were first made."


COMMAND = Command(ReproduceConfig, reproduce, from_json(show_reproduction))
