"""A run as the store lists it, and the MLflow tags that hold those facts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ntuple.errors import UserError

STORE_FORMAT = 2  # of these tags, the manifest, config.yaml and result.json
RESERVED_TAGS = ("ntuple.", "mlflow.")  # how their keys start


class Tag(StrEnum):
    FORMAT = "ntuple.format"
    STAGE = "ntuple.stage"
    ENGINE = "ntuple.engine"  # the digest of the code that its stage can reach
    VERSION = "ntuple.versions."  # in format 1: followed by the name of a hash of behaviour
    FINGERPRINT = "ntuple.fingerprint"  # of its config and its inputs
    MANIFEST = "ntuple.manifest"  # SHA-256 of the manifest, once the run has finished
    REUSE = "ntuple.reuse"  # whether the stages nested in the run may be reused ones
    ARM = "ntuple.arm"  # of an evaluation
    SEEDS = "ntuple.seeds"  # that an evaluation was given
    SEED_BLOCK = "ntuple.seed_block"  # of fresh seeds: its number, and the hash that chose it
    ALIAS = "ntuple.alias."  # followed by an alias on which the run has had its say
    TIMING = "ntuple.timing"  # JSON; kept out of the files, which repeat byte for byte
    CPU = "ntuple.cpu_seconds"  # without the runs nested in it; a plus at the end means at least
    HEADLINE = "ntuple.headline"  # JSON: the chief figures of its result
    PROTOCOL = "ntuple.protocol"  # SHA-256 of a study's protocol
    PRUNED = "ntuple.pruned"  # the file that `gc` has removed; the manifest still lists it
    HOST = "ntuple.host"
    HEARTBEAT = "ntuple.heartbeat"
    INPUT = "ntuple.input."  # followed by the input's UUID; the value is its role
    RELEASE = "ntuple.version"
    COMMIT = "mlflow.source.git.commit"
    PARENT = "mlflow.parentRunId"


class Status(StrEnum):
    FINISHED = "finished"
    RUNNING = "running"
    INTERRUPTED = "interrupted"  # MLflow says running, but no process is working on it
    KILLED = "killed"
    FAILED = "failed"
    MISSING = "missing"  # named as an input, but no longer in the store
    CARRIED = "carried"  # not in the store, but a leaf's file tells of it


class Cpu(NamedTuple):
    seconds: float | None = None  # None: it was never recorded
    complete: bool = False  # if not, it is at least so much

    @staticmethod
    def total(parts: Iterable[Cpu]) -> Cpu:
        total, complete = None, True
        for part in parts:
            complete &= part.complete
            if part.seconds is not None:
                total = (total or 0) + part.seconds
        return Cpu(total and round(total, 3), complete)

    @property
    def exact(self) -> float | None:
        return self.seconds if self.complete else None

    def as_tag(self) -> str:
        return f"{self.seconds}{'' if self.complete else '+'}"


@dataclass(frozen=True)
class Run:
    id: str
    name: str
    status: Status
    started_ms: int
    tags: Mapping[str, str]
    ended_ms: int = 0
    experiment: str = ""
    deleted: bool = False

    @staticmethod
    def from_mlflow(
        id: str,
        name: str,
        status: str,
        started_ms: int,
        ended_ms: int,
        experiment: str,
        lifecycle_stage: str,
        tags: Mapping[str, str],
    ) -> Run:
        known = Status("running" if status == "SCHEDULED" else status.lower())
        deleted = lifecycle_stage != "active"
        return Run(id, name or "", known, started_ms or 0, tags, ended_ms or 0, experiment, deleted)

    @property
    def stage(self) -> str:
        return self.tags.get(Tag.STAGE, "")

    @property
    def parent(self) -> str | None:
        return self.tags.get(Tag.PARENT)

    @property
    def own_tags(self) -> dict[str, str]:
        """Those that people gave it."""
        return {key: text for key, text in self.tags.items() if not key.startswith(RESERVED_TAGS)}

    @property
    def pruned(self) -> str | None:
        return self.tags.get(Tag.PRUNED)

    @cached_property
    def inputs(self) -> dict[str, str]:
        """The role of each run that this one was made from, by UUID."""
        return self._tags_under(Tag.INPUT)

    @property
    def engine(self) -> str:
        """A run that was resumed under other code has each digest in turn, joined by a plus."""
        return self.tags.get(Tag.ENGINE, "")

    @property
    def versions(self) -> dict[str, str]:
        """All that it records of the code behind its result, by name."""
        return {"engine": self.engine} | self._tags_under(Tag.VERSION)

    @property
    def code(self) -> dict[str, str]:
        """The release that began it and, if that came from git, the commit."""
        tags = {"version": Tag.RELEASE, "commit": Tag.COMMIT}
        return {key: self.tags[tag] for key, tag in tags.items() if tag in self.tags}

    @property
    def seconds(self) -> float:
        """From its start to its end by the clock, with any pause before a resume."""
        return max(self.ended_ms - self.started_ms, 0) / 1000

    @property
    def own_cpu(self) -> Cpu:
        """Of all its attempts, without the runs nested in it."""
        text = self.tags.get(Tag.CPU, "")
        try:
            return Cpu(float(text.removesuffix("+")), not text.endswith("+"))
        except ValueError:
            return Cpu()

    def _tags_under(self, prefix: str) -> dict[str, str]:
        return {
            key.removeprefix(prefix): value
            for key, value in self.tags.items()
            if key.startswith(prefix)
        }

    @property
    def format(self) -> int | None:
        found = self.tags.get(Tag.FORMAT, "")
        return int(found) if found.isdecimal() else None

    @property
    def readable(self) -> bool:
        """False for a run of a newer version."""
        return self.format is not None and self.format <= STORE_FORMAT

    def check_format(self) -> None:
        if not self.readable:
            found = self.tags.get(Tag.FORMAT, "")
            raise UserError(
                f"Run {self.id} has store format {found}, and this ntuple reads up to "
                f"{STORE_FORMAT}. It was written by a newer version: upgrade ntuple."
            )
