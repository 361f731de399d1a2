"""What a stage tells the lifecycle, and what it gets back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from ntuple.configs.schema import Config, parse
from ntuple.sources.inputs import stored_result
from ntuple.stages.framework.session import Session
from ntuple.store.record import Run, Tag
from ntuple.store.store import Store

Result = TypeVar("Result")


@dataclass(frozen=True)
class Plan:
    stage: str  # the name of its command
    name: str  # for people
    # It names runs by full UUID and files by absolute path. Those are the run's inputs.
    config: Config
    roles: Mapping[str, str] = field(default_factory=dict)  # of inputs, where not their key
    contents: Mapping[str, str] = field(default_factory=dict)  # what else decides the result
    tags: Mapping[Tag, str] = field(default_factory=dict)  # facts of the config, to search by
    scratch: tuple[str, ...] = ()  # folders of artifacts that serve only to resume it
    repeats: bool = True  # False: the result does not follow from these, so it is never reused
    # Whether today's code plays as a run's stored games went. None: it has none to try.
    plays_alike: Callable[[Session, Run], bool] | None = None
    copies: Mapping[Path, str] = field(default_factory=dict)  # the artifact for each path
    # For a config with an `alias`: the run that it should name from now on, or None to leave it.
    alias_for: Callable[[Finished], Run | None] | None = None


@dataclass(frozen=True)
class StageResult:
    run: str  # the UUID
    stage: str
    reused: bool  # an earlier run had already done this work


@dataclass(frozen=True)
class Finished:
    store: Store
    run: Run
    reused: bool = False
    copies: Mapping[Path, str] = field(default_factory=dict)  # those that were just written

    @property
    def stored(self) -> dict[str, Any]:
        return stored_result(self.store, self.run)

    def result(self, kind: type[Result], **more: Any) -> Result:
        head = {"run": self.run.id, "stage": self.run.stage, "reused": self.reused}
        return parse(kind, self.stored | head | more)

    def path(self, name: str) -> Path:
        """Of an artifact: the user's copy, or else the file in the store."""
        copies = [path for path, copied in self.copies.items() if copied == name]
        return copies[0] if copies else self.store.artifacts(self.run).path(name)

    def nested(self, reference: str) -> Finished:
        run = self.store.finished(reference)
        return Finished(self.store, run, self.reused or run.parent != self.run.id)
