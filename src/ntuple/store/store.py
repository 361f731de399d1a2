"""The store: find runs, read what they made, and start new ones."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from ntuple.errors import UserError
from ntuple.store.active import CONFIG, RESULT, ActiveRun, outages_as_os_errors, working_on
from ntuple.store.aliases import run_of_alias, set_alias
from ntuple.store.artifacts import Artifacts, DamagedArtifact
from ntuple.store.code_version import code_version
from ntuple.store.folder import FolderBackend
from ntuple.store.liveness import is_alive
from ntuple.store.record import STORE_FORMAT, Run, Status, Tag
from ntuple.store.server import ServerBackend


class UnknownRun(UserError):
    pass


class Store:
    """`location` is a folder, an `sqlite:///` URI or a server's URL. Reading creates nothing."""

    def __init__(self, location: str, trust_code: bool = False) -> None:
        self._location = location or "mlruns"
        self.trust_code = trust_code  # whether a leaf opened through it may run code of its own

    @cached_property
    def backend(self) -> FolderBackend | ServerBackend:
        location = self._location
        if location.startswith(("http://", "https://")):
            return ServerBackend(location)
        if location.startswith("sqlite:///"):
            return FolderBackend(Path(unquote(location.removeprefix("sqlite:///"))).resolve())
        if location.startswith("file://"):
            location = unquote(location.removeprefix("file://"))
        elif "://" in location:
            raise UserError(
                f"Cannot open a {location.partition(':')[0]} store. Give store= a folder, or the "
                "http(s) URL of an MLflow server."
            )
        folder = Path(location).expanduser().resolve()
        if folder.is_file():
            raise UserError(f"The store {folder} is a file. Give store= a folder.")
        return FolderBackend(folder / "mlflow.db")

    def __str__(self) -> str:
        backend = self.backend
        if isinstance(backend, ServerBackend):
            return backend.address
        usual = backend.database.name == "mlflow.db"
        return str(backend.root) if usual else self._location

    def runs(self) -> list[Run]:
        """Every run, oldest first."""
        return self._search()

    def with_fingerprint(self, fingerprint: str) -> list[Run]:
        return self._search(tag=(Tag.FINGERPRINT, fingerprint))

    def of_stage(self, stage: str) -> list[Run]:
        return self._search(tag=(Tag.STAGE, stage))

    def find(self, reference: str) -> Run:
        """The run with this UUID, unique prefix or alias."""
        digits = reference.strip().lower().replace("-", "")
        if not re.fullmatch("[0-9a-f]{1,32}", digits):
            digits = run_of_alias(self.backend, reference) or ""
        found = self._search(digits) if digits else []
        if not found:
            raise UnknownRun(f"No run '{reference}' in the store {self}. `ntuple runs` lists them.")
        if len(found) > 1:
            some = ", ".join(run.id for run in found[:2])
            raise UserError(f"'{reference}' starts {len(found)} runs, such as {some}. Type more.")
        found[0].check_format()
        return found[0]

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
        return dict(yaml.safe_load(self.artifacts(run).read_text(CONFIG)))

    def result(self, run: Run) -> dict[str, Any]:
        return dict(json.loads(self.artifacts(run).read_text(RESULT)))

    def metric(self, run: Run, key: str) -> dict[int, float]:
        """By step."""
        history = self.backend.client().get_metric_history(run.id, key)
        return {point.step: point.value for point in history}

    def is_whole(self, run: Run) -> bool:
        """Whether every file is as written. A server's files are checked only as they are read."""
        try:
            artifacts = self.artifacts(run)
        except DamagedArtifact:
            return False
        return self.backend.remote or all(map(artifacts.intact, artifacts.names()))

    def can_resume(self, run: Run) -> bool:
        """False for a run that was stopped before it had stored its config."""
        return self.artifacts(run).intact(CONFIG)

    def set_alias(self, alias: str, run: Run) -> None:
        set_alias(self.backend, alias, run.id)

    @contextmanager
    def start(
        self,
        stage: str,
        name: str,
        config: Mapping[str, Any],
        inputs: Mapping[str, str],
        tags: Mapping[str, str],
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
        writer, started_ms = self.backend.writer(), round(time.time() * 1000)
        with outages_as_os_errors(str(self)):
            created = writer.create_run(name[:200], started_ms, tags)
        run = Run(created, name, Status.RUNNING, started_ms, tags)
        with working_on(self.backend, run, str(self)) as active:
            active.log_config(config)
            writer.log_inputs(run.id, inputs)
            yield active

    @contextmanager
    def reopen(self, run: Run) -> Iterator[ActiveRun]:
        """Go on with an unfinished run."""
        if run.status is Status.RUNNING:
            raise UserError(f"Run {run.id} is still running in another process.")
        with working_on(self.backend, run, str(self)) as active:
            self.backend.writer().set_status(run.id, "RUNNING")
            yield active

    def _search(self, prefix: str = "", tag: tuple[str, str] | None = None) -> list[Run]:
        return [
            replace(run, status=Status.INTERRUPTED)
            if run.status is Status.RUNNING and not is_alive(self.backend, run)
            else run
            for run in self.backend.search(prefix, tag)
        ]
