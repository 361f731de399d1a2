"""What happens around every stage's work: reuse a finished run, resume one or start one, and then
write the user's copies and move the alias."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ntuple.compiler.reach import code_digest
from ntuple.configs.commands import STAGES
from ntuple.configs.migration import refuse_removed
from ntuple.errors import UserError
from ntuple.source_state import PACKAGE_FOLDER
from ntuple.sources import inputs
from ntuple.stages.framework.bots import with_bots
from ntuple.stages.framework.compiling import announcing_compiles
from ntuple.stages.framework.effects import (
    EFFECT_KEYS,
    check_effects,
    take_effect,
    with_absolute_paths,
)
from ntuple.stages.framework.job import Job
from ntuple.stages.framework.plan import Finished, Plan
from ntuple.stages.framework.session import Checked, Session
from ntuple.store.active import CONFIG, ActiveRun
from ntuple.store.headlines import headline
from ntuple.store.record import Run, Status, Tag
from ntuple.store.store import AlreadyFinished, Store

Work = Callable[[Job], Mapping[str, Any]]


def run_stage(session: Session, plan: Plan, work: Work) -> Finished:
    """Check the user's input before calling this, and change nothing.

    `work` returns the run's result, as JSON. It may be handed a run that was stopped, and then
    goes on from the artifacts that it finds there.
    """
    if session.resuming and session.resuming.status is Status.FINISHED:
        # Only the effects that a stop has cut off are left.
        copies = {path: name for path, name in plan.copies.items() if not path.exists()}
        run = _reused(session, plan, session.resuming)
        return take_effect(session, replace(plan, copies=copies), run, reused=True)
    check_effects(session, plan)
    session, plan = with_bots(session, plan)
    if session.dry_run:
        raise Checked
    with announcing_compiles(session):
        return take_effect(session, plan, *_Lifecycle(session, plan).run(work))


def stage_digest(stage: str) -> str:
    """Of all the code that it can reach."""
    return code_digest(PACKAGE_FOLDER / "stages" / f"{STAGES[stage].replace('.', '/')}.py")


class _Lifecycle:
    def __init__(self, session: Session, plan: Plan) -> None:
        self._session, self._store, self._plan = session, session.store, plan
        self._config = with_absolute_paths(plan.config.model_dump(mode="json"))
        self._decisive = {key: each for key, each in self._config.items() if key not in EFFECT_KEYS}
        self._runs = inputs.runs_in(self._store, self._decisive)
        self._files = inputs.files_in(self._store, self._decisive)
        self._code = stage_digest(plan.stage)
        # A file's name counts beside its contents, since labels show it.
        names = {path: f"{Path(path).name} {file.sha256}" for path, file in self._files.items()}
        self._outside = _hashed([sorted({*names.values()}), plan.contents])[:16]
        asked = _hashed([plan.stage, inputs.renamed(self._decisive, names)])
        self._fingerprint = f"{asked}-{self._outside}"

    def run(self, work: Work) -> tuple[Run, bool]:
        """The finished run, and whether it was reused."""
        session, plan = self._session, self._plan
        earlier = session.resuming or self._own_earlier_run() or self._reusable_run()
        keeps_work = earlier is None or self._keeps_work(earlier)
        if earlier and earlier.status is Status.FINISHED:
            return _reused(session, plan, earlier), True
        started = time.monotonic()
        try:
            with self._store.reopen(earlier) if earlier else self._start() as active:
                verb = "resuming run" if earlier else "run"
                session.progress.say(f"{plan.name}: {verb} {active.id}")
                if earlier and self._code_differs(earlier):
                    self._adopt(active, earlier, keeps_work)
                inputs.keep_files(active.artifacts, self._files)
                own = replace(session, builds_on_its_past=plan.plays_alike is not None)
                job = Job(active, own, plan.name, self._owner)
                result = active.stored_result() or work(job)
                active.log_metrics({"seconds": time.monotonic() - started})
                figures = headline(self._store, plan.stage, result)
                active.set_tag(Tag.HEADLINE, json.dumps(figures))
                active.finish(result, plan.scratch)
        except AlreadyFinished:
            assert earlier
            return _reused(session, plan, self._store.find(earlier.id)), True
        return self._store.find(active.id), False

    def _start(self) -> AbstractContextManager[ActiveRun]:
        session, plan, labels = self._session, self._plan, self._session.labels
        tags = {**labels.tags, Tag.ENGINE: self._code, Tag.FINGERPRINT: self._fingerprint}
        tags[Tag.REUSE] = str(session.reuse).lower()
        tags.update(plan.tags.items())
        if session.parent:
            tags[Tag.PARENT] = session.parent
        with session.progress.if_slow(f"Opening the store {self._store}"):
            self._store.backend.writer()
        name = labels.name or plan.name
        roles = {run: plan.roles.get(key, key) for run, key in self._runs.items()}
        return self._store.start(plan.stage, name, self._config, roles, tags, labels.experiment)

    def _own_earlier_run(self) -> Run | None:
        """A resumed parent takes up the stages that it had begun."""
        parent = self._session.parent
        own = [run for run in self._alike() if parent and run.parent == parent]
        if parent and self._session.from_record:
            own += filter(self._is_alike_in_format_1, self._store.nested_in(parent)[::-1])
        for run in filter(self._is_sound, own):
            unchecked = self._code_differs(run) and self._plan.plays_alike is None
            if self._session.builds_on_its_past or not (
                unchecked and run.status is Status.FINISHED
            ):
                return run
        return None

    def _is_alike_in_format_1(self, run: Run) -> bool:
        """Such a run has a fingerprint of another kind."""
        if run.format != 1 or run.stage != self._plan.stage or not self._store.can_resume(run):
            return False
        return inputs.stored_config(self._store, run) == self._config

    def _reusable_run(self) -> Run | None:
        if not (self._session.reuse and self._plan.repeats):
            return None
        finished = (run for run in self._alike() if run.status is Status.FINISHED)
        return next(filter(self._is_sound, (r for r in finished if r.engine == self._code)), None)

    def _alike(self) -> list[Run]:
        """Newest first."""
        return self._store.with_fingerprint(self._fingerprint)[::-1]

    def _is_sound(self, run: Run) -> bool:
        run.check_format()
        if run.status is not Status.FINISHED:
            return self._store.can_resume(run)
        if flaw := _flaw(self._store, run):
            self._session.progress.say(f"Not reusing run {run.id}: {flaw}.")
        return not flaw

    def _code_differs(self, run: Run) -> bool:
        return not run.engine.endswith(self._code)

    def _keeps_work(self, run: Run) -> bool:
        """Whether what it has stored so far still counts. Refuses one that cannot go on."""
        plays_alike = self._plan.plays_alike
        if not self._code_differs(run):
            if run.engine == self._code and not run.tags[Tag.FINGERPRINT].endswith(self._outside):
                raise UserError(
                    f"Something that run {run.id} reads has changed since it began. "
                    "Start it anew, or undo that change."
                )
            return True
        refuse_removed(self._store.config(run))
        if plays_alike and not plays_alike(self._session, run):
            raise UserError(
                f"The code has changed since run {run.id} began, and its players now play or are "
                "measured otherwise. Start it anew, or go back to the code that began it."
            )
        return plays_alike is not None

    def _adopt(self, active: ActiveRun, run: Run, keeps_work: bool) -> None:
        """No later stage reuses a run that two states of the code have worked on."""
        kept = (CONFIG, inputs.FILES, f"{inputs.COPIES}/")
        stale = [name for name in active.artifacts.names() if not name.startswith(kept)]
        if stale and not keeps_work:
            self._session.progress.say("The code has changed since it began, so it starts over.")
            active.artifacts.remove(stale)
        active.set_tag(Tag.ENGINE, f"{run.engine}+{self._code}")

    def _owner(self) -> str:
        """As the fingerprint, but the same in any store: inputs count by their contents alone."""
        contents = {path: file.sha256 for path, file in self._files.items()}
        for run in self._runs:
            contents[run] = self._store.result(self._store.find(run)).get("sha256", run)
        return _hashed([self._plan.stage, inputs.renamed(self._decisive, contents)])


def _reused(session: Session, plan: Plan, run: Run) -> Run:
    """The run takes the new tags, and keeps its name and its experiment."""
    labels, notes = session.labels, [f"{plan.name}: reusing finished run {run.id}"]
    if labels.name not in (None, run.name):
        notes.append(f"it keeps its name, {run.name}")
    if labels.experiment != run.experiment:
        notes.append(f"it stays in the experiment {run.experiment}")
    changed = {key: text for key, text in labels.tags.items() if run.tags.get(key) != text}
    if new := [key for key in changed if key not in run.tags]:
        notes.append(f"it gains the tags {', '.join(new)}")
    for key in sorted(changed.keys() - new):
        notes.append(f"its tag {key}={run.tags[key]} is replaced by {key}={changed[key]}")
    session.store.add_tags(run, changed)
    if not (session.parent or session.resuming):
        notes.append("reuse=false works afresh")
    session.progress.say("; ".join(notes))
    return run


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


def _hashed(value: object) -> str:
    """The order of a mapping counts, as that of a pipeline's arms does."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
