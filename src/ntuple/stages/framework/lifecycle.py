"""What every stage does around its work: reuse a finished run, resume one, or start one."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ntuple.arena.bench import signature
from ntuple.configs.schema import Config
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.stages.framework.compile_ahead import compile_ahead
from ntuple.stages.framework.session import Session
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run, Status, Tag

COMPILING = "Compiling, which takes one to four minutes. Later starts use the cache."


@dataclass(frozen=True)
class Plan:
    """All that decides a stage's result."""

    stage: str  # the name of its command
    name: str  # for people
    config: Config  # names runs by full UUID and files by absolute path, so that it can be resumed
    inputs: Mapping[str, str] = field(default_factory=dict)  # the role of each run, by UUID
    contents: Mapping[str, str] = field(default_factory=dict)  # checksums of what else it reads
    tags: Mapping[Tag, str] = field(default_factory=dict)  # facts of the config, to search by


@dataclass(frozen=True)
class StageResult:
    run: str  # the UUID
    stage: str
    reused: bool  # an earlier run had already done this work


def run_stage(
    session: Session, plan: Plan, work: Callable[[ActiveRun], Mapping[str, Any]]
) -> tuple[Run, bool]:
    """The finished run, and whether it was reused. Check the user's input before calling this.

    `work` returns the run's result, as JSON. It may be handed a run that was stopped, and then
    goes on from the artifacts that it finds there.
    """
    store = session.store
    name_of_store = str(store)  # refuses a bad location before the wait for the compiler
    engine = engine_version(session)
    config = plan.config.model_dump(mode="json")
    identity = json.dumps([plan.stage, config, plan.contents, engine], sort_keys=True)
    fingerprint = hashlib.sha256(identity.encode()).hexdigest()

    earlier = session.resuming or _earlier_run(session, fingerprint)
    if earlier is None:
        tags = {Tag.ENGINE.value: engine, Tag.FINGERPRINT.value: fingerprint}
        tags |= {tag.value: value for tag, value in plan.tags.items()}
        tags[Tag.REUSE.value] = str(session.reuse).lower()
        if session.parent:
            tags[Tag.PARENT.value] = session.parent
        with session.progress.if_slow(f"Opening the store {name_of_store}"):
            store.backend.client()
        opened = store.start(plan.stage, plan.name, config, plan.inputs, tags)
    elif earlier.status is Status.FINISHED:
        afresh = "" if session.parent or session.resuming else "; reuse=false works afresh"
        session.progress.say(f"{plan.name}: reusing finished run {earlier.id}{afresh}")
        return earlier, True
    else:
        _check_unchanged(earlier, engine, fingerprint)
        opened = store.reopen(earlier)
    with opened as active:
        session.progress.say(f"{plan.name}: {'resuming ' if earlier else ''}run {active.id}")
        active.finish(work(active))
    return store.find(active.id), False


def engine_version(session: Session) -> str:
    """Also compiles the engine, once, before any work fans out."""
    if session.executor.workers > 1:
        compile_ahead()
    with session.progress.if_slow(COMPILING):
        return interruptibly(signature)


def _earlier_run(session: Session, fingerprint: str) -> Run | None:
    """A resumed parent takes up its own children; any other run is of use only when finished."""
    store = session.store
    newest_first = store.with_fingerprint(fingerprint)[::-1]
    own = [run for run in newest_first if session.parent and run.parent == session.parent]
    finished = [run for run in newest_first if run.status is Status.FINISHED]
    for run in own + (finished if session.reuse else []):
        run.check_format()
        if run.status is not Status.FINISHED:
            if store.can_resume(run):
                return run
        elif store.is_whole(run):
            return run
        else:
            session.progress.say(f"Not reusing run {run.id}: its files are damaged or missing.")
    return None


def _check_unchanged(run: Run, engine: str, fingerprint: str) -> None:
    if run.tags.get(Tag.ENGINE) != engine:
        raise UserError(
            f"Run {run.id} began on engine {run.tags.get(Tag.ENGINE)}, and this is {engine}, "
            "which plays differently. Start it anew, or go back to that version."
        )
    if run.tags.get(Tag.FINGERPRINT) != fingerprint:
        raise UserError(
            f"A leaf file that run {run.id} reads, or the code that it runs, has changed since "
            "it began. Start it anew, or undo that change."
        )
