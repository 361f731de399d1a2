"""The `reproduce` stage: work a whole ancestry afresh in another store, and compare."""

from collections.abc import Sequence
from contextlib import chdir, nullcontext
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ntuple.configs.schema import Config, Reference
from ntuple.errors import UserError
from ntuple.report.ledger import counted
from ntuple.report.progress import duration
from ntuple.report.reproduction import show_reproduction
from ntuple.sources.leaves import find_leaf
from ntuple.stages.framework.command import Command, from_json
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.lifecycle import Checked, run_stage
from ntuple.stages.framework.plan import Plan, StageResult
from ntuple.stages.framework.session import Session
from ntuple.stages.reproduction.ancestry import ORGANISERS, Step, leaf_ancestry, run_ancestry
from ntuple.stages.reproduction.bundle import WORK, open_bundle
from ntuple.stages.reproduction.differences import Difference
from ntuple.stages.reproduction.remaking import Remaking, StageRow, check_libraries
from ntuple.stages.reproduction.trust import check_code
from ntuple.store.store import Store


class ReproduceConfig(Config):
    run: Reference | None
    leaf: Reference | None
    bundle: Reference | None
    retrain: bool
    into: Reference
    source: str | None = None  # the store of `run`, as a stored config has it


@dataclass(frozen=True)
class ReproduceResult(StageResult):
    identical: bool
    difference: Difference | None  # the first; nothing after it is made
    stages: list[StageRow]
    into: str
    unpacked: Path | None  # the folder with a bundle's files


@dataclass(frozen=True)
class _Record:
    what: str  # for people
    pinned: dict[str, str]  # the keys that find it again
    steps: list[Step]
    stand_ins: dict[str, str] = field(default_factory=dict)
    unpacked: Path | None = None


def reproduce(config: ReproduceConfig, session: Session) -> ReproduceResult:
    if sum(map(bool, (config.run, config.leaf, config.bundle))) != 1:
        raise UserError("Give one of run=, leaf= and bundle=.")
    trust, say = session.store.trust_code, session.progress.say
    source, target = session.store, Store(config.into, trust, say)
    if config.source is not None:  # resumed, in the store that it works in
        source, target = Store(config.source, trust, say), session.store
    if config.bundle and session.dry_run:  # to check more, it would have to be unpacked
        raise Checked
    record = _bundled(config, target) if config.bundle else _stored(config, source, target)
    # A bot finds its files from the working folder. Modules there would count as the user's own.
    home = record.unpacked / WORK if record.unpacked and trust else None

    def work(job: Job) -> dict[str, Any]:
        say(_cost(record.steps))
        remaking = Remaking(job, record.stand_ins)
        with chdir(home) if home and home.is_dir() else nullcontext():
            difference = next(filter(None, map(remaking.make, record.steps)), None)
        return {
            "identical": difference is None,
            "difference": difference and asdict(difference),
            "stages": [asdict(row) for row in remaking.rows],
        }

    stored = config.model_copy(update={**record.pinned, "into": str(target)})
    plan = Plan("reproduce", f"reproduce {record.what}", stored, repeats=False)
    done = run_stage(replace(session, store=target, from_record=True), plan, work)
    return done.result(ReproduceResult, into=str(target), unpacked=record.unpacked)


def _stored(config: ReproduceConfig, source: Store, target: Store) -> _Record:
    came_from, in_store = Path(str(source)), True
    if config.run:
        run = source.finished(config.run)
        steps, what, pinned = run_ancestry(source, run), f"run {run.id}", {"run": run.id}
    else:
        found = find_leaf(source, str(config.leaf))
        what, pinned = f"the leaf {found.label}", {"leaf": found.reference}
        steps = leaf_ancestry(found.leaf, f"The leaf {found.name}")
        if not found.run:
            came_from, in_store = Path(found.reference).parent, False
    if in_store and str(source) == str(target):
        raise UserError(f"into={config.into} is the store that holds {what}. Name another.")
    check_libraries(steps, f"The record of {what}")
    if not target.trust_code:
        check_code(steps, f"The record of {what}", came_from)
    return _Record(what, pinned | {"source": str(source)}, steps)


def _bundled(config: ReproduceConfig, target: Store) -> _Record:
    path = Path(str(config.bundle)).expanduser().resolve()
    bundle = open_bundle(path, target.backend.root, config.retrain, target.trust_code)
    pinned = {"bundle": str(path), "source": ""}
    return _Record(f"the bundle {path.name}", pinned, bundle.steps, bundle.stand_ins, bundle.folder)


def _cost(steps: Sequence[Step]) -> str:
    made = [step for step in steps if step.stage not in ORGANISERS]
    if not made:
        return "There is nothing to play."
    size = f"This works {counted(len(made), 'stage')} afresh."
    times = [step.seconds for step in made if step.seconds is not None]
    if len(times) < len(made):
        # In other stages, `games` is missing or counts those that were read.
        games = counted(sum(step.games for step in made if step.stage == "selfplay"), "game")
        return f"{size} The record does not say how long that took, but has {games} of self-play."
    return f"{size} That took {duration(sum(times))} the first time."


COMMAND = Command(ReproduceConfig, reproduce, from_json(show_reproduction))
