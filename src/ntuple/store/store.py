"""The store: find runs, read what they made, and start new ones."""

import json
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

import yaml

from ntuple.errors import UserError
from ntuple.store.active import CONFIG, RESULT, ActiveRun, working_on
from ntuple.store.aliases import check_alias, run_of_alias, set_alias
from ntuple.store.artifacts import Artifacts, DamagedArtifact, PrunedArtifact
from ntuple.store.backend import EXPERIMENT, artifact_folder
from ntuple.store.code_version import code_version
from ntuple.store.failures import DeletedRun, explained
from ntuple.store.folder import DATABASE, FolderBackend
from ntuple.store.liveness import claim, is_alive
from ntuple.store.location import open_backend
from ntuple.store.model import LEAF_FILE, holder_of_leaf, write_model
from ntuple.store.patient_client import MissingRight
from ntuple.store.record import STORE_FORMAT, Cpu, Run, Status, Tag
from ntuple.store.server import ServerBackend


class AlreadyFinished(Exception):
    """Another process has finished the run since this one looked it up."""


class UnknownRun(UserError):
    pass


class Store:
    """`location` is a folder, an `sqlite:///` URI or a server's URL. Reading creates nothing."""

    def __init__(
        self, location: str, trust_code: bool = False, say: Callable[[str], None] = lambda _: None
    ) -> None:
        self._location, self._say = location or "mlruns", say
        self.trust_code = trust_code  # whether a leaf opened through it may run code of its own
        # A command opens its own `Store`, and so reads each of the user's files once.
        self.files_read: dict[str, Any] = {}

    @cached_property
    def backend(self) -> FolderBackend | ServerBackend:
        return open_backend(self._location, self._say)

    def __str__(self) -> str:
        backend = self.backend
        usual = isinstance(backend, FolderBackend) and backend.database.name == DATABASE
        return str(backend.root) if usual else backend.tracking_uri

    def runs(self, deleted_too: bool = False) -> list[Run]:
        """Every run, oldest first."""
        return self._search(deleted_too=deleted_too)

    def with_fingerprint(self, fingerprint: str) -> list[Run]:
        return self._search(tag=(Tag.FINGERPRINT, fingerprint))

    def of_stage(self, stage: str) -> list[Run]:
        return self._search(tag=(Tag.STAGE, stage))

    def nested_in(self, parent: str) -> list[Run]:
        return self._search(tag=(Tag.PARENT, parent))

    def find(self, reference: str, deleted_too: bool = False) -> Run:
        """The run with this UUID, unique prefix or alias."""
        digits = reference.strip().lower().replace("-", "")
        if not re.fullmatch("[0-9a-f]{1,32}", digits):
            digits = run_of_alias(self.backend, reference) or ""
        found = self._search(digits, deleted_too=True) if digits else []
        found = [run for run in found if not run.deleted] or found
        if not found:
            raise UnknownRun(f"No run '{reference}' in the store {self}. `ntuple runs` lists them.")
        if len(found) > 1:
            some = ", ".join(run.id for run in found[:2])
            raise UserError(f"'{reference}' starts {len(found)} runs, such as {some}. Type more.")
        if found[0].deleted and not deleted_too:
            raise DeletedRun(found[0].id, self.backend.tracking_uri)
        found[0].check_format()
        return found[0]

    def has(self, run: str) -> bool:
        """Whether that UUID is of a run that was not deleted."""
        return bool(self._search(run))

    def finished(self, reference: str) -> Run:
        run = self.find(reference)
        if run.status is not Status.FINISHED:
            running = run.status is Status.RUNNING
            remedy = "Wait for it" if running else f"Continue it with `ntuple resume run={run.id}`"
            raise UserError(f"Run {run.id} is {run.status}, not finished. {remedy}.")
        return run

    def artifacts(self, run: Run) -> Artifacts:
        return Artifacts(self.backend, run)

    def config(self, run: Run) -> dict[str, Any]:
        return dict(yaml.load(self.artifacts(run).read_text(CONFIG), yaml.CSafeLoader))

    def result(self, run: Run) -> dict[str, Any]:
        return dict(json.loads(self.artifacts(run).read_text(RESULT)))

    def metric(self, run: Run, key: str) -> dict[int, float]:
        """By step."""
        return self.backend.metric(run.id, key)

    def is_whole(self, run: Run) -> bool:
        """Whether every file is as written. A server's files are checked only as they are read."""
        try:
            artifacts = self.artifacts(run)
        except DamagedArtifact:
            return False
        return self.backend.remote or not artifacts.damaged()

    def can_resume(self, run: Run) -> bool:
        """False for a run that was stopped before it had stored its config."""
        return self.artifacts(run).intact(CONFIG)

    def aliases(self) -> dict[str, str]:
        """The run of each. There are none for a user who may not read a server's registry."""
        try:
            return self.backend.aliases()
        except MissingRight as refusal:
            self._say(f"Aliases are left out. {refusal}")
            return {}

    def set_alias(self, alias: str, run: Run) -> None:
        """If the run has a leaf, MLflow can then load it as `models:/ntuple@ALIAS`."""
        check_alias(alias)
        backend = self.backend
        with backend.lock, explained(backend.tracking_uri):
            holder = self.artifacts(self.find(holder_of_leaf(run.id, self.result(run))))
            if LEAF_FILE in holder.names():
                for name in write_model(artifact_folder(backend, run.id), holder.path(LEAF_FILE)):
                    backend.upload(run.id, name)
            set_alias(backend, alias, run.id)

    def add_tags(self, run: Run, tags: Mapping[str, str]) -> None:
        with explained(self.backend.tracking_uri):
            for key, value in tags.items():
                self.backend.writer().set_tag(run.id, key, value)

    @contextmanager
    def start(
        self,
        stage: str,
        name: str,
        config: Mapping[str, Any],
        inputs: Mapping[str, str],
        tags: Mapping[str, str],
        experiment: str = EXPERIMENT,
    ) -> Iterator[ActiveRun]:
        """A new run. `inputs` gives the role of each input run, by UUID."""
        code = code_version()
        tags = {
            **{str(key): value for key, value in tags.items()},
            **{Tag.INPUT + run: role for run, role in inputs.items()},
            Tag.STAGE.value: stage,
            Tag.FORMAT.value: str(STORE_FORMAT),
            Tag.RELEASE.value: code["version"],
            "mlflow.source.name": f"ntuple {stage}",
            **({Tag.COMMIT.value: code["commit"]} if "commit" in code else {}),
        }
        backend = self.backend
        writer, place = backend.writer(), backend.experiment(experiment)
        with ExitStack() as stack:
            # So `gc` never meets the run unclaimed, nor prunes an input that it has just chosen.
            with backend.lock, explained(backend.tracking_uri):
                for source, role in inputs.items():
                    if (pruned := self.find(source).pruned) and role != "reported":
                        raise PrunedArtifact(source, pruned)
                started_ms = round(time.time() * 1000)
                created = writer.create_run(place, name[:200], started_ms, tags)
                stack.enter_context(claim(backend, created))
            tags[Tag.CPU] = Cpu(0.0, True).as_tag()  # of its earlier attempts
            run = Run(created, name, Status.RUNNING, started_ms, tags, experiment=experiment)
            active = stack.enter_context(working_on(backend, run, str(self)))
            active.log_config(config)
            writer.log_inputs(run.id, inputs)
            yield active

    @contextmanager
    def reopen(self, run: Run) -> Iterator[ActiveRun]:
        """Go on with an unfinished run."""
        if run.status is Status.RUNNING:
            raise UserError(f"Run {run.id} is still running in another process.")
        backend = self.backend
        with ExitStack() as stack:
            with backend.lock, explained(backend.tracking_uri):
                stack.enter_context(claim(backend, run.id))
                if (run := self.find(run.id)).status is Status.FINISHED:
                    raise AlreadyFinished
                backend.writer().set_status(run.id, "RUNNING")
            yield stack.enter_context(working_on(backend, run, str(self)))

    def _search(
        self, prefix: str = "", tag: tuple[str, str] | None = None, deleted_too: bool = False
    ) -> list[Run]:
        return [
            replace(run, status=Status.INTERRUPTED)
            if run.status is Status.RUNNING and not is_alive(self.backend, run)
            else run
            for run in self.backend.search(prefix, tag)
            if deleted_too or not run.deleted
        ]
