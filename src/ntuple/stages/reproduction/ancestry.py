"""The stages behind a result, in an order in which they can be made, from a store or a leaf."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from pydantic import Field

from ntuple.configs.schema import parse
from ntuple.errors import UserError
from ntuple.leaves.file import load_leaf, shipped_with_checksum
from ntuple.leaves.interface import Header, Leaf
from ntuple.leaves.origin import config_checksum, steps_of
from ntuple.sources.inputs import UUID, moved_files, recorded_files, renamed, texts_in
from ntuple.stages.framework.effects import EFFECT_KEYS
from ntuple.stages.reproduction.outcome import Outcome
from ntuple.stages.reproduction.studies import study_record
from ntuple.store.active import CONFIG
from ntuple.store.artifacts import DamagedArtifact
from ntuple.store.model import LEAF_FILE
from ntuple.store.record import Run, Status
from ntuple.store.store import Store

MAX_STEPS = 10_000
ORGANISERS = ("run", "study", "improve", "sweep", "report", "reproduce")
"""Stages that only start or sum up others. Those others are made again, at their recorded sizes."""
_IN_A_LEAF = ("selfplay", "train", "neural", "positions", "register")
_ON_LEAVES = ("evaluate", "ladder", "tune", "match", "play", "explain", "review", "grade")
REMADE = (*_IN_A_LEAF, *_ON_LEAVES, "propose")
"""No other command is started from a record, since it could write or serve outside its store."""
_CARRIED = {
    *("run", "stage", "name", "config", "engine", "code"),
    *("platform", "seconds", "games", "files"),
}
SHIPPED_REFERENCE = re.compile(r"[\w.]+@([0-9a-f]{12})")
_UNUSED_ROLES = ("baseline", "stopped")  # borrowed games are played again; a stopped run made none


@dataclass(frozen=True)
class Step:
    """A run as it was recorded."""

    run: str
    stage: str
    name: str = ""
    config: dict[str, Any] = field(default_factory=dict)
    engine: str | None = None
    code: dict[str, str] = field(default_factory=dict)
    platform: str = ""
    seconds: Annotated[float, Field(ge=0, le=1e9)] | None = None
    games: Annotated[int, Field(ge=0, le=2**53)] = 0
    files: dict[str, str] = field(default_factory=dict)  # checksums of those outside the store
    copies: dict[str, str] = field(default_factory=dict)  # the store's, of those that have changed
    model: bytes | None = field(default=None, repr=False)  # that it registered, from its leaf
    inputs: tuple[str, ...] = ()  # besides those that its config names
    outcome: Outcome | None = None
    altered: str | None = None  # a file of its record that is not as it was written

    def needs(self) -> list[str]:
        named = (text for text in texts_in(self.config) if UUID.fullmatch(text))
        return list(dict.fromkeys([*self.inputs, *named]))


def leaf_ancestry(leaf: Leaf, holder: str) -> list[Step]:
    steps = _steps_in(leaf, holder)
    last = getattr(leaf, "origin", {}).get("run")
    if not isinstance(last, str) or last not in steps:
        raise UserError(f"{holder} does not say how it was made.")
    return in_order(last, steps.get)


def run_ancestry(store: Store, run: Run) -> list[Step]:
    """What the store has lost of an ancestry is taken from the leaves that descend from it."""
    carried: dict[str, Step] = {}

    def find(id: str) -> Step | None:
        with suppress(UserError):
            found = store.find(id, deleted_too=True)
            step = stored_step(store, found)
            with suppress(UserError):
                if LEAF_FILE in store.artifacts(found).names():
                    leaf = load_leaf(store.artifacts(found).path(LEAF_FILE))
                    step = replace(step, model=leaf.model_file)
                    carried.update(_steps_in(leaf, f"The leaf of run {id}"))
            if not (found.deleted and step.altered):
                return step
        return carried.get(id)

    return in_order(run.id, find)


def in_order(last: str, find: Callable[[str], Step | None]) -> list[Step]:
    steps: dict[str, Step | None] = {last: None}
    for id in (waiting := [last]):
        step = steps[id] = find(id)
        for source in step.needs() if step else ():
            if source not in steps:
                steps[source] = None
                waiting.append(source)
        if len(steps) > MAX_STEPS:
            raise UserError(f"This ancestry has more than the limit of {MAX_STEPS:,} runs.")
    known = {id: step for id, step in steps.items() if step}
    graph = {id: [each for each in known[id].needs() if each in known] for id in reversed(known)}
    try:
        return [known[id] for id in TopologicalSorter(graph).static_order()]
    except CycleError as error:
        raise UserError(f"The record of run {error.args[1][0]} has it made from itself.") from None


def stored_step(store: Store, run: Run) -> Step:
    inputs = tuple(id for id, role in run.inputs.items() if role not in _UNUSED_ROLES)
    step = Step(run.id, run.stage, run.name, engine=run.engine, code=run.code, inputs=inputs)
    if run.status is not Status.FINISHED:  # as a candidate that diverged is
        raise UserError(f"Run {run.id} made nothing.")
    try:
        artifacts = store.artifacts(run)
    except DamagedArtifact:
        return replace(step, altered="manifest.json")
    if damaged := artifacts.damaged():
        return replace(step, altered=CONFIG if CONFIG in damaged else damaged[0])
    result = store.result(run)
    if run.stage in ORGANISERS:
        return organiser(step, run.format, store.config(run), result)
    outcome = Outcome.stored(result, artifacts)
    return replace(
        step,
        config={key: each for key, each in store.config(run).items() if key not in EFFECT_KEYS},
        copies={path: now for path, now in moved_files(store, run).items() if os.path.isfile(now)},
        seconds=run.seconds,
        games=result.get("games", 0),
        files=recorded_files(artifacts),
        outcome=outcome.as_of_format(run.format),
    )


def organiser(step: Step, version: int | None, config: Header, result: Header) -> Step:
    """Only a study has findings of its own. In format 1 they rest on narrower intervals."""
    if step.stage != "study" or version == 1:
        return step
    return replace(step, config=study_record(config, result), outcome=Outcome.of(result))


def _steps_in(leaf: Leaf, holder: str) -> dict[str, Step]:
    try:
        line, others = steps_of(leaf)
        return {step.run: step for step in _carried_steps([*(others | line).values()], leaf)}
    except (UserError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(f"{holder} has a damaged record of its making: {error}") from error


def _carried_steps(entries: list[Header], leaf: Leaf) -> Iterator[Step]:
    if len(entries) > MAX_STEPS:
        raise ValueError(f"it has more than the limit of {MAX_STEPS:,} runs.")
    makers = {entry["sha256"][:12]: entry["run"] for entry in entries if "sha256" in entry}
    code: dict[str, str] = {}
    for entry in reversed(entries):
        own = {key: entry[key] for key in entry.keys() & _CARRIED}
        step = parse(Step, {"code": code} | own)
        if step.stage not in _IN_A_LEAF:
            raise ValueError(f"no leaf comes from a stage {step.stage!r}.")
        # The first release recorded the code of trainings alone, and no layout but the last.
        code, config = step.code, step.config
        if "config_sha256" not in entry and step.stage == "train" and leaf.table_layout:
            config = {"layout": leaf.table_layout.header(), **config}
        altered = entry.get("config_sha256") not in (None, config_checksum(step.config))
        yield replace(
            step,
            model=leaf.model_file,
            config=renamed(config, _no_longer_shipped(config, makers)),
            outcome=Outcome.of({key: entry[key] for key in entry.keys() - _CARRIED}),
            altered=CONFIG if altered else None,
        )


def _no_longer_shipped(config: dict[str, Any], makers: dict[str, str]) -> dict[str, str]:
    """The run that made each such leaf, by the config's name for it."""
    pinned = filter(None, map(SHIPPED_REFERENCE.fullmatch, texts_in(config)))
    return {
        each[0]: makers[each[1]]
        for each in pinned
        if each[1] in makers and not shipped_with_checksum(each[1])
    }
