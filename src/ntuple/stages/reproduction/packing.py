"""From a finished run in a store to the files of its bundle."""

import hashlib
import os
import platform
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ntuple.compiler.user_function import UserFunction
from ntuple.configs.bots import bots_in
from ntuple.errors import UserError
from ntuple.executors.threads import interruptibly
from ntuple.leaves.file import SHIPPED, header_of, load_leaf
from ntuple.leaves.interface import Leaf
from ntuple.sources.inputs import read_once, texts_in
from ntuple.stages.browse.report_page import REPORTED_STAGES, gather_page
from ntuple.stages.framework.effects import EFFECT_KEYS
from ntuple.stages.reproduction.ancestry import (
    SHIPPED_REFERENCE,
    Step,
    in_order,
    leaf_ancestry,
    stored_step,
)
from ntuple.stages.reproduction.archive import UNPORTABLE, Member, json_member, write_archive
from ntuple.stages.reproduction.bot_files import installed_program, places_at_home
from ntuple.stages.reproduction.bundle import (
    CONFIG,
    RESULT,
    WORK,
    Index,
    PackedLeaf,
    PackedRun,
    folder_of,
)
from ntuple.stages.reproduction.differences import bad_record
from ntuple.stages.reproduction.outcome import GAMES_FILE
from ntuple.stages.reproduction.privacy import Scrubber
from ntuple.stages.reproduction.trust import functions_in, functions_of
from ntuple.store.code_version import code_version
from ntuple.store.model import LEAF_FILE
from ntuple.store.record import Run, Status
from ntuple.store.store import Store, UnknownRun

_TRAINERS = ("run", "improve")  # their self-play serves only to make leaves
_PLACES = ("config_dir", "working_folder", "source", "into")  # keys of a sweep and of `reproduce`
_OF_EVERY_RUN = re.compile(r"[^/]+\.parquet|protocol\.yaml")
_OF_THE_RESULT = re.compile(r"(games|tables|figures|player)/.*|[^/]+\.(html|md)|layout\.yaml")
_TEXTS = (".html", ".md", ".csv", ".tex", ".svg", ".yaml")


def write_bundle(store: Store, run: Run, path: Path, say: Callable[[str], None]) -> None:
    packer = _Packer(store, run, say)
    write_archive(path, packer.index().model_dump(), packer.members)
    if packer.scrubber.masked:
        say("A password in a URL was left out, so a bot that needs it cannot play from the bundle.")


class _PlacedLeaf(NamedTuple):
    name: str  # in the bundle
    path: Path
    leaf: Leaf


class _Packer:
    def __init__(self, store: Store, root: Run, say: Callable[[str], None]) -> None:
        self._store, self._root, self._say = store, root, say
        self.members: dict[str, Member] = {}
        self.scrubber = Scrubber()
        self._runs: dict[str, Run] = {}
        self._leaves: dict[str, _PlacedLeaf] = {}  # by reference

    def index(self) -> Index:
        """It fills `members`. Files are placed first, since records then take their new names."""
        steps = in_order(self._root.id, self._step)
        for step in steps:
            if fault := bad_record(self._store, step, self._runs | step.copies):
                raise UserError(f"Cannot pack run {step.run} ({step.name}). {fault.message}")
        behind = self._place_inputs(steps)
        runs = [self._pack_run(step) for step in steps]
        leaves = [self._pack_leaf(reference) for reference in self._leaves]
        self._pack_code([step.config for step in (*steps, *behind)])
        for step in steps:
            self._pack_artifacts(self._runs[step.run])
        if self._root.stage in REPORTED_STAGES:
            page = interruptibly(lambda: gather_page(self._store, self._root))
            for name, content in interruptibly(lambda: page.files() | page.figures()).items():
                self._add_page(f"report/{name}", content)
        return Index(run=self._root.id, packed_with=_versions(), runs=runs, leaves=leaves)

    def _step(self, id: str) -> Step | None:
        """The ancestry ends at each leaf, whose file tells the rest."""
        try:
            run = self._store.find(id, deleted_too=True)
        except UnknownRun:
            return None
        if run.status is not Status.FINISHED:  # as a candidate that diverged is
            return None
        self._runs[id], step = run, stored_step(self._store, run)
        if step.altered:
            return replace(step, inputs=(), config={})
        artifacts = self._store.artifacts(run)
        if artifacts.intact(LEAF_FILE):
            path = artifacts.path(LEAF_FILE)
            self._leaves[id] = _PlacedLeaf(f"{folder_of(id)}/{LEAF_FILE}", path, load_leaf(path))
            return replace(step, inputs=(), config={}, files={})
        if run.stage in _TRAINERS:
            games = {each.id for each in self._store.of_stage("selfplay")}
            return replace(step, inputs=tuple(each for each in step.inputs if each not in games))
        jar = step.config.get("jsettlers")  # which is not the sender's to pass on
        return replace(step, files={path: each for path, each in step.files.items() if path != jar})

    def _place_inputs(self, steps: list[Step]) -> list[Step]:
        """Returns the steps that `retrain` would add."""
        behind, traced = list[Step](), set[str]()
        for step in (waiting := [*steps]):
            self._place_files(step)
            for reference in filter(SHIPPED_REFERENCE.fullmatch, texts_in(step.config)):
                if reference not in self._leaves:
                    self._place_shipped(reference)
            for reference in [each for each in self._leaves if each not in traced]:
                traced.add(reference)
                if not SHIPPED_REFERENCE.fullmatch(reference):
                    with suppress(UserError):  # it can still play
                        found = leaf_ancestry(self._leaves[reference].leaf, reference)
                        behind += found
                        waiting += found
        return behind

    def _place_shipped(self, reference: str) -> None:
        name, _, start = reference.partition("@")
        for path in filter(None, (SHIPPED.get(name), *SHIPPED.values())):  # its own comes first
            if header_of(path)["sha256"].startswith(start):
                packed = f"shipped/{reference}.safetensors"
                self._leaves[reference] = _PlacedLeaf(packed, path, load_leaf(path))
                return

    def _place_files(self, step: Step) -> None:
        scrubber, ways = self.scrubber, dict[str, str]()
        for bot in bots_in(step.config):
            scrubber.installed |= installed_program(bot)
            ways |= places_at_home(bot)
            if bot.get("files"):  # it looks for them beside its module
                for function in functions_in(bot):
                    self._add_code(f"{WORK}/{function.module.replace('.', '/')}.py", function)
        model = step.model and hashlib.sha256(step.model).hexdigest()  # its leaf holds that
        for path, sha256 in step.files.items():
            if (path, sha256) in scrubber.packed or path in scrubber.installed or sha256 == model:
                continue
            now = Path(step.copies.get(path, path))
            if not (file := read_once(self._store, str(now))) or file.sha256 != sha256:
                self._say(f"{path} has changed or gone, so retrain=true will stop at {step.name}.")
                continue
            name = UNPORTABLE.sub("_", f"{WORK}/{ways[path]}") if path in ways else ""
            if not name or name in scrubber.packed.values():
                name = UNPORTABLE.sub("_", f"inputs/{len(scrubber.packed)}/{now.name}")
            scrubber.packed[path, sha256] = name
            if file.leaf:
                self._leaves[name] = _PlacedLeaf(name, now, file.leaf)
            else:
                content = scrubber.file(now.read_bytes())
                self.members[name] = Member(content, executable=os.access(now, os.X_OK))

    def _pack_run(self, step: Step) -> PackedRun:
        store, run = self._store, self._runs[step.run]
        scrubbed = partial(self.scrubber.record, files=step.files)
        config, result = store.config(run), store.result(run)
        config = {key: config[key] for key in config if key not in (*EFFECT_KEYS, *_PLACES)}
        for name, record in ((CONFIG, config), (RESULT, result)):
            self.members[f"{folder_of(run.id)}/{name}"] = json_member(scrubbed(record))
        artifacts = store.artifacts(run)
        tables = step.outcome and step.outcome.columns
        return PackedRun(
            **{key: getattr(run, key) for key in ("stage", "format", "engine", "code", "seconds")},
            run=run.id,
            name=scrubbed(run.name),
            inputs=[each for each in step.inputs if each in self._runs],
            files=scrubbed(step.files),
            tables=None if GAMES_FILE in artifacts.names() else tables or "",
        )

    def _pack_leaf(self, reference: str) -> PackedLeaf:
        name, path, leaf = self._leaves[reference]
        self.members[name] = Member(self.scrubber.leaf(leaf, path))
        return PackedLeaf(file=name, sha256=leaf.sha256, reference=reference)

    def _pack_code(self, configs: list[dict[str, Any]]) -> None:
        """For a reader to judge before trusting it. What runs is in the configs and the leaves."""
        in_leaves = (functions_of(each.leaf) for each in self._leaves.values())
        for function in chain(functions_in(configs), *in_leaves):
            version = hashlib.sha256(self.scrubber.code(function.source).encode()).hexdigest()[:8]
            self._add_code(f"code/{version}/{function.module.replace('/', '_')}.py", function)

    def _add_code(self, name: str, function: UserFunction) -> None:
        text = self.scrubber.code(function.source)
        self.members.setdefault(UNPORTABLE.sub("_", name), Member(text.encode()))

    def _pack_artifacts(self, run: Run) -> None:
        artifacts = self._store.artifacts(run)
        for name in artifacts.names():
            is_result = run.id == self._root.id and _OF_THE_RESULT.fullmatch(name)
            if is_result or _OF_EVERY_RUN.fullmatch(name):
                packed, path = f"{folder_of(run.id)}/{name}", artifacts.path(name)
                if name.endswith(".parquet"):
                    self.members[packed] = Member(self.scrubber.table(path))
                else:
                    self._add_page(packed, path.read_bytes())

    def _add_page(self, name: str, content: bytes) -> None:
        is_text = name.endswith(_TEXTS)
        self.members[name] = Member(self.scrubber.page(content) if is_text else content)


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "machine": platform.machine()}
    for requirement in metadata.requires("ntuple") or ():
        library = re.split(r"[^\w.-]", requirement)[0]
        if not re.search(r"extra == .dev", requirement):
            with suppress(metadata.PackageNotFoundError):
                versions[library] = metadata.version(library)
    return {f"ntuple_{key}": each for key, each in code_version().items()} | versions
