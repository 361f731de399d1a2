"""A run that this process is working on."""

import json
import re
import shlex
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import yaml

from ntuple.errors import UserError
from ntuple.store.artifacts import Artifacts
from ntuple.store.atomic import remove_drafts
from ntuple.store.backend import Backend
from ntuple.store.cpu_meter import CpuMeter, metering
from ntuple.store.failures import explained
from ntuple.store.record import Run, Tag
from ntuple.store.writer import Point

CONFIG = "config.yaml"
RESULT = "result.json"

_PARAM_LENGTH = 500  # for the UI's tables; config.yaml has every value in full
_PARAM_KEY_LENGTH = 250
_CPU_SAVED_SECONDS = 5  # by the clock: how often at most, while a run stores its work


class ActiveRun:
    def __init__(self, backend: Backend, run: Run, meter: CpuMeter) -> None:
        self.id, self.cpu, self._cpu_saved_at = run.id, meter, time.monotonic()
        self.artifacts = Artifacts(backend, run, self._save_cpu_if_due)
        self._writer = backend.writer()
        self._metrics: list[Point] = []

    def log_config(self, config: Mapping[str, Any]) -> None:
        text = yaml.safe_dump(
            dict(config), sort_keys=False, allow_unicode=True, default_flow_style=None
        )
        self.artifacts.write_text(CONFIG, text)
        params = {
            re.sub(r"[^\w\-. ]", "_", key)[:_PARAM_KEY_LENGTH]: str(value)[:_PARAM_LENGTH]
            for key, value in flatten(config).items()
        }
        self._writer.log_params(self.id, params)

    def log_metrics(self, metrics: Mapping[str, float], step: int = 0) -> None:
        """Kept until `flush` or the end of the run, since each write is slow."""
        now = round(time.time() * 1000)
        self._metrics += [Point(key, float(value), now, step) for key, value in metrics.items()]

    def flush(self) -> None:
        if self._metrics:
            self._writer.log_metrics(self.id, self._metrics)
            self._metrics = []

    def add_input(self, run: str, role: str) -> None:
        """For a run, such as a pipeline, that learns of its inputs as it goes."""
        self._writer.set_tag(self.id, Tag.INPUT + run, role)
        self._writer.log_inputs(self.id, {run: role})

    def set_tag(self, tag: Tag, value: str) -> None:
        self._writer.set_tag(self.id, tag.value, value)

    def save_cpu(self, ending: bool = False) -> None:
        """Until the attempt ends, it stands as a lower bound, in case the process dies."""
        cpu = self.cpu.read()
        self.set_tag(Tag.CPU, cpu._replace(complete=cpu.complete and ending).as_tag())
        self._cpu_saved_at = time.monotonic()

    def _save_cpu_if_due(self) -> None:
        if time.monotonic() - self._cpu_saved_at >= _CPU_SAVED_SECONDS:
            self.save_cpu()

    def stored_result(self) -> dict[str, Any] | None:
        """Of a run that was stopped when only its clean-up was left."""
        if RESULT not in self.artifacts.names() or self.artifacts.damaged():
            return None
        return dict(json.loads(self.artifacts.read_text(RESULT)))

    def finish(self, result: Mapping[str, Any], scratch: Iterable[str] = ()) -> None:
        """The `scratch` folders go only once the result is safe, so no stop loses both."""
        self.flush()
        self.artifacts.write_text(RESULT, json.dumps(result, indent=1, allow_nan=False))
        for folder in scratch:
            self.artifacts.remove_folder(folder)
        self.set_tag(Tag.MANIFEST, self.artifacts.manifest_sha256())
        self.save_cpu(ending=True)
        self._writer.set_status(self.id, "FINISHED")


@contextmanager
def working_on(backend: Backend, run: Run, store: str) -> Iterator[ActiveRun]:
    """Leave a claimed run with a true status, however the block ends."""
    writer, active = backend.writer(), None

    def end(status: str) -> None:
        with suppress(Exception):
            if active:
                active.save_cpu(ending=True)
            writer.set_status(run.id, status)

    try:
        with metering(run) as meter, explained(backend.tracking_uri):
            active = ActiveRun(backend, run, meter)
            active.save_cpu()
            remove_drafts(active.artifacts.folder)
            yield active
    except KeyboardInterrupt as stop:
        _advise(stop, run, store)
        end("KILLED")
        raise
    except Exception as error:
        if not isinstance(error, UserError):
            _advise(error, run, store)
        if not isinstance(error, OSError):  # that leaves it as running, so it shows as interrupted
            end("FAILED")
        raise


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested keys as dotted ones, the way an override writes them."""
    flat = {}
    for key, value in values.items():
        if isinstance(value, Mapping):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _advise(error: BaseException, run: Run, store: str) -> None:
    # An outer run replaces the advice of the run nested in it: resuming it resumes both.
    notes = [note for note in getattr(error, "__notes__", []) if "ntuple resume" not in note]
    advice = f"To continue: ntuple resume run={run.id} store={shlex.quote(store)}"
    error.__notes__ = [*notes, advice]
