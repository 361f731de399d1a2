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
from ntuple.store.store import AlreadyFinished, Store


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
    scratch: tuple[str, ...] = ()  # folders of artifacts that serve only to resume it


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
        labels = session.labels
        with session.progress.if_slow(f"Opening the store {name_of_store}"):
            store.backend.writer()
        name, tags = labels.name or plan.name, labels.tags | tags
        opened = store.start(plan.stage, name, config, plan.inputs, tags, labels.experiment)
    elif earlier.status is Status.FINISHED:
        return _reuse(session, plan, earlier), True
    else:
        _check_unchanged(earlier, versions, fingerprint)
        opened = store.reopen(earlier)
    try:
        with opened as active:
            session.progress.say(f"{plan.name}: {'resuming ' if earlier else ''}run {active.id}")
            record_files(active.artifacts, config)
            result = active.stored_result()
            active.finish(work(active) if result is None else result, plan.scratch)
    except AlreadyFinished:
        assert earlier
        return _reuse(session, plan, store.find(earlier.id)), True
    return store.find(active.id), False


def _reuse(session: Session, plan: Plan, run: Run) -> Run:
    """The run gains the new tags, and keeps its name and its experiment."""
    labels, notes = session.labels, [f"{plan.name}: reusing finished run {run.id}"]
    if labels.name not in (None, run.name):
        notes.append(f"it keeps its name, {run.name}")
    if labels.experiment != run.experiment:
        notes.append(f"it stays in the experiment {run.experiment}")
    if new := {key: text for key, text in labels.tags.items() if run.tags.get(key) != text}:
        session.store.add_tags(run, new)
        notes.append(f"it gains the tags {', '.join(new)}")
    if not (session.parent or session.resuming):
        notes.append("reuse=false works afresh")
    session.progress.say("; ".join(notes))
    return run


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
        elif flaw := _flaw(store, run):
            session.progress.say(f"Not reusing run {run.id}: {flaw}.")
        else:
            return run
    return None


def _flaw(store: Store, run: Run) -> str | None:
    if run.pruned:
        return "gc has pruned its weights"
    if not store.is_whole(run):
        return "its files are damaged or missing"
    for source, role in run.inputs.items():
        # Borrowed games are copied, and the others are read again with the result.
        if role != "baseline" and not store.has(source):
            return f"its {role}, run {source}, was deleted"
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
