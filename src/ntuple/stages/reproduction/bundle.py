"""What a bundle says, and the steps that make its run again."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import Field

from ntuple.configs.migration import migrated_run
from ntuple.configs.schema import Config, parse
from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf, shipped_with_checksum
from ntuple.leaves.interface import Leaf
from ntuple.sources.inputs import UUID
from ntuple.stages.reproduction.ancestry import (
    MAX_STEPS,
    ORGANISERS,
    SHIPPED_REFERENCE,
    Step,
    in_order,
    leaf_ancestry,
    organiser,
)
from ntuple.stages.reproduction.archive import MAX_BYTES, damaged, unpacked
from ntuple.stages.reproduction.outcome import GAMES_FILE, Outcome, column_checksums
from ntuple.stages.reproduction.remaking import check_libraries
from ntuple.stages.reproduction.trust import check_code, functions_in, functions_of
from ntuple.store.artifacts import file_sha256
from ntuple.store.record import STORE_FORMAT

CONFIG, RESULT = "config.json", "result.json"
WORK = "work"  # bots' files, as they lay in the working folder
_UNPACKED = "bundles"  # in the store
_CELL_BYTES = 8
_Uuid = Annotated[str, Field(pattern=f"^{UUID.pattern}$")]
_MALFORMED = (
    *(UserError, pa.ArrowException, OSError, RecursionError),
    *(AttributeError, LookupError, TypeError, ValueError),
)


class PackedRun(Config):
    """Its config, its result and its tables lie in `folder_of(run)`."""

    run: _Uuid
    stage: str
    name: str
    format: int  # of the run
    engine: str
    code: dict[str, str]
    seconds: float
    inputs: list[_Uuid]
    files: dict[str, str]
    # The checksum of each column, for tables that are not packed. "": the run has none.
    tables: dict[str, str] | Literal[""] | None


class PackedLeaf(Config):
    file: str
    sha256: str  # of its weights
    reference: str  # by which the configs name it: a run, a shipped leaf, or that file


class Index(Config):
    run: _Uuid
    packed_with: dict[str, str]  # the versions of ntuple, Python and the libraries
    runs: Annotated[list[PackedRun], Field(max_length=MAX_STEPS)]
    leaves: list[PackedLeaf]


def folder_of(run: str) -> str:
    return f"runs/{run}"


@dataclass(frozen=True)
class Bundle:
    run: str
    folder: Path  # where it is unpacked
    steps: list[Step]
    stand_ins: dict[str, str]  # the unpacked file for each name in the configs


def open_bundle(path: Path, store_root: Path, retrain: bool, trusted: bool) -> Bundle:
    """Nothing is left of one that is refused."""
    if not path.is_file():
        raise UserError(f"The bundle {path} is not a file.")
    folder = store_root / _UNPACKED / file_sha256(path)[:12]
    with unpacked(path, folder) as (draft, written):
        try:
            contents = _Contents(draft, written)
        except _MALFORMED as error:
            reason = str(error).replace(f"{draft}/", "").rstrip(".")
            raise UserError(f"Cannot open the bundle {path}: {reason}.") from error
        steps = contents.steps
        if retrain:
            behind = {step.run: step for step in contents.steps_behind_leaves()}
            steps = [*behind.values(), *(step for step in steps if step.run not in behind)]
        check_libraries(steps, f"The bundle {path}")
        functions = [each for leaf in contents.leaves.values() for each in functions_of(leaf)]
        if not trusted:
            check_code(steps, f"The bundle {path}", path.parent, functions)
        for function in (*functions, *functions_in([step.config for step in steps])):
            if hashlib.sha256(function.source.encode()).hexdigest() not in contents.checksums:
                raise damaged(path, f"it would run other text for {function} than it shows")
    stand_ins = {name: str(folder / file) for name, file in contents.stand_ins().items()}
    return Bundle(contents.index.run, folder, steps, stand_ins)


class _Contents:
    def __init__(self, folder: Path, written: dict[str, Any]) -> None:
        self._paths = {name: folder / name for name in written["sha256"]}
        self.checksums = set(written["sha256"].values())
        self.index = parse(
            Index, {key: written[key] for key in written.keys() & Index.model_fields}
        )
        self.leaves = {each.reference: self._leaf(each) for each in self.index.leaves}
        steps = {}
        for run in self.index.runs:
            if run.run not in self.leaves:
                steps[run.run] = self._step(run)
            elif self._read(run, RESULT)["sha256"] != self.leaves[run.run].sha256:
                raise ValueError(f"the leaf of run {run.run} is not the one that it made")
        listed = steps.keys() | self.leaves.keys()
        for id in (self.index.run, *(each for step in steps.values() for each in step.inputs)):
            if id not in listed:
                raise ValueError(f"it lacks run {id}")
        self.steps = in_order(self.index.run, steps.get)

    def steps_behind_leaves(self) -> Iterator[Step]:
        for reference, leaf in self.leaves.items():
            if not SHIPPED_REFERENCE.fullmatch(reference):
                yield from leaf_ancestry(leaf, f"The leaf {reference}")

    def stand_ins(self) -> dict[str, str]:
        """A shipped leaf keeps its name, for as long as this version has those very weights."""
        leaves = {
            each.reference: each.file
            for each in self.index.leaves
            if not (
                SHIPPED_REFERENCE.fullmatch(each.reference) and shipped_with_checksum(each.sha256)
            )
        }
        return {name: name for name in self._paths} | leaves

    def _path(self, name: str) -> Path:
        if name not in self._paths:
            raise ValueError(f"{name} is missing")
        return self._paths[name]

    def _read(self, run: PackedRun, name: str) -> dict[str, Any]:
        path = self._path(f"{folder_of(run.run)}/{name}")
        return parse(dict[str, Any], json.loads(path.read_bytes()), name)

    def _leaf(self, packed: PackedLeaf) -> Leaf:
        leaf = load_leaf(self._path(packed.file))
        if leaf.sha256 != packed.sha256:
            raise ValueError(f"{packed.file} is another leaf than its index says")
        return leaf

    def _step(self, run: PackedRun) -> Step:
        if run.format > STORE_FORMAT:
            raise ValueError(f"run {run.run} is of a newer version of ntuple. Upgrade to read it")
        result, config = self._read(run, RESULT), self._read(run, CONFIG)
        facts = run.model_dump(exclude={"format", "tables"}) | {"games": result.get("games", 0)}
        step = parse(Step, facts)
        if run.stage in ORGANISERS:
            return organiser(step, run.format, config, result)
        migrated_run(run.stage, config)  # so that one of another shape is refused now
        outcome = Outcome.of(result, self._columns(run) if run.tables is None else run.tables or {})
        return replace(step, config=config, outcome=outcome.as_of_format(run.format))

    def _columns(self, run: PackedRun) -> dict[str, str]:
        """So the games are checked against the very table that a reader sees."""
        table = self._path(f"{folder_of(run.run)}/{GAMES_FILE}")
        size = pq.read_metadata(table)
        if size.num_rows * size.num_columns * _CELL_BYTES > MAX_BYTES:
            raise ValueError(f"{table} unpacks to more than the limit of {MAX_BYTES:,} bytes")
        return column_checksums([table])
