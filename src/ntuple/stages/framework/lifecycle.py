"""What every stage does around its work: reuse a finished run, resume one, or start one."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ntuple.configs.schema import Config
from ntuple.errors import UserError
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.references import record_files
from ntuple.stages.framework.session import Session
from ntuple.stages.framework.versions import Version, version_of
from ntuple.store.active import ActiveRun
from ntuple.store.record import Run, Status, Tag, version_tag


@dataclass(frozen=True)
class Plan:
    """All that decides a stage's result."""

    stage: str  # the name of its command
    name: str  # for people
    config: Config  # names runs by full UUID and files by absolute path, so that it can be resumed
    inputs: Mapping[str, str] = field(default_factory=dict)  # the role of each run, by UUID
    contents: Mapping[str, str] = field(default_factory=dict)  # checksums of what else it reads
    tags: Mapping[Tag, str] = field(default_factory=dict)  # facts of the config, to search by
    # Of the code that it runs; by default, of a stage that plays games and measures them.
    versions: tuple[Version, ...] = (Version.PLAY, Version.MEASUREMENT)


@dataclass(frozen=True)
class StageResult:
    run: str  # the UUID
    stage: str
    reused: bool  # an earlier run had already done this work


class Checked(Exception):
    """Ends a dry run: the stage has found nothing wrong with its input."""


def run_stage(
    session: Session, plan: Plan, work: Callable[[ActiveRun], Mapping[str, Any]]
) -> tuple[Run, bool]:
    """The finished run, and whether it was reused. Check the user's input before calling this.

    `work` returns the run's result, as JSON. It may be handed a run that was stopped, and then
    goes on from the artifacts that it finds there.
    """
    if session.dry_run:
        raise Checked
    with announcing_compiles(session):
        return _run_stage(session, plan, work)


def _run_stage(
    session: Session, plan: Plan, work: Callable[[ActiveRun], Mapping[str, Any]]
) -> tuple[Run, bool]:
    store = session.store
    name_of_store = str(store)  # refuses a bad location before the wait for the compiler
    versions = {version.value: version_of(version) for version in plan.versions}
    config = plan.config.model_dump(mode="json")
    identity = json.dumps([plan.stage, config, plan.contents, versions], sort_keys=True)
    fingerprint = hashlib.sha256(identity.encode()).hexdigest()

    earlier = session.resuming or _earlier_run(session, fingerprint)
    if earlier is None:
        tags = {version_tag(name): value for name, value in versions.items()}
        tags[Tag.FINGERPRINT.value] = fingerprint
        tags |= {tag.value: value for tag, value in plan.tags.items()}
        tags[Tag.REUSE.value] = str(session.reuse).lower()
        if session.parent:
            tags[Tag.PARENT.value] = session.parent
        with session.progress.if_slow(f"Opening the store {name_of_store}"):
            store.backend.writer()
        opened = store.start(plan.stage, plan.name, config, plan.inputs, tags)
    elif earlier.status is Status.FINISHED:
        afresh = "" if session.parent or session.resuming else "; reuse=false works afresh"
        session.progress.say(f"{plan.name}: reusing finished run {earlier.id}{afresh}")
        return earlier, True
    else:
        _check_unchanged(earlier, versions, fingerprint)
        opened = store.reopen(earlier)
    with opened as active:
        session.progress.say(f"{plan.name}: {'resuming ' if earlier else ''}run {active.id}")
        record_files(active.artifacts, config)
        active.finish(work(active))
    return store.find(active.id), False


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


def _check_unchanged(run: Run, versions: Mapping[str, str], fingerprint: str) -> None:
    for name, today in versions.items():
        if (then := run.versions.get(name)) != today:
            raise UserError(
                f"Run {run.id} began under the {name} version {then or 'of an older ntuple'}, "
                f"and this is {today}. Start it anew, or go back to the code that began it."
            )
    if run.tags.get(Tag.FINGERPRINT) != fingerprint:
        raise UserError(
            f"Something that run {run.id} reads, such as a leaf file, has changed since it began. "
            "Start it anew, or undo that change."
        )
