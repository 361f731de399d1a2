"""Where and how a command works. Nothing here changes a result."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from ntuple.configs.schema import Config, Reference
from ntuple.defaults import shipped_config
from ntuple.errors import UserError
from ntuple.executors.interface import Executor
from ntuple.executors.threads import ThreadExecutor
from ntuple.report.progress import Progress
from ntuple.stages.framework.labels import Labels, Name, Tags
from ntuple.store.record import Run
from ntuple.store.store import Store

_MAX_WORKERS = 1024
_DEFAULTS = (
    shipped_config(".", "_stage") | shipped_config(".", "_store") | shipped_config(".", "_workers")
)


class Checked(Exception):
    """Ends a dry run: the stage has found nothing wrong with its input."""


class SessionConfig(Config):
    """The keys of `conf/_*.yaml`. A command that has no use for one leaves it out."""

    format: Literal["text", "json"]
    store: str = ""
    trust_code: bool = _DEFAULTS["trust_code"]
    workers: Annotated[int, Field(ge=1, le=_MAX_WORKERS)] | None = None
    executor: Literal["threads", "ray"] = _DEFAULTS["executor"]
    ray_address: Reference | None = None
    reuse: bool = _DEFAULTS["reuse"]
    name: Name | None = None
    tags: Tags = Field(default_factory=dict)
    experiment: Name = _DEFAULTS["experiment"]


@dataclass(frozen=True)
class Session:
    store: Store
    executor: Executor
    progress: Progress
    reuse: bool = _DEFAULTS["reuse"]
    labels: Labels = field(default_factory=Labels)
    parent: str | None = None  # the run that new runs are nested in
    resuming: Run | None = None  # the run that the next stage continues
    from_record: bool = False  # its configs are stored ones, as under `resume` and `reproduce`
    # The parent keeps its finished stages even if other code made them, as the rounds of a leaf do.
    builds_on_its_past: bool = False
    dry_run: bool = False  # a stage checks its input, and stops before it starts a run

    @staticmethod
    def open(config: SessionConfig, quiet: bool = False) -> Session:
        """Cheap: the store is not touched, nor Ray started, until it is used."""
        progress, labels = Progress(quiet), Labels(config.name, config.tags, config.experiment)
        store = Store(config.store, config.trust_code, progress.say)
        return Session(store, _executor(config), progress, config.reuse, labels)

    def nested_in(self, parent: str) -> Session:
        """For the stages that a run starts. They share its tags and its experiment."""
        return replace(self, parent=parent, resuming=None, labels=replace(self.labels, name=None))


def _executor(config: SessionConfig) -> Executor:
    if config.executor == "ray":
        from ntuple.executors.ray_executor import RayExecutor

        return RayExecutor(config.ray_address, config.workers)
    if config.ray_address:
        raise UserError("ray_address= has no effect on threads. Add executor=ray.")
    return ThreadExecutor(config.workers)
